"""What games, tournaments, ladders and clubs need to know of a club's host and its submissions."""

from collections.abc import Iterable

from mookao.clock import now_ms
from mookao.rules.game import Seat
from mookao.service.backend import Backend, need_database
from mookao.service.problems import forbidden
from mookao.store.clubs import queries
from mookao.store.clubs.draft import ClubDraft, change_club
from mookao.store.clubs.state import Host
from mookao.store.keys import host_of
from mookao.store.players import Player

ONLINE_FOR_MS = 5000  # after a check-in


def check_host(caller: Player, club_id: str) -> None:
    if caller.id != host_of(club_id):
        raise forbidden("Only the host of that club can do that, with its host token.")


def last_check_in(backend: Backend, club_id: str) -> Host | None:
    stored = queries.host(backend.db, club_id)
    return stored.value if stored else None


def online_host(backend: Backend, club_id: str) -> Host | None:
    host = last_check_in(backend, club_id)
    return host if host and host.max_games and host.seen_at > now_ms() - ONLINE_FOR_MS else None


def is_missed(backend: Backend, club_id: str | None) -> bool:
    """Whether the club has a host that should be playing, and isn't online."""
    club = queries.load(backend.db, club_id) if club_id else None
    if not (club and club.value.host_token_hash) or online_host(backend, club.value.id):
        return False
    return bool(queries.submissions(backend.db, club.value.id, "active", limit=1))


def hosted(backend: Backend, club_id: str | None, player_ids: Iterable[str | None]) -> dict[str, str]:
    """By player, the submission that the club's host plays its seats with. It needn't be online just now."""
    club = queries.load(backend.db, club_id) if club_id else None
    if not (club and club.value.host_token_hash):
        return {}
    members = queries.members(backend.db, club.value.id, filter(None, player_ids))
    return {key: member.submission_id for key, member in members.items() if member.submission_id}


def with_host(seat: Seat, club_id: str | None, submission_id: str | None) -> Seat:
    if club_id and submission_id:
        seat.host_id, seat.submission_id = host_of(club_id), submission_id
    return seat


def forget_author(backend: Backend, club_id: str, player_id: str) -> None:
    """Deletes the submissions and logs of one who is no member any more."""

    def edit(draft: ClubDraft) -> None:
        for submission in queries.submissions(draft.db, club_id, player_id):
            draft.remove_submission(submission)

    club = queries.load(backend.db, club_id)
    if club and club.value.submissions:
        need_database(backend).files.delete_all(club_id, player_id)
        change_club(backend.db, club_id, edit)
