"""Keeps each ladder's sums: for every version, and for every pair of versions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import permutations
from typing import Any

from msgspec.msgpack import Decoder
from sqlalchemy import Connection, select

from mookao.history.database import SLOW_SECONDS, Database
from mookao.history.questions import LadderSums, PairSums, VersionSums
from mookao.history.rows import FULL_SCORE, LadderResult
from mookao.history.schema import ladder_pairs as pairs
from mookao.history.schema import ladder_versions as versions
from mookao.history.sums import add_up

_decode = Decoder(LadderResult).decode
_PAIR = select(pairs.c.version, pairs.c.opponent, pairs.c.games, pairs.c.points)


def count(connection: Connection, results: Iterable[bytes | None], sign: int) -> None:
    """Adds games' `ladder_result` to the sums, or with -1 takes them out."""
    by_version: dict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    by_pair: dict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    for result in map(_decode, filter(None, results)):
        for seat in result.seats:
            by_version[result.ladder_id, seat.version].update(
                games=1,
                score=seat.score,
                faults=seat.faults,
                timeouts=seat.timeouts,
                resignations=seat.has_resigned,
            )
        for seat, other in permutations(result.seats, 2):
            if seat.version != other.version:
                points = 1 + (seat.place < other.place) - (seat.place > other.place)
                by_pair[result.ladder_id, seat.version, other.version].update(games=1, points=points)
    add_up(connection, versions, by_version, sign)
    add_up(connection, pairs, by_pair, sign)


def sums_of(database: Database, ladder_id: str, current: Collection[int], most: int) -> LadderSums:
    """Returns every version's sums, and the pairs among `most` versions: `current` ones, then the latest."""

    def query(connection: Connection) -> LadderSums:
        found = {
            row.version: VersionSums(row.games, round(row.score / row.games / FULL_SCORE, 9), *row[4:])
            for row in connection.execute(select(versions).where(versions.c.ladder_id == ladder_id))
        }
        kept = sorted(found, key=lambda version: (version not in current, -version))[:most]
        among = _PAIR.where(pairs.c.ladder_id == ladder_id, pairs.c.version.in_(kept))
        wanted, rows = set(kept), connection.execute(among.where(pairs.c.version < pairs.c.opponent))
        return LadderSums(found, [PairSums(*row) for row in rows if row.opponent in wanted])

    return database.read(query, SLOW_SECONDS)


def pairs_of(
    database: Database, ladder_id: str, some: Collection[int], opponents: Collection[int]
) -> list[PairSums]:
    query = _PAIR.where(
        pairs.c.ladder_id == ladder_id, pairs.c.version.in_(some), pairs.c.opponent.in_(opponents)
    )
    return database.read(lambda connection: [PairSums(*row) for row in connection.execute(query)])
