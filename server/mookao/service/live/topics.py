"""A topic turns one thing's news into the messages of one live connection."""

import time
from contextlib import ExitStack, suppress
from itertools import islice

from msgspec import Raw

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.rules.game import Game
from mookao.rules.views import show_hand, show_result, show_table
from mookao.service import membership
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.finished import hand_out_finished, read_cursor, write_cursor
from mookao.service.games.following import GameFollower
from mookao.service.games.hand_batches import first_hands
from mookao.service.games.records import AT_ONCE
from mookao.service.games.turn_following import TurnsFollower
from mookao.service.hub import Wake
from mookao.service.listening import Follower
from mookao.service.live.notices import MOST_UNREAD, NoticeFollower
from mookao.service.live.seats import SeatsFollower
from mookao.store.errors import HistoryUnavailable
from mookao.store.keys import token_of
from mookao.store.redis.pubsub import Waker

_HANDS_AT_ONCE = 256
_ALL_TURNS = 1_000_000


class FellBehind(Exception):
    pass


class Topic:
    """A topic follows from its making until `close`. It calls `wake` when `take` may have messages."""

    is_over = False

    def __init__(self, name: str, backend: Backend, wake: Wake) -> None:
        self.name, self._backend, self._wake = name, backend, wake
        self._followers: list[Follower] = []
        self._closing = ExitStack()

    def subscribe(self) -> bool:
        return all([follower.subscribe() for follower in self._followers])  # noqa: C419  # each must be asked

    def following(self) -> Json:
        return {"type": "following", "topic": self.name}

    def take(self) -> list[Json]:
        """Returns the next messages. If it raises, nothing is lost, and it can be called again."""
        raise NotImplementedError

    def check_for_lost_news(self) -> None:
        self._wake()

    def close(self) -> None:
        self._closing.close()


class GameTopic(Topic):
    def __init__(
        self, name: str, backend: Backend, wake: Wake, viewer_id: str | None, after: int, state: bool
    ) -> None:
        super().__init__(name, backend, wake)
        self._viewer_id, self._after = viewer_id, after
        self._follower = self._closing.enter_context(GameFollower(backend, name.partition(":")[2], wake))
        self._followers.append(self._follower)
        self._seats, self._seats_told = SeatsFollower(backend, self._follower, wake) if state else None, Raw()
        if self._seats:
            self._closing.callback(self._seats.close)

    def take(self) -> list[Json]:
        game = self._follower.game()
        events = self._follower.events(game, self._viewer_id, self._after, AT_ONCE)
        seats = self._seats.seats(game) if self._seats else self._seats_told
        self._after += len(events)
        message: Json = {"type": "events", "game_id": game.id, "events": events}
        if self._after < game.version:
            self._wake()
            return [message]
        self.is_over = game.is_over
        if not events and seats == self._seats_told:
            return []
        self._seats_told = seats
        return [message | {"state": self._state(game)} if self._seats else message]

    def _state(self, game: Game) -> Json:
        now = now_ms()
        return {
            "status": game.status,
            "version": game.version,
            "seats": self._seats_told,
            "table": show_table(game, now),
            "result": show_result(game),
            "hands": [show_hand(game, seat, now, read_only=True) for seat in game.seats_of(self._viewer_id)],
        }


class TurnsTopic(Topic):
    def __init__(
        self, backend: Backend, wake: Wake, caller: Caller, managed: bool, events: str, cursor: str | None
    ) -> None:
        super().__init__("turns", backend, wake)
        self._events, self._bookmarks = events, read_cursor(backend, caller, cursor)
        self._untold: dict[str, Game | None] = {}  # None for a game that is still to be read
        self._told: dict[str, int] = {}  # by live game, its last turn that was told
        self._just_ended: set[str] = set()  # by the last read, which the news of a turn may come after
        self._follower = self._closing.enter_context(TurnsFollower(backend, caller, managed, wake))
        self._followers.append(self._follower)
        backend.online.begin(self._follower.topics)
        self._closing.callback(backend.online.end, self._follower.topics, has_hung_up=True)

    def following(self) -> Json:
        cursor = {} if self._bookmarks is None else {"finished_cursor": write_cursor(self._bookmarks)}
        return super().following() | cursor

    def check_for_lost_news(self) -> None:
        self._follower.may_lack_turns = self._follower.may_lack_ends = True
        self._wake()

    def take(self) -> list[Json]:
        follower, bookmarks = self._follower, self._bookmarks
        try:
            must_read = follower.may_lack_turns or (follower.may_lack_ends and bookmarks is not None)
            finished = self._read() if must_read else []
            self._untold |= follower.take_pushed()
            return self._turns() + finished
        except Exception:
            self._bookmarks, follower.may_lack_turns, follower.may_lack_ends = bookmarks, True, True
            raise

    def _read(self) -> list[Json]:
        """Notes the turns that may be untold, and returns the message of any games that have ended."""
        follower = self._follower
        most_turns = _ALL_TURNS if follower.may_lack_turns else 0
        follower.may_lack_turns = follower.may_lack_ends = False
        to_move, _, ended = follower.read(self._bookmarks, most_turns, _HANDS_AT_ONCE, load_turns=False)
        self._untold |= dict.fromkeys(to_move)
        self._just_ended = {entry.game_id for entry, _ in ended}
        for game_id in self._just_ended:
            self._told.pop(game_id, None)
        if ended and self._bookmarks is not None:
            with suppress(HistoryUnavailable):  # they are handed out later, and turns go on meanwhile
                moved_on, (last, _) = dict(self._bookmarks), ended[-1]
                hands = hand_out_finished(self._backend, ended, moved_on, self._events)
                self._bookmarks = moved_on
                if len(ended) == _HANDS_AT_ONCE or moved_on.get(last.list_name) != last.entry:
                    follower.may_lack_ends = True
                    self._wake()
                if hands:
                    return [
                        {"type": "finished", "finished": hands, "finished_cursor": write_cursor(moved_on)}
                    ]
        return []

    def _turns(self) -> list[Json]:
        told, some = self._told, dict(islice(self._untold.items(), _HANDS_AT_ONCE))
        if unread := {game_id for game_id, game in some.items() if game is None}:
            some |= self._backend.games.load_many(unread, live_only=True)
        games = []
        for game_id, game in some.items():
            if game is None or game.is_over or game_id in self._just_ended:
                told.pop(game_id, None)
            # What was pushed may be older than what was told. What was read may be too, after a failover.
            elif game.turn > (last := told.get(game_id, 0)) or (game.turn < last and game_id in unread):
                games.append(game)
        turns = self._follower.turns_in(games)
        hands = first_hands(self._backend, turns, self._events)
        told.update((game.id, game.turn) for game, _ in turns[: len(hands)])
        for game_id in some.keys() - {game.id for game, _ in turns[len(hands) :]}:
            del self._untold[game_id]
        if self._untold:
            self._wake()
        return [{"type": "turns", "turns": hands}] if hands else []


class NoticeTopic(Topic):
    def __init__(
        self,
        name: str,
        backend: Backend,
        wake: Wake,
        caller: Caller | None,
        channels: list[str],
        club_id: str | None = None,
    ) -> None:
        """With a `club_id`, it is only for that club's members, and ends when the caller is none."""
        super().__init__(name, backend, wake)
        self._caller, self._club_id, self._checked_at, self._has_begun = caller, club_id, 0.0, False
        self._follower = self._closing.enter_context(NoticeFollower(backend, caller, channels, wake))
        rights = [token_of(caller.id), token_of(club_id)] if caller and club_id else []
        self._rights = self._closing.enter_context(Waker(backend.subscriber, rights, wake))
        self._followers += (self._follower, self._rights)

    def take(self) -> list[Json]:
        follower, now = self._follower, time.monotonic()
        if len(follower.unread) > MOST_UNREAD:
            raise FellBehind
        is_quiet = self._backend.subscriber.is_quiet_since(self._rights.topics, self._checked_at)
        if self._caller and self._club_id and not is_quiet:
            membership.check_member(self._backend, self._club_id, self._caller)
            self._checked_at = now
        messages = [
            {"type": "notice", "topic": self.name, "event": notice.event, "data": notice.data}
            for notice in follower.take()
        ]
        if follower.may_have_missed and self._has_begun:
            messages.append(self.following())
        follower.may_have_missed, self._has_begun = False, True
        if follower.unread:
            self._wake()
        return messages
