"""Answers what games, tournaments, ladders and clubs need to know of a club's host and its submissions."""

from collections.abc import Iterable

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.rules.game import Seat
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.problems import forbidden
from mookao.store.clubs import queries
from mookao.store.clubs.state import Host
from mookao.store.keys import host_of

ONLINE_FOR_MS = 5000  # after a check-in
_NOBODY = dict.fromkeys(("name", "player_id", "bot"))


def check_host(caller: Caller, club_id: str) -> None:
    if caller.id != host_of(club_id):
        raise forbidden("Only the host of that club can do that, with its host token.")


def last_check_in(backend: Backend, club_id: str) -> Host | None:
    stored = queries.host(backend.db, club_id)
    return stored.value if stored else None


def online_host(backend: Backend, club_id: str) -> Host | None:
    host = last_check_in(backend, club_id)
    return host if host and is_online(host) else None


def is_online(host: Host) -> bool:
    return bool(host.max_games) and abs(now_ms() - host.seen_at) < ONLINE_FOR_MS


def is_missed(backend: Backend, club_id: str | None) -> bool:
    """Says whether the club has a host that should be playing, and isn't online."""
    club = queries.load(backend.db, club_id) if club_id else None
    if not (club and club.value.host_token_hash) or online_host(backend, club.value.id):
        return False
    return bool(queries.submissions(backend.db, club.value.id, "active", limit=1))


def hosted(backend: Backend, club_id: str | None, player_ids: Iterable[str | None]) -> dict[str, str]:
    """Returns, by player, the submission that the club's host plays for it, even if the host is offline."""
    club = queries.load(backend.db, club_id) if club_id else None
    if not (club and club.value.host_token_hash):
        return {}
    members = queries.members(backend.db, club.value.id, filter(None, player_ids))
    return {key: member.submission_id for key, member in members.items() if member.submission_id}


def with_host(seat: Seat, club_id: str | None, submission_id: str | None) -> Seat:
    if club_id and submission_id:
        seat.host_id, seat.submission_id = host_of(club_id), submission_id
    return seat


def without_opponents(hand: Json) -> Json:
    """Hides from a hosted bot's Hand who else plays, or the bot could throw its games to a friend."""
    own_version = f"version_{hand['seat']}"
    metadata = {key: text for key, text in hand["metadata"].items() if key in ("ladder_id", own_version)}
    if "events" not in hand:
        return hand | {"metadata": metadata}
    events = [
        event | _NOBODY if "player_id" in event and event["seat"] != hand["seat"] else event
        for event in hand["events"]
    ]
    return hand | {"metadata": metadata, "events": events}
