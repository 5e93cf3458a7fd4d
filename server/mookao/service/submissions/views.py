"""Finds and shows submissions. Each is for its author and the club's admins alone."""

from collections.abc import Callable, Sequence

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.times import write_optional_time, write_time
from mookao.service import hosting, membership
from mookao.service.backend import Backend, need_database
from mookao.service.caller import Caller
from mookao.service.paging import offset_of
from mookao.service.problems import forbidden, not_found
from mookao.store.clubs import queries
from mookao.store.clubs.state import Host, Submission
from mookao.store.files import FileKind
from mookao.store.ladders import queries as ladders
from mookao.store.ladders.state import Ladder


def load(backend: Backend, club_id: str, submission_id: str) -> Submission:
    submission = queries.submission(backend.db, club_id, submission_id)
    if submission is None:
        raise not_found("submission", submission_id)
    return submission


def load_own(backend: Backend, caller: Caller, club_id: str, submission_id: str) -> Submission:
    club = membership.check_member(backend, club_id, caller)
    submission = load(backend, club_id, submission_id)
    if submission.player_id != caller.id and not membership.may_manage(club, caller):
        raise forbidden("A submission is only for its author and the club's admins.")
    return submission


def show(backend: Backend, club_id: str, submissions: Sequence[Submission]) -> list[Json]:
    def is_on(ladder: Ladder, submission: Submission) -> bool:
        entrant = ladders.entrant(backend.db, ladder.id, submission.player_id)
        return bool(entrant and not entrant.has_left and entrant.version.submission_id == submission.id)

    club = membership.load_club(backend, club_id)
    authors = queries.members(backend.db, club_id, (one.player_id for one in submissions), with_former=True)
    its_ladders = ladders.load_many(backend.db, club.ladder_ids)
    running = [ladder for ladder in its_ladders if ladder.status_at(now_ms()) == "running"]
    host = hosting.online_host(backend, club_id)
    checked = [one.id for one in submissions if one.checked_at]
    logs = need_database(backend).files.read("check-log", checked) if checked else {}
    return [
        {
            "id": one.id,
            "player_id": one.player_id,
            "version": one.version,
            "file_name": one.file_name,
            "status": one.status,
            "ladder_ids": [ladder.id for ladder in running if one.status == "active" and is_on(ladder, one)],
            "size": one.size,
            "log": logs.get(one.id, b"").decode(),
            "created_at": write_time(one.created_at),
            "checked_at": write_optional_time(one.checked_at),
            "handed_in_by": one.handed_in_by,
            "late": club.is_closed_to(authors[one.player_id], one.created_at),
            "warnings": _warnings(host, one),
        }
        for one in paced(submissions)
    ]


def _warnings(host: Host | None, submission: Submission) -> list[Json]:
    if host is None or not (why := host.cannot_start.get(submission.id)):
        return []
    detail = f"The club's host can't start this bot, so it gets no games until the host can. {why}"
    return [{"code": "cannot_start", "detail": detail}]


def get_submission(backend: Backend, caller: Caller, club_id: str, submission_id: str) -> Json:
    return show(backend, club_id, [load_own(backend, caller, club_id, submission_id)])[0]


def list_submissions(
    backend: Backend,
    caller: Caller,
    club_id: str,
    player_id: str | None,
    status: str | None,
    cursor: str | None,
    limit: int,
) -> Json:
    is_admin = membership.may_manage(membership.check_member(backend, club_id, caller), caller)
    author = caller.id if player_id == "me" or not (player_id or is_admin) else player_id
    if author != caller.id and not is_admin:
        raise forbidden("A submission is only for its author and the club's admins.")
    if author and queries.member(backend.db, club_id, author) is None:
        raise not_found("member", author)
    before, most = offset_of(cursor), -1 if author and status else limit + 1
    found = queries.submissions(backend.db, club_id, author or status or queries.ALL, before, most)
    found = [one for one in found if status in (None, one.status)]
    next_cursor = str(found[limit - 1].number) if len(found) > limit else None
    return {"items": show(backend, club_id, found[:limit]), "next_cursor": next_cursor}


def file_reader(
    backend: Backend, caller: Caller, club_id: str, submission_id: str, to_run: bool
) -> Callable[[], bytes]:
    """Refuses at once, or else returns what fetches the file, or its copy `to_run` if it has one."""

    def read() -> bytes:
        kinds: list[FileKind] = ["copy-to-run", "submission"] if to_run else ["submission"]
        for kind in kinds:
            for content in need_database(backend).files.read(kind, [submission_id]).values():
                return content
        raise not_found("file of the submission", submission_id)

    if caller.is_host:
        hosting.check_host(caller, club_id)
        load(backend, club_id, submission_id)
    else:
        load_own(backend, caller, club_id, submission_id)
    return read
