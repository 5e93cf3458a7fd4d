"""All of a player's games in one request. Its cost grows with the batch, never with idle games."""

from __future__ import annotations  # or inner functions would build theirs in every request

import base64
import re
from collections.abc import Sequence
from typing import NamedTuple

from mookao.rules.errors import Json
from mookao.rules.game import Game
from mookao.rules.tokens import turn_token
from mookao.rules.views import show_hand
from mookao.service.backend import Backend, now_ms
from mookao.service.hands import holds
from mookao.service.moves import Made, Submission, make_moves
from mookao.service.problems import Problem, invalid
from mookao.service.records import events_of
from mookao.service.waiting import Patience, wait_for
from mookao.store import games, lists
from mookao.store.commit import Stored
from mookao.store.players import Player

_BOOKMARK = re.compile(r"([0-9]{1,3}\+?)=([0-9]{1,15}-[0-9]{1,15})")

Seated = list[tuple[Game, int]]


class Asked(NamedTuple):
    moves: Sequence[Submission | Problem]
    thinking: Sequence[str]
    limit: int
    events: str
    finished_after: str | None
    managed: bool


def take_turns(backend: Backend, player: Player, patience: Patience, asked: Asked) -> Json:
    moves, thinking, limit, events, finished_after, managed = asked
    # Before the moves, so that "now" includes a game that they end.
    bookmarks = None if finished_after is None else _read_cursor(backend, player, finished_after)
    made = iter(make_moves(backend, player, [m for m in moves if isinstance(m, Submission)], managed))
    outcomes = [next(made) if isinstance(move, Submission) else move for move in moves]
    backend.at_hand.keep([outcome.stored for outcome in outcomes if isinstance(outcome, Made)])
    if any(isinstance(outcome, Problem) for outcome in outcomes):
        patience.seconds = 0
    holders = lists.holders_for(player.id, managed)

    def look() -> tuple[tuple[Seated, Seated], bool]:
        nonlocal bookmarks
        to_move, ended, bookmarks = lists.news(
            backend.db, player.id, managed, bookmarks, limit, len(thinking)
        )
        loaded.clear()
        wanted = {*to_move, *(game_id for game_id, _ in ended)}
        loaded.update(games.load_many(backend.db, wanted, backend.at_hand.take))
        offered = [loaded[game_id].value for game_id in dict.fromkeys(to_move) if game_id in loaded]
        turns = [
            (game, seat) for game in offered if (seat := _seat_to_offer(game, player, managed, busy)) >= 0
        ]
        finished = [
            (loaded[game_id].value, number)
            for game_id, is_managed in ended
            if game_id in loaded
            for number, seat in enumerate(loaded[game_id].value.seats)
            if player.id == (seat.owner_id if is_managed else seat.player_id)
        ]
        return (turns[:limit], finished), bool(turns or finished or len(ended) == limit)

    busy = frozenset(thinking)
    loaded: dict[str, Stored[Game]] = {}
    try:
        turns, finished = wait_for(backend, patience, holders, look)
    except Problem:
        if not outcomes:
            raise
        turns, finished = [], []  # it may not wait, but it must hear that its moves were made
    hands = _show_hands(backend, turns + finished, events)
    backend.at_hand.keep(loaded.values())
    return {
        "results": [_result(outcome) for outcome in outcomes],
        "turns": hands[: len(turns)],
        "finished": hands[len(turns) :],
        "finished_cursor": None if bookmarks is None else _write_cursor(bookmarks),
    }


def _seat_to_offer(game: Game, player: Player, managed: bool, busy: frozenset[str]) -> int:
    """-1 if the turn has moved on since the index was read, or is being thought about."""
    seat = game.to_move
    if seat is None or not holds(player, game.seats[seat], managed):
        return -1
    return -1 if busy and turn_token(game, game.turn, seat) in busy else seat


def _show_hands(backend: Backend, seated: Seated, events: str) -> list[Json]:
    now = now_ms()
    hands = [show_hand(game, seat, now, read_only=True) for game, seat in seated]
    if events != "none":
        first = [game.seats[seat].last_move_seq if events == "new" else 1 for game, seat in seated]
        wanted = [(game, seq, game.version, (seat,)) for (game, seat), seq in zip(seated, first, strict=True)]
        for hand, history in zip(hands, events_of(backend, list(wanted)), strict=True):
            hand["events"] = history
    return hands


def _result(outcome: Made | Problem) -> Json:
    if isinstance(outcome, Problem):
        return outcome.as_json()
    return {
        "status": 200 if outcome.replayed else 201,
        "number": outcome.number,
        "replayed": outcome.replayed,
    }


def _write_cursor(bookmarks: lists.Bookmarks) -> str:
    text = " ".join(["1", *(f"{name}={entry}" for name, entry in bookmarks.items())])
    return base64.urlsafe_b64encode(text.encode()).decode()


def _read_cursor(backend: Backend, player: Player, cursor: str) -> lists.Bookmarks:
    if cursor == "now":
        return lists.bookmarks_now(backend.db, player.id)
    try:
        version, *parts = base64.urlsafe_b64decode(cursor).decode().split(" ")
    except ValueError:
        version, parts = "", []
    matches = [match for part in parts if (match := _BOOKMARK.fullmatch(part))]
    if version != "1" or len(matches) != len(parts):
        raise invalid('finished_after must be "now", or the last finished_cursor.')
    return {match[1]: match[2] for match in matches}
