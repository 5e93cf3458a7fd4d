"""Finding and showing submissions. Each is for its author and the club's admins alone."""

from collections.abc import Sequence

from mookao.json_values import Json
from mookao.rules.times import write_optional_time, write_time
from mookao.service import hosting, membership
from mookao.service.backend import Backend, need_database
from mookao.service.paging import offset_of
from mookao.service.problems import forbidden, not_found
from mookao.store.clubs import queries
from mookao.store.clubs.state import Submission
from mookao.store.players import Player


def load(backend: Backend, club_id: str, submission_id: str) -> Submission:
    submission = queries.submission(backend.db, club_id, submission_id)
    if submission is None:
        raise not_found("submission", submission_id)
    return submission


def load_own(backend: Backend, caller: Player, club_id: str, submission_id: str) -> Submission:
    club = membership.check_member(backend, club_id, caller)
    submission = load(backend, club_id, submission_id)
    if submission.player_id != caller.id and not membership.may_manage(club, caller):
        raise forbidden("A submission is only for its author and the club's admins.")
    return submission


def show(backend: Backend, submissions: Sequence[Submission]) -> list[Json]:
    checked = [one.id for one in submissions if one.checked_at]
    logs = need_database(backend).files.read("check-log", checked) if checked else {}
    return [
        {
            "id": one.id,
            "player_id": one.player_id,
            "version": one.version,
            "status": one.status,
            "size": one.size,
            "log": logs.get(one.id, b"").decode(),
            "created_at": write_time(one.created_at),
            "checked_at": write_optional_time(one.checked_at),
        }
        for one in submissions
    ]


def get_submission(backend: Backend, caller: Player, club_id: str, submission_id: str) -> Json:
    return show(backend, [load_own(backend, caller, club_id, submission_id)])[0]


def list_submissions(
    backend: Backend,
    caller: Player,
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
    return {"items": show(backend, found[:limit]), "next_cursor": next_cursor}


def read_file(backend: Backend, caller: Player, club_id: str, submission_id: str) -> bytes:
    if caller.is_host:
        hosting.check_host(caller, club_id)
        found = load(backend, club_id, submission_id)
    else:
        found = load_own(backend, caller, club_id, submission_id)
    for content in need_database(backend).files.read("submission", [found.id]).values():
        return content
    raise not_found("file of the submission", submission_id)
