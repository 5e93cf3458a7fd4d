"""Reads ladders."""

from collections.abc import Iterable

from mookao.competition.ladder_seating import Progress
from mookao.store.ids import LADDER, partition_of
from mookao.store.ladders.state import Figures, Ladder, LadderEntrant, Version
from mookao.store.redis.commit import Reader, Stored, decode_all, read_fields
from mookao.store.redis.db import Db

_ladders = Reader(Ladder)
_fits = Reader(int)


def load(db: Db, ladder_id: str, even_if_deleted: bool = False) -> Stored[Ladder] | None:
    stored = None if partition_of(ladder_id, LADDER) is None else _ladders.get(db, db.keys.ladder(ladder_id))
    return stored if stored and (even_if_deleted or not stored.value.is_deleted) else None


def load_many(db: Db, ladder_ids: Iterable[str]) -> list[Ladder]:
    found = _ladders.get_many(db, list(map(db.keys.ladder, ladder_ids)))
    return [stored.value for stored in found if stored and not stored.value.is_deleted]


def entrant(db: Db, ladder_id: str, player_id: str) -> LadderEntrant | None:
    """Returns a player's entrant, even if it has left."""
    return read_fields(db, db.keys.ladder_part(ladder_id, "entrants"), [player_id], LadderEntrant).get(
        player_id
    )


def entrants(db: Db, ladder_id: str, with_former: bool = False) -> list[LadderEntrant]:
    """Returns the entrants in order of entering."""
    key = db.keys.ladder_part(ladder_id, "entrants")
    found = decode_all(key, db.call("HVALS", key), LadderEntrant)
    return sorted((one for one in found if with_former or not one.has_left), key=lambda one: one.number)


def versions(db: Db, ladder_id: str, player_id: str) -> list[Version]:
    """Returns an entrant's versions, oldest first."""
    found = read_fields(db, db.keys.ladder_part(ladder_id, "versions"), [player_id], list[Version])
    return found.get(player_id, [])


def progress(db: Db, ladder_id: str, numbers: Iterable[int]) -> dict[int, Progress]:
    """Returns the progress of each version, by its number."""
    wanted = list(map(str, numbers))
    found = read_fields(db, db.keys.ladder_part(ladder_id, "progress"), wanted, Progress)
    return {int(number): found.get(number) or Progress() for number in wanted}


def figures(db: Db, ladder_id: str, numbers: Iterable[int]) -> dict[int, Figures]:
    """Returns the figures of each version, by its number."""
    wanted = list(map(str, numbers))
    found = read_fields(db, db.keys.ladder_part(ladder_id, "figures"), wanted, Figures)
    return {int(number): found.get(number) or Figures() for number in wanted}


def next_fit(db: Db, ladder_id: str) -> Stored[int] | None:
    """Returns when a ladder's ratings may next be worked out, or None if the ladder is gone."""
    return _fits.get(db, db.keys.ladder_part(ladder_id, "fit"))
