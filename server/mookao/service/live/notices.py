"""Follows the notices of one topic for a live connection."""

from collections import deque
from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from mookao.rules.views import show_game
from mookao.service.backend import Backend
from mookao.service.caller import Caller, CallerKind
from mookao.service.games.names import names_of_seats
from mookao.service.hub import Wake
from mookao.service.notices import data_with_game
from mookao.service.players import play_tokens
from mookao.store.games.notices import notices_of
from mookao.store.keys import managed_by
from mookao.store.news import Change, News, Notice, read_news
from mookao.store.redis.batcher import SharedReads
from mookao.store.redis.pubsub import Listener

MOST_UNREAD = 10_000
_AT_ONCE = 100
_IDS_REMEMBERED = 1000


class _OfGames:
    """Holds the notices of the games in one message. Its followers share them, since names must be read."""

    def __init__(self) -> None:
        self._notices: list[Notice] | None = None
        self._reads = SharedReads()

    def notices(self, backend: Backend, changes: list[Change]) -> list[Notice]:
        if self._notices is None:
            self._reads.submit(lambda: self._read(backend, changes))
        assert self._notices is not None
        return self._notices

    def _read(self, backend: Backend, changes: list[Change]) -> None:
        if self._notices is None:
            found = [(one.game, list(notices_of(one.game, one.first_seq, one.events))) for one in changes]
            found = [(game, notices) for game, notices in found if any(notice.topics for notice in notices)]
            names = names_of_seats(backend, (game for game, _ in found))
            for game, notices in found:
                shown = show_game(game, names.at(game))
                for notice in notices:
                    notice.data = data_with_game(notice, shown)
            self._notices = [notice for _, notices in found for notice in notices]


_of_games: WeakKeyDictionary[News, _OfGames] = WeakKeyDictionary()


class NoticeFollower(Listener):
    def __init__(self, backend: Backend, caller: Caller | None, topics: Sequence[str], wake: Wake) -> None:
        super().__init__(backend.subscriber, topics)
        self._backend, self._caller, self._wake = backend, caller, wake
        self._told: dict[str, None] = {}
        self.unread: deque[tuple[str, News]] = deque()
        self.may_have_missed = False

    def hear(self, topic: str, message: bytes) -> None:
        if (news := read_news(message)) is None:
            self.may_have_missed = True
        elif len(self.unread) <= MOST_UNREAD:
            self.unread.append((topic, news))
        self._wake()

    def take(self) -> list[Notice]:
        """Returns the oldest unread notices that are for this caller. After a failure, call it again."""
        some = [self.unread[place] for place in range(min(_AT_ONCE, len(self.unread)))]
        found = [
            notice
            for topic, news in some
            for notice in self._on(topic, news)
            if self._is_for_it(topic, notice)
        ]
        for _ in some:
            self.unread.popleft()
        return found if len(self.topics) == 1 else list(self._each_once(found))

    def _on(self, topic: str, news: News) -> list[Notice]:
        if not news.changes:
            return news.notices
        shared = _of_games.get(news) or _of_games.setdefault(news, _OfGames())
        return [notice for notice in shared.notices(self._backend, news.changes) if topic in notice.topics]

    def _is_for_it(self, topic: str, notice: Notice) -> bool:
        caller = self._caller
        if caller and caller.kind is CallerKind.PLAY_TOKEN:
            game_id = notice.data.get("game_id")
            return bool(game_id) and play_tokens.covers(self._backend, caller.play_token, str(game_id))
        if caller is None or caller.play_token or notice.only_for is None:
            return notice.only_for is None
        return caller.is_operator or caller.id in notice.only_for or topic == managed_by(caller.id)

    def _each_once(self, notices: list[Notice]) -> Iterator[Notice]:
        """An owner hears a notice twice if it concerns both itself and one of its players."""
        for notice in notices:
            if notice.id not in self._told:
                self._told[notice.id] = None
                yield notice
            if len(self._told) > _IDS_REMEMBERED:
                del self._told[next(iter(self._told))]
