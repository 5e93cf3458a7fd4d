"""Reads clubs. A club lives in the partition that its id names, with all its members."""

from collections.abc import Iterable, Sequence

from mookao.pacing import paced
from mookao.store.clubs.state import Club, Host, Member, Submission
from mookao.store.ids import CLUB, partition_of
from mookao.store.keys import field_for
from mookao.store.redis.commit import Reader, Stored, decode_all, read_fields
from mookao.store.redis.db import Db

ALL = "*"  # a list of submissions is this, a status, or an author's id

_clubs = Reader(Club)
_hosts = Reader(Host)


def load(db: Db, club_id: str, even_if_deleted: bool = False) -> Stored[Club] | None:
    stored = None if partition_of(club_id, CLUB) is None else _clubs.get(db, db.keys.club(club_id))
    return stored if stored and (even_if_deleted or not stored.value.is_deleted) else None


def members(db: Db, club_id: str, player_ids: Iterable[str], with_former: bool = False) -> dict[str, Member]:
    found = read_fields(db, db.keys.club_part(club_id, "members"), list(set(player_ids)), Member)
    return {key: member for key, member in found.items() if with_former or not member.has_left}


def member(db: Db, club_id: str, player_id: str) -> Member | None:
    return members(db, club_id, [player_id]).get(player_id)


def members_after(db: Db, club_id: str, number: int, limit: int) -> list[Member]:
    """Returns the members after this number, in order of joining."""
    order = db.keys.club_part(club_id, "order")
    ids = [one.decode() for one in db.call("ZRANGEBYSCORE", order, f"({number}", "+inf", "LIMIT", 0, limit)]
    return sorted(members(db, club_id, ids).values(), key=lambda one: one.number)


def all_members(db: Db, club_id: str, with_former: bool = False) -> list[Member]:
    """Returns the members in order of joining."""
    key = db.keys.club_part(club_id, "members")
    found = decode_all(key, db.call("HVALS", key), Member)
    return sorted((one for one in found if with_former or not one.has_left), key=lambda one: one.number)


def holders_of(db: Db, club_id: str, external_ids: Sequence[str]) -> dict[str, str]:
    """Returns, by external id, the player's id of the member who has it."""
    fields = {field_for(external_id): external_id for external_id in paced(external_ids)}
    found = read_fields(db, db.keys.club_part(club_id, "external-ids"), list(fields), str)
    return {fields[field]: player_id for field, player_id in found.items()}


def ids_joined_by(db: Db, player_id: str) -> list[str]:
    """Lists every club that a player has joined, even if it has left or the club is gone."""
    return sorted(club_id.decode() for club_id in db.call("SMEMBERS", db.keys.joined_clubs(player_id)))


def memberships(db: Db, player_id: str) -> list[tuple[Club, Member]]:
    """Returns a player's clubs, each with its Member there, in order of the clubs' ids."""
    loaded = _clubs.get_many(db, list(map(db.keys.club, ids_joined_by(db, player_id))))
    clubs = [stored.value for stored in loaded if stored and not stored.value.is_deleted]
    keys = [db.keys.club_part(club.id, "members") for club in clubs]
    replies = zip(clubs, keys, db.calls([("HGET", key, player_id) for key in keys]), strict=True)
    found = [(club, decode_all(key, [reply], Member)[0]) for club, key, reply in replies if reply]
    return [(club, one) for club, one in found if not one.has_left]


def host(db: Db, club_id: str) -> Stored[Host] | None:
    return _hosts.get(db, db.keys.club_part(club_id, "host"))


def entry_in(list_name: str, submission: Submission) -> str:
    return f"{list_name}:{submission.number:09}:{submission.id}"


def submission(db: Db, club_id: str, submission_id: str) -> Submission | None:
    return next(iter(_submissions(db, club_id, [submission_id])), None)


def submissions(
    db: Db, club_id: str, list_name: str, before: int | None = None, limit: int = -1
) -> list[Submission]:
    """Returns the submissions in one list, newest first."""
    start = f"({list_name}:{before:09}" if before else f"({list_name};"
    key = db.keys.club_part(club_id, "submission-lists")
    entries = db.call("ZREVRANGEBYLEX", key, start, f"({list_name}:", "LIMIT", 0, limit)
    return _submissions(db, club_id, [entry.decode().rpartition(":")[2] for entry in entries])


def _submissions(db: Db, club_id: str, ids: Sequence[str]) -> list[Submission]:
    return list(read_fields(db, db.keys.club_part(club_id, "submissions"), ids, Submission).values())
