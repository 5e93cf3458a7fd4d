"""The hub keeps each followed game as the last commit left it, so that its followers share one copy."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from mookao.pacing import Line
from mookao.rules.game import Game, LoggedEvent
from mookao.store.news import read_news
from mookao.store.redis.batcher import SharedReads
from mookao.store.redis.pubsub import Listener, Subscriber

T = TypeVar("T")
Wake = Callable[[], None]

# A cluster can lose a message between its nodes, so what has been quiet for this long is read again.
QUIET_SECONDS = 15
_EVENTS_KEPT = 64
_VIEWS_KEPT = 8
_CROWD = 100

_spectators = Line()


class GameFeed(Listener):
    """Holds one game and its latest events. It reads Redis only when it may have missed a message."""

    def __init__(self, subscriber: Subscriber, game_id: str) -> None:
        super().__init__(subscriber, [game_id])
        self.followers: set[Wake] = set()
        self._game: Game | None = None
        self._events: list[LoggedEvent] = []  # the last is that of the game's version
        self.views: dict[object, Any] = {}  # of its events, for followers to share until it changes
        self._good_until = self._read_at = 0.0
        self._doubts = 0
        # Followers who need the same thing from Redis wait for one read, and share its failure too.
        self._reads = SharedReads()

    def hear(self, topic: str, message: bytes) -> None:
        news = read_news(message)
        if news is None:
            self._good_until, self._doubts = 0, self._doubts + 1
        for change in news.changes if news else ():
            if self._game is None or change.game.version > self._game.version:
                self._advance(change.game, change.events)
                self._good_until = time.monotonic() + QUIET_SECONDS
        if len(self.followers) > _CROWD:
            _spectators.wake(self.followers)
        else:
            for wake in self.followers:
                wake()

    def game(self, load: Callable[[], Game], afresh: bool = False) -> Game:
        """With `afresh`, the game is no older than this call."""
        now = time.monotonic()
        if afresh or now >= self._good_until:
            self._reads.submit(lambda: self._reload(load, now))
        assert self._game
        return self._game

    def events(self, first: int, last: int) -> list[LoggedEvent]:
        """Returns the events from one seq to another, or none unless they were all pushed."""
        before = self._game.version - len(self._events) if self._game else last
        return self._events[first - before - 1 : last - before] if before < first else []

    def keep(self, key: object, view: T) -> T:
        if len(self.views) >= _VIEWS_KEPT:
            self.views.clear()
        self.views[key] = view
        return view

    def read_once(self, key: object, read: Callable[[], T]) -> T:
        """Returns the view with this key. Only the first follower who lacks it reads it."""
        view: T = self._reads.submit(lambda: self.views.get(key) or self.keep(key, read()))
        return view

    def _reload(self, load: Callable[[], Game], asked_at: float) -> None:
        if asked_at < self._read_at:
            return
        before, doubts, began = self._game, self._doubts, time.monotonic()
        game, self._read_at = load(), began
        # What was read is the truth, even if a failover has lost moves, unless more was pushed meanwhile.
        if self._game is None or self._game is before or game.version > self._game.version:
            self._advance(game, [])
        if doubts == self._doubts:
            self._good_until = time.monotonic() + QUIET_SECONDS

    def _advance(self, game: Game, events: list[LoggedEvent]) -> None:
        has_no_gap = self._game is not None and self._game.version == game.version - len(events)
        self._events = (self._events[-_EVENTS_KEPT:] if has_no_gap else []) + events
        self._game = game
        self.views.clear()


class Hub:
    """Each web process has one hub, with a feed for each game that somebody follows there."""

    def __init__(self, subscriber: Subscriber) -> None:
        self._subscriber = subscriber
        self._feeds: dict[str, GameFeed] = {}

    def follow(self, game_id: str, wake: Wake) -> GameFeed:
        if (feed := self._feeds.get(game_id)) is None:
            feed = self._feeds[game_id] = GameFeed(self._subscriber, game_id).__enter__()
        feed.followers.add(wake)
        feed.views.clear()  # they may have names that have been changed or erased since
        return feed

    def unfollow(self, game_id: str, wake: Wake) -> None:
        feed = self._feeds[game_id]
        feed.followers.discard(wake)
        if not feed.followers:
            self._feeds.pop(game_id).__exit__()
