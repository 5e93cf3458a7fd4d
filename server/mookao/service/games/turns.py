"""Serves all of a player's games in one request, whose cost grows with the batch and not with idle games."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

import msgspec

from mookao.json_values import Json
from mookao.rules.game import Game
from mookao.rules.tokens import turn_token
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.finished import Finished, hand_out_finished, read_cursor, write_cursor
from mookao.service.games.hand_batches import MAX_BYTES, Seated, encoded_hands
from mookao.service.games.hands import plays
from mookao.service.games.moves import Made, SentMove, make_moves
from mookao.service.long_poll import LongPoll, wait_with, waiter_for
from mookao.service.players import play_tokens
from mookao.service.problems import Problem
from mookao.store.errors import HistoryUnavailable
from mookao.store.games import lists
from mookao.store.games.news import NewsReader
from mookao.store.redis.piggyback import Assumption, Piggyback


class TurnsWanted(NamedTuple):
    moves: Sequence[SentMove | Problem]  # a Problem stands for a move that was malformed
    thinking: Collection[str]
    limit: int
    events: str
    finished_after: str | None
    managed: bool
    assumption: Assumption | None  # assumes that the caller's token is still good


class _News(NamedTuple):
    turns: Seated
    finished: Finished


def take_turns(backend: Backend, caller: Caller, poll: LongPoll, asked: TurnsWanted) -> Json:
    # Read before the moves are made, so that "now" includes a game that they end.
    bookmarks = read_cursor(backend, caller, asked.finished_after)
    holders = lists.holders_for(caller.id, asked.managed)
    busy = frozenset(asked.thinking)
    reader = NewsReader(backend.db, caller.id, asked.managed, bookmarks, asked.limit, len(busy))

    def read() -> tuple[_News, bool]:
        return _read_news(backend, caller, asked, busy, reader)

    # The first read travels with the commit, so the waiter is there before both.
    with waiter_for(backend, poll, holders) as waiter:
        outcomes = _make_moves(backend, caller, asked, Piggyback(asked.assumption, reader))
        if any(isinstance(outcome, Problem) for outcome in outcomes):
            poll.seconds = 0  # the caller must hear of a refusal at once
        backend.online.begin(holders)
        try:
            news = wait_with(backend, poll, waiter, read)
        except Problem:
            if not outcomes:
                raise
            news = _News([], [])  # the wait was refused, but the moves were made and must be reported
        finally:
            backend.online.end(holders, poll.was_cut)
    return _show(backend, outcomes, news, bookmarks, asked.events)


def _make_moves(
    backend: Backend, caller: Caller, asked: TurnsWanted, piggyback: Piggyback
) -> list[Made | Problem]:
    moves = asked.moves
    if moves and (only := play_tokens.games_of(backend, caller.play_token)) is not None:
        moves = [
            play_tokens.other_game() if isinstance(move, SentMove) and move.game_id not in only else move
            for move in moves
        ]
    sent_moves = [move for move in moves if isinstance(move, SentMove)]
    made = iter(make_moves(backend, caller, sent_moves, asked.managed, piggyback))
    return [next(made) if isinstance(move, SentMove) else move for move in moves]


def _read_news(
    backend: Backend, caller: Caller, asked: TurnsWanted, busy: frozenset[str], reader: NewsReader
) -> tuple[_News, bool]:
    """Returns the caller's turns and ended games, and whether there are any."""
    limit, managed = asked.limit, asked.managed
    while True:
        to_move, ended, documents = reader.read()
        wanted = {*to_move, *(entry.game_id for entry in ended)}
        games, unavailable = backend.games.load_available(wanted, documents)
        if not (lost := [game_id for game_id in to_move if game_id not in games]):
            break
        lists.drop_turns(backend.db, lists.holders_for(caller.id, managed), lost)
    # With the database away, the cursor waits before the first game that is there.
    ended = list(takewhile(lambda entry: entry.game_id not in unavailable, ended))
    offered = [games[game_id] for game_id in dict.fromkeys(to_move)]
    if (only := play_tokens.games_of(backend, caller.play_token)) is not None:
        # Not from the index, where the player's other games could crowd it out.
        offered = list(backend.games.load_many(only[-1:], live_only=True).values())
        games = {game_id: game for game_id, game in games.items() if game_id in only}
    turns = [(game, seat) for game in offered if (seat := _seat_to_offer(game, caller, managed, busy)) >= 0]
    finished = [(entry, _seats_in(games.get(entry.game_id), caller, entry.is_for_managed)) for entry in ended]
    is_news = bool(turns) or any(seated for _, seated in finished) or len(ended) == limit
    return _News(turns[:limit], finished), is_news


def _show(
    backend: Backend,
    outcomes: list[Made | Problem],
    news: _News,
    bookmarks: lists.Bookmarks | None,
    events: str,
) -> Json:
    turns, size = [], 0
    for hand in encoded_hands(backend, news.turns, events):
        turns.append(hand)
        if (size := size + len(hand)) >= MAX_BYTES:
            break  # the rest are offered again
    finished: list[msgspec.Raw] = []
    if bookmarks is not None:
        with suppress(HistoryUnavailable):  # they are handed out later
            moved_on = dict(bookmarks)
            finished, bookmarks = hand_out_finished(backend, news.finished, moved_on, events), moved_on
    return {
        "results": [_result(outcome) for outcome in outcomes],
        "turns": turns,
        "finished": finished,
        "finished_cursor": None if bookmarks is None else write_cursor(bookmarks),
    }


def _seats_in(game: Game | None, caller: Caller, of_managed: bool) -> Seated:
    if game is None:
        return []
    holders = (seat.host_id or (seat.owner_id if of_managed else seat.player_id) for seat in game.seats)
    return [(game, n) for n, holder in enumerate(holders) if holder == caller.id]


def _seat_to_offer(game: Game, caller: Caller, managed: bool, busy: frozenset[str]) -> int:
    """Returns the seat to move, or -1 if it is no longer the caller's or is being thought about."""
    seat = game.to_move
    if seat is None or not plays(caller, game.seats[seat], managed):
        return -1
    return -1 if busy and turn_token(game, game.turn, seat) in busy else seat


def _result(outcome: Made | Problem) -> Json:
    if isinstance(outcome, Problem):
        return outcome.as_json()
    return {
        "status": 200 if outcome.replayed else 201,
        "number": outcome.number,
        "replayed": outcome.replayed,
    }
