"""Finds bots that choose alike.

Two bots on one deal meet the same positions until they first choose differently. So their own exam games
show how often they agree, and no bot can tell that it is being compared.
"""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from mookao.json_values import encode_json
from mookao.lab.grading.exam import Exam
from mookao.lab.grading.stored_games import StoredGame, replayed
from mookao.rules.engine import legal_moves
from mookao.rules.move import Move
from mookao.rules.referee import Referee

GAMES_COMPARED = 500
_MOVES_COMPARED = 24  # in each


def choices_in(exam: Exam, game: StoredGame) -> list[int]:
    """Returns a code for each of the bot's first moves. It is odd if it had several plays to pick from."""

    def note(referee: Referee, seat: int, move: Move) -> None:
        rules, position = referee.game.rules, referee.game.position
        if position and seat == exam.seat_in(game.number) and len(codes) < _MOVES_COMPARED:
            listed = legal_moves(rules, position, seat)
            is_open = len({other.cards for other in listed if other.cards}) > 1
            is_own = not game.moves[referee.game.moves].is_fault and move.type != "resign"
            what = [move.type, sorted(move.cards), list(move.cards[-1:]), move.demand, move.moo, move.target]
            if len(listed) > 1 or not is_own:
                codes.append(2 + 2 * (zlib.crc32(encode_json(what)) % 32_000) + (is_open and is_own))

    codes: list[int] = []
    replayed(exam, game, note)
    return codes


def agreements(bots: Sequence[Sequence[list[int]]]) -> Iterator[tuple[int, int, int, int]]:
    """Yields each pair of indexes, how many choices they made alike, and how many they both faced."""
    games = np.array([len(bot) for bot in bots], int)
    codes = np.zeros((len(bots), games.max(initial=0), _MOVES_COMPARED), np.uint16)
    for row, bot in zip(codes, bots, strict=True):
        for cells, game in zip(row, bot, strict=False):
            cells[: len(game)] = game
    for one, own in enumerate(codes[:-1]):
        is_shared = np.arange(len(own)) < np.minimum(games[one + 1 :], games[one])[:, None]
        is_same_so_far = np.logical_and.accumulate(codes[one + 1 :] == own, axis=2)
        alike = (is_same_so_far & (own % 2 == 1)).sum(axis=(1, 2))
        parted = (is_shared & ~is_same_so_far[:, :, -1]).sum(axis=1)
        for other, (same, different) in enumerate(zip(alike.tolist(), parted.tolist(), strict=True), one + 1):
            yield one, other, same, same + different
