"""An exam's games as they are kept: the moves alone, since the exam has the rest."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from mookao.json_values import Json
from mookao.lab.grading.exam import Exam
from mookao.lab.match import Match
from mookao.rules.errors import IllegalMove, InvalidInput
from mookao.rules.move import Move, check_shape
from mookao.rules.referee import Referee
from mookao.rules.views import write_once
from mookao_sdk.files import whole_file

_LONGEST_LINE = 64 << 20


class StoredMove(Struct, array_like=True):
    seat: int
    move: Json
    is_fault: bool  # it was made for a bot that had failed


class StoredGame(Struct):
    number: int
    places: list[int]
    moves: list[StoredMove]


def stored(number: int, match: Match) -> StoredGame:
    rules, position = match.game.rules, match.game.position
    assert position is not None
    moves = [StoredMove(m.seat, write_once(rules, m.move), bool(m.auto)) for m in match.referee.moves]
    return StoredGame(number, list(position.places), moves)


@contextmanager
def writing_games(path: Path) -> Iterator[Callable[[StoredGame], object]]:
    try:
        with whole_file(path) as file, gzip.open(file, "wb", compresslevel=3) as lines:
            yield lambda game: lines.write(msgspec.json.encode(game) + b"\n")
    except OSError as error:
        raise InvalidInput(f"Can't write {path}: {error.strerror}.") from None


def read_games(path: Path) -> Iterator[StoredGame]:
    try:
        with gzip.open(path) as lines:
            while line := lines.readline(_LONGEST_LINE):
                yield msgspec.json.decode(line, type=StoredGame)
    except (OSError, EOFError, ValueError, RecursionError, zlib.error) as error:
        raise InvalidInput(f"Can't read {path}: {getattr(error, 'strerror', None) or error}.") from None


def replayed(
    exam: Exam, game: StoredGame, before_move: Callable[[Referee, int, Move], None] = lambda *_: None
) -> Match:
    """Raises InvalidInput unless its moves are legal, and end in its places."""
    match = Match(exam.new_game(game.number, 0), [None] * exam.table_size, exam.names_in(game.number))
    for number, made in enumerate(game.moves, 1):
        try:
            if not 0 <= made.seat < exam.table_size or match.game.is_over:
                raise InvalidInput("No such seat is in play.")
            before_move(match.referee, made.seat, move := match.game.rules.read_move(check_shape(made.move)))
            match.referee.move(made.seat, move, is_fallback=made.is_fault)
        except (IllegalMove, InvalidInput) as refusal:
            raise InvalidInput(f"In game {game.number:,}, move {number:,} doesn't stand. {refusal}") from None
    position = match.game.position
    if not (position and match.game.is_over and position.places == game.places):
        raise InvalidInput(f"The moves of game {game.number:,} don't lead to its result.")
    return match
