"""Follows the notices of one topic for a live connection."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from weakref import WeakKeyDictionary

from mookao.json_values import Json
from mookao.rules.views import show_game
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.names import names_of_seats
from mookao.service.hub import Wake
from mookao.service.notices import data_with_game
from mookao.service.players import play_tokens
from mookao.store.games.notices import notices_of
from mookao.store.keys import managed_by
from mookao.store.news import News, Notice, read_news
from mookao.store.redis.batcher import Batcher
from mookao.store.redis.pubsub import Listener

MOST_UNREAD = 10_000
_AT_ONCE = 100
_IDS_REMEMBERED = 1000

# All the followers of a topic share the notices of its games, which need their players' names read.
_of_games: WeakKeyDictionary[News, list[Notice]] = WeakKeyDictionary()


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
        if news.changes and news not in _of_games:
            _reader.submit(lambda: _read_notices_of_games(self._backend, news))
        return news.notices or [notice for notice in _of_games[news] if topic in notice.topics]

    def _is_for_it(self, topic: str, notice: Notice) -> bool:
        caller = self._caller
        if caller and caller.play_token:
            game_id = notice.data.get("game_id")
            return bool(game_id) and play_tokens.covers(self._backend, caller.play_token, str(game_id))
        if caller is None or notice.only_for is None:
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


_reader = Batcher[Callable[[], None], None](lambda reads: [read() for read in reads])


def _read_notices_of_games(backend: Backend, news: News) -> None:
    if news in _of_games:
        return
    changes = [(one.game, list(notices_of(one.game, one.first_seq, one.events))) for one in news.changes]
    changes = [(game, notices) for game, notices in changes if any(notice.topics for notice in notices)]
    names = names_of_seats(backend, (game for game, _ in changes))
    for game, notices in changes:
        shown: Json = show_game(game, names.at(game))
        for notice in notices:
            notice.data = data_with_game(notice, shown)
    _of_games[news] = [notice for _, notices in changes for notice in notices]
