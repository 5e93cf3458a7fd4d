"""A worker announces each notice but those of a game's events, so that no commit has to find its people."""

import math
import time
from collections import defaultdict
from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from mookao.pacing import paced_chunks
from mookao.service.backend import Backend
from mookao.service.faults import logging_failure
from mookao.service.notices import CHANGES
from mookao.service.webhooks import queueing
from mookao.store import players
from mookao.store.clubs import queries as clubs
from mookao.store.games.notices import Person, ids_of, topics_of
from mookao.store.keys import LISTED, Stream
from mookao.store.ladders import queries as ladders
from mookao.store.news import Notice, publish_notices, read_notice
from mookao.store.redis import queues
from mookao.store.redis.commit import UNREADABLE
from mookao.store.tournaments import queries as tournaments
from mookao.store.webhooks import listeners

_SUBJECTS = ("tournament_id", "ladder_id", "pool_id", "club_id")  # the first that a notice has
_AT_ONCE = 1000
_TOPICS_AT_ONCE = 500
_REST = 5  # times as long as a round took, so that a busy tournament's changes share notices
_LEAST_REST_SECONDS = 0.02
_LONGEST_REST_SECONDS = 1


def announce_changes(backend: Backend) -> float:
    """This job of the worker announces the notices that commits have left."""
    began, stream = time.monotonic(), queues.Queue(backend.db, Stream.CHANGES)
    if not (items := stream.take(_AT_ONCE)):
        return math.inf
    latest: dict[object, Notice] = {}
    for item in items:
        with suppress(*UNREADABLE):
            notice = read_notice(item.content)
            key = (notice.event, _subject_of(notice)) if notice.event in CHANGES else notice.id
            latest.pop(key, None)
            latest[key] = notice
    announce(backend, list(latest.values()))
    stream.finish(items)
    time.sleep(min(_LONGEST_REST_SECONDS, max(_LEAST_REST_SECONDS, (time.monotonic() - began) * _REST)))
    return 0


def announce(backend: Backend, notices: list[Notice]) -> None:
    """Publishes notices on their topics, and queues them for their players' webhooks."""
    audiences = Audiences(backend)
    by_topic: dict[str, list[Notice]] = defaultdict(list)
    for notice in notices:
        if not notice.topics:
            with logging_failure("A notice could not be addressed", event=notice.event):
                audiences.address(notice)
        for topic in notice.topics:
            by_topic[topic].append(replace(notice, players=[], topics=[]))  # there may be thousands of each
    for some in paced_chunks(list(by_topic), _TOPICS_AT_ONCE):
        publish_notices(backend.db, {topic: by_topic[topic] for topic in some})
    queueing.queue(backend, notices)


def _subject_of(notice: Notice) -> str:
    return str(next(filter(None, map(notice.data.get, _SUBJECTS))))


class Audiences:
    """Finds whom the notices of tournaments, ladders, pools and clubs concern, and reads each list once."""

    def __init__(self, backend: Backend) -> None:
        self._db = backend.db
        self._with_webhooks = listeners.everybody(backend.db)
        self._people_in = cache(lambda find, subject: find(subject))

    def address(self, notice: Notice) -> None:
        data, event, subject = notice.data, notice.event, _subject_of(notice)
        notice.topics = [subject]
        if "tournament_id" in data:
            lists = [(self._in_tournament, subject)]
            if event.startswith("tournament.") and (stored := tournaments.load(self._db, subject)):
                is_in_lobby = stored.value.is_listed or event == "tournament.unlisted"
                notice.topics += filter(None, [LISTED if is_in_lobby else None, stored.value.club_id])
            if event not in CHANGES:
                notice.topics += topics_of(self._people_in(*lists[0]))
        elif "ladder_id" in data:
            lists = [(self._on_ladder, subject), (self._admins, data["club_id"])]
            notice.topics += [data["club_id"]] if event == "ladder.changed" else []
        elif "pool_id" in data:
            lists = [(self._admins, data["club_id"])] if data["club_id"] else []
            notice.topics += filter(None, [data["club_id"]])
        elif "submission_id" in data:
            lists = [(self._with_owner, data["player_id"]), (self._admins, subject)]
            notice.topics += topics_of(self._people_in(*lists[0]))
            notice.only_for = [who for one in lists for who, _ in self._people_in(*one)]
        else:
            lists = [(self._members, subject)]
        if self._with_webhooks:
            people = (person for one in lists for person in self._people_in(*one))
            notice.players = list(self._with_webhooks.intersection(ids_of(people)))

    def _in_tournament(self, subject: str) -> list[Person]:
        if (stored := tournaments.load(self._db, subject)) is None:
            return []
        entrants = tournaments.all_entrants(self._db, subject)
        return self._with_owner(stored.value.organiser_id) + [(e.player_id, e.owner_id) for e in entrants]

    def _on_ladder(self, subject: str) -> list[Person]:
        return [(e.player_id, e.owner_id) for e in ladders.entrants(self._db, subject) if not e.former_member]

    def _admins(self, subject: str) -> list[Person]:
        stored = clubs.load(self._db, subject)
        return self._with_owners(stored.value.admin_ids if stored else [])

    def _members(self, subject: str) -> list[Person]:
        return self._with_owners([member.player_id for member in clubs.all_members(self._db, subject)])

    def _with_owner(self, subject: str) -> list[Person]:
        return self._with_owners([subject])

    def _with_owners(self, player_ids: list[str]) -> list[Person]:
        return [(player.id, player.owner_id) for player in players.load_many(self._db, player_ids).values()]
