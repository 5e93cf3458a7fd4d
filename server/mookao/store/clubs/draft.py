"""Writes a changed club, its members and every index of them, in one commit."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

from mookao.clock import now_ms
from mookao.pacing import paced_chunks
from mookao.store.clubs import queries
from mookao.store.clubs.state import Club, Host, Member, Submission
from mookao.store.ids import CLUB, partition_of
from mookao.store.keys import CLUB_PARTS, Audience, ClubPart, Keys, Schedule, field_for, host_of, token_of
from mookao.store.ladders.draft import LadderDraft
from mookao.store.ladders.state import Ladder
from mookao.store.news import Notice, queue_notice
from mookao.store.players import end_tokens
from mookao.store.redis.commit import NEW, Commit, encode
from mookao.store.redis.connection import Word
from mookao.store.redis.db import Db
from mookao.store.redis.retries import commit_with_retries

T = TypeVar("T")

_AT_ONCE = 500
_HOST_KEPT_FOR_MS = 30 * 86_400_000


class ClubDraft:
    """Holds a club as it was read, and what has been done to it since."""

    def __init__(self, db: Db, commit: Commit, club: Club, revision: bytes) -> None:
        self.db = db
        self.club = club
        self.now = now_ms()
        self._commit = commit
        self._revision = revision
        self._partition = partition_of(club.id, CLUB) or 0
        self._club_as_read = b"" if revision == NEW else encode(club)
        self._added: dict[tuple[str, ClubPart], list[Word]] = {}
        self._has_changed_parts = False
        self._host_token_as_read = _host_token_of(club)
        self._was_hosted_here = club.host_here

    def refuse_if_barred(self, *player_ids: str | None) -> None:
        """The commit raises PlayerBarred if any of them is being erased or banned."""
        for player_id in filter(None, player_ids):
            self._commit.refuse_if_barred(self._partition, player_id)

    def add(self, member: Member) -> None:
        """Adds somebody who isn't a member yet. `note_joining` must have come first."""
        club = self.club
        club.members, club.joinings = club.members + 1, club.joinings + 1
        member.number, member.joined_at = club.joinings, self.now
        self._add("ZADD", "order", member.number, member.player_id)
        self.put(member, None)

    def put(self, member: Member, old_external_id: str | None) -> None:
        self._has_changed_parts = True
        self._add("HSET", "members", member.player_id, encode(member))
        if member.is_admin != (member.player_id in self.club.admin_ids):
            self.club.admin_ids = sorted({*self.club.admin_ids} ^ {member.player_id})
        if member.external_id != old_external_id:
            if member.external_id:
                self._add("HSET", "external-ids", field_for(member.external_id), encode(member.player_id))
            if old_external_id:
                self._commit.remove("HDEL", self._part("external-ids"), field_for(old_external_id))

    def remove(self, member: Member) -> None:
        """Removes a member with its submissions and their logs."""
        for submission in queries.submissions(self.db, self.club.id, member.player_id):
            self.remove_submission(submission)
        self.delete_files("logs", member.player_id)
        self.club.members -= 1
        self._commit.remove("ZREM", self._part("order"), member.player_id)
        self.put(member.as_former(), member.external_id)
        self._commit.publish(Audience.WEB, token_of(member.player_id))

    def add_submission(self, submission: Submission) -> None:
        club = self.club
        submission.number = club.submissions = club.submissions + 1
        club.submitted_bytes += submission.size
        self._put_submission(submission, queries.ALL, submission.player_id, submission.status)
        self._tell_of(submission, "submission.created")

    def set_status(self, submission: Submission, status: str) -> None:
        was_checking = submission.status == "checking"
        self._unlist(submission, submission.status)
        submission.status = status
        self._put_submission(submission, status)
        if was_checking:
            self._tell_of(submission, "submission.checked")

    def remove_submission(self, submission: Submission) -> None:
        self.club.submitted_bytes -= submission.size
        self._has_changed_parts = True
        self._commit.remove("HDEL", self._part("submissions"), submission.id)
        self._unlist(submission, queries.ALL, submission.player_id, submission.status)
        self.delete_files("submission", submission.id)
        self._tell_of(submission, "submission.deleted")

    def delete_files(self, which: Literal["submission", "logs", "player"], its_id: str) -> None:
        """Queues files for a worker to delete from the database, so that a request needs only this commit."""
        due = self.db.keys.schedule(self._partition, Schedule.DELETED_FILES)
        self._has_changed_parts = True
        self._commit.write("ZADD", due, 0, f"{self.club.id} {which} {its_id}")

    def forget_host(self) -> None:
        self._commit.remove("DEL", self._part("host"))

    def add_ladder(self, ladder: Ladder, edit: Callable[[LadderDraft], None]) -> None:
        """A ladder is in its club's partition, so both are written together."""
        self.club.ladder_ids.append(ladder.id)
        draft = LadderDraft(self.db, self._commit, ladder, NEW)
        edit(draft)
        draft.save()

    def save(self) -> None:
        club, commit, keys = self.club, self._commit, self.db.keys
        if not self._has_changed_parts and encode(club) == self._club_as_read:
            return
        commit.put(keys.club(club.id), self._revision, club)
        for (command, part), words in self._added.items():
            for some in paced_chunks(words, 2 * _AT_ONCE):
                commit.write(command, self._part(part), *some)
        _tell_of_club(commit, keys, club.id)
        if club.is_deleted or _host_token_of(club) != self._host_token_as_read:
            end_tokens(self.db, commit, club.id)
        if club.host_here and not club.is_deleted:
            commit.write("SADD", keys.hosted_here(self._partition), club.id)
        elif self._was_hosted_here:
            commit.remove("SREM", keys.hosted_here(self._partition), club.id)
        if club.is_deleted:
            commit.write("ZADD", keys.schedule(self._partition, Schedule.DELETED_CLUBS), self.now, club.id)
            commit.publish(Audience.WORKERS, Schedule.DELETED_CLUBS.value)

    def _tell_of(self, submission: Submission, event: str) -> None:
        data = {
            "submission_id": submission.id,
            "club_id": self.club.id,
            "player_id": submission.player_id,
            "status": submission.status,
        }
        queue_notice(self._commit, self.db.keys, self._partition, Notice(event, data, self.now))

    def _put_submission(self, submission: Submission, *new_lists: str) -> None:
        self._has_changed_parts = True
        self._add("HSET", "submissions", submission.id, encode(submission))
        for name in new_lists:
            self._add("ZADD", "submission-lists", 0, queries.entry_in(name, submission))

    def _unlist(self, submission: Submission, *lists: str) -> None:
        entries = (queries.entry_in(name, submission) for name in lists)
        self._commit.remove("ZREM", self._part("submission-lists"), *entries)

    def _add(self, command: str, part: ClubPart, *words: Word) -> None:
        self._added.setdefault((command, part), []).extend(words)

    def _part(self, part: ClubPart) -> str:
        return self.db.keys.club_part(self.club.id, part)


def _tell_of_club(commit: Commit, keys: Keys, club_id: str) -> None:
    notice = Notice("club.changed", {"club_id": club_id}, now_ms())
    queue_notice(commit, keys, partition_of(club_id, CLUB) or 0, notice)


def _host_token_of(club: Club) -> bytes:
    """Returns the hash of the club's host token, or nothing once the club or its maker's role is gone."""
    has_maker = club.host_here or club.host_token_by in club.admin_ids
    return club.host_token_hash if has_maker and not club.is_deleted else b""


def create_club(db: Db, club: Club, edit: Callable[[ClubDraft], None]) -> None:
    """Stores a new club, unless it is there already."""
    commit = Commit(db)
    draft = ClubDraft(db, commit, club, NEW)
    edit(draft)
    draft.save()
    commit.send()


def change_club(
    db: Db, club_id: str, edit: Callable[[ClubDraft], T], allow_when_full: bool = False
) -> list[T]:
    """Returns [what `edit` returned], or [] for no such club. After a lost race, `edit` runs again."""

    def attempt(commit: Commit) -> list[T]:
        stored = queries.load(db, club_id)
        if stored is None:
            return []
        draft = ClubDraft(db, commit, *stored)
        result = edit(draft)
        draft.save()
        return [result]

    return commit_with_retries(db, db.keys.club(club_id), attempt, allow_when_full)


def note_joining(db: Db, club_id: str, player_ids: Sequence[str]) -> None:
    """Adds a club to players' lists, before they join. So a list may name one too many, but lacks none."""
    for some in paced_chunks(player_ids, _AT_ONCE):
        db.calls([("SADD", db.keys.joined_clubs(player_id), club_id) for player_id in some])


def save_host(db: Db, club_id: str, host: Host, revision: bytes, is_news: bool) -> bool:
    """Stores a host's check-in, or returns False if another was stored since `revision` was read."""
    commit = Commit(db, allow_when_full=True)
    commit.put(db.keys.club_part(club_id, "host"), revision, host, host.seen_at + _HOST_KEPT_FOR_MS)
    if is_news:
        _tell_of_club(commit, db.keys, club_id)
    return not commit.send()


def delete_club(db: Db, club_id: str, player_ids: Sequence[str]) -> None:
    """Deletes a club's own keys, once all that goes with it is gone."""
    keys, commit = db.keys, Commit(db)
    for some in paced_chunks(player_ids, _AT_ONCE):
        db.calls([("SREM", keys.joined_clubs(player_id), club_id) for player_id in some])
    followers = (club_id, host_of(club_id))
    db.calls([("DEL", keys.ended_games(p, follower)) for p in db.partitions for follower in followers])
    for key in (*(keys.club_part(club_id, part) for part in CLUB_PARTS), keys.club(club_id)):
        commit.remove("DEL", key)
    commit.remove("ZREM", keys.schedule(partition_of(club_id, CLUB) or 0, Schedule.DELETED_CLUBS), club_id)
    commit.send()
