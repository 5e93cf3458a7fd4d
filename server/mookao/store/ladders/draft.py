"""Writes a changed ladder and its entrants in one commit; and, apart from those, its figures."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from mookao.clock import now_ms
from mookao.competition.ladder_seating import Progress
from mookao.pacing import paced_chunks
from mookao.store.ids import LADDER, partition_of
from mookao.store.keys import LADDER_PARTS, Audience, Keys, LadderPart, Schedule
from mookao.store.ladders import queries
from mookao.store.ladders.state import Figures, Ladder, LadderEntrant, Version
from mookao.store.news import Notice, queue_notice
from mookao.store.redis.commit import NEW, Commit, encode
from mookao.store.redis.db import Db
from mookao.store.redis.retries import commit_with_retries

T = TypeVar("T")
_AT_ONCE = 500


class LadderDraft:
    """Holds a ladder as it was read, and what has been done to it since."""

    def __init__(self, db: Db, commit: Commit, ladder: Ladder, revision: bytes) -> None:
        self.db = db
        self.ladder = ladder
        self.now = now_ms()
        self._commit = commit
        self._revision = revision
        self._ladder_as_read = b"" if revision == NEW else encode(ladder)
        self._was_final = ladder.final_at is not None
        self._fields: dict[LadderPart, dict[str, object]] = {}
        ladder.ranks_members_alone |= not self.is_finished

    @property
    def is_finished(self) -> bool:
        return self.ladder.status_at(self.now) == "finished"

    def put_entrant(self, entrant: LadderEntrant) -> None:
        self._fields.setdefault("entrants", {})[entrant.key] = entrant

    def put_versions(self, player_id: str, versions: list[Version]) -> None:
        self._fields.setdefault("versions", {})[player_id] = versions

    def put_progress(self, version: int, progress: Progress) -> None:
        self._fields.setdefault("progress", {})[str(version)] = progress

    def save(self, wakes_worker: bool = True) -> None:
        ladder, commit, keys = self.ladder, self._commit, self.db.keys
        if not self._fields and encode(ladder) == self._ladder_as_read:
            return
        commit.put(keys.ladder(ladder.id), self._revision, ladder)
        if self._revision == NEW:
            commit.put(keys.ladder_part(ladder.id, "fit"), NEW, 0)
        for part, fields in self._fields.items():
            _write_fields(commit, keys.ladder_part(ladder.id, part), fields)
        if wakes_worker or "entrants" in self._fields or (ladder.final_at and not self._was_final):
            _tell_of(commit, keys, ladder, "ladder.changed")
        if wakes_worker and not ladder.is_deleted:
            self.make_due(Schedule.LADDERS)
        if wakes_worker and (ladder.is_deleted or ladder.ends_at or self.is_finished):
            self.make_due(Schedule.LADDER_JOBS)

    def make_due(self, job: Schedule) -> None:
        schedule = self.db.keys.schedule(partition_of(self.ladder.id, LADDER) or 0, job)
        self._commit.write("ZADD", schedule, self.now, self.ladder.id)
        self._commit.publish(Audience.WORKERS, job.value)


def change_ladder(
    db: Db,
    ladder_id: str,
    edit: Callable[[LadderDraft], T],
    by_worker: bool = False,
    allow_when_full: bool = False,
) -> list[T]:
    """Returns [what `edit` returned], or [] for no such ladder. After a lost race, `edit` runs again."""

    def attempt(commit: Commit) -> list[T]:
        stored = queries.load(db, ladder_id)
        if stored is None:
            return []
        draft = LadderDraft(db, commit, *stored)
        result = edit(draft)
        draft.save(wakes_worker=not by_worker)
        return [result]

    return commit_with_retries(db, db.keys.ladder(ladder_id), attempt, allow_when_full)


def save_figures(
    db: Db, ladder: Ladder, revision: bytes, changed: Mapping[int, Figures], next_fit_at: int
) -> bool:
    """Stores a fit, or returns False if the ladder is gone or another fit was stored since `revision`."""
    commit = Commit(db)
    commit.put(db.keys.ladder_part(ladder.id, "fit"), revision, next_fit_at)
    _write_fields(commit, db.keys.ladder_part(ladder.id, "figures"), {str(n): f for n, f in changed.items()})
    if changed:
        _tell_of(commit, db.keys, ladder, "standings.changed")
    return not commit.send()


def delete_ladder(db: Db, ladder_id: str) -> None:
    keys, commit = db.keys, Commit(db)
    commit.remove("DEL", keys.ended_games(partition_of(ladder_id, LADDER) or 0, ladder_id))
    for key in (*(keys.ladder_part(ladder_id, part) for part in LADDER_PARTS), keys.ladder(ladder_id)):
        commit.remove("DEL", key)
    commit.send()


def _tell_of(commit: Commit, keys: Keys, ladder: Ladder, event: str) -> None:
    notice = Notice(event, {"ladder_id": ladder.id, "club_id": ladder.club_id}, now_ms())
    queue_notice(commit, keys, partition_of(ladder.id, LADDER) or 0, notice)


def _write_fields(commit: Commit, key: str, fields: Mapping[str, object]) -> None:
    for some in paced_chunks(list(fields), _AT_ONCE):
        commit.write("HSET", key, *(word for name in some for word in (name, encode(fields[name]))))
