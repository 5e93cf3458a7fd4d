"""Serves all of a player's games in one request, whose cost grows with the batch and not with idle games."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec

from mookao.json_values import Json
from mookao.rules.tokens import turn_token
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.batches import make_batch, show_outcome
from mookao.service.games.finished import Finished, hand_out_finished, read_cursor, write_cursor
from mookao.service.games.hand_batches import Seated, first_hands
from mookao.service.games.moves import Made, SentMove
from mookao.service.games.turn_following import TurnsFollower
from mookao.service.listening import LongPoll, wait_for
from mookao.service.problems import Problem
from mookao.store.errors import HistoryUnavailable
from mookao.store.games import lists


class TurnsWanted(NamedTuple):
    moves: Sequence[SentMove | Problem]  # a Problem stands for a move that was malformed
    thinking: Collection[str]
    limit: int
    events: str
    finished_after: str | None
    managed: bool


class _Offer(NamedTuple):
    turns: Seated
    finished: Finished


def take_turns(backend: Backend, caller: Caller, poll: LongPoll, asked: TurnsWanted) -> Json:
    # Read before the moves are made, so that "now" includes a game that they end.
    bookmarks = read_cursor(backend, caller, asked.finished_after)
    outcomes = make_batch(backend, caller, poll.waiter, asked.moves, asked.managed, poll.received_at)
    if any(isinstance(outcome, Problem) for outcome in outcomes):
        poll.seconds = 0  # the caller must hear of a refusal at once
    with TurnsFollower(backend, caller, asked.managed, poll.waiter.wake) as follower:
        backend.online.begin(follower.topics)
        try:
            offer = wait_for(backend, poll, follower, lambda: _find_offer(follower, asked, bookmarks))
        except Problem:
            if not outcomes:
                raise
            offer = _Offer([], [])  # the wait was refused, but the moves were made and must be reported
        finally:
            backend.online.end(follower.topics, poll.waiter.cancelled)
    return _show(backend, outcomes, offer, bookmarks, asked.events)


def _find_offer(
    follower: TurnsFollower, asked: TurnsWanted, bookmarks: lists.Bookmarks | None
) -> tuple[_Offer, bool]:
    """Returns the caller's turns and ended games, and whether there are any."""
    busy, limit = frozenset(asked.thinking), asked.limit
    pushed = follower.take_pushed().values()
    offered = sorted(filter(None, pushed), key=lambda game: game.deadline)
    finished: Finished = []
    is_all_known = pushed and all(pushed) and not follower.may_lack_turns
    if not is_all_known or (follower.may_lack_ends and bookmarks is not None):
        follower.may_lack_turns = follower.may_lack_ends = False
        to_move, games, finished = follower.read(bookmarks, limit + len(busy), limit)
        offered = [games[game_id] for game_id in to_move if game_id in games]
    turns = [
        (game, seat)
        for game, seat in follower.turns_in(offered)
        if not (busy and turn_token(game, game.turn, seat) in busy)
    ]
    is_news = bool(turns) or any(seated for _, seated in finished) or len(finished) == limit
    return _Offer(turns[:limit], finished), is_news


def _show(
    backend: Backend,
    outcomes: list[Made | Problem],
    offer: _Offer,
    bookmarks: lists.Bookmarks | None,
    events: str,
) -> Json:
    turns = first_hands(backend, offer.turns, events)  # the rest are offered again
    finished: list[msgspec.Raw] = []
    if bookmarks is not None and offer.finished:
        with suppress(HistoryUnavailable):  # they are handed out later
            moved_on = dict(bookmarks)
            finished, bookmarks = hand_out_finished(backend, offer.finished, moved_on, events), moved_on
    return {
        "results": list(map(show_outcome, outcomes)),
        "turns": turns,
        "finished": finished,
        "finished_cursor": None if bookmarks is None else write_cursor(bookmarks),
    }
