"""Each version's resignations on a ladder, counted from the games that are there already."""

import zlib
from collections import Counter
from contextlib import suppress

import sqlalchemy as sa
from alembic import op
from msgspec import DecodeError, msgpack

revision = "3"
down_revision = "2"

# Places in the stored arrays, so that this migration doesn't change with the code.
_POSITION_IN_GAME, _EXITS_IN_POSITION = 5, 7

_SOME_GAMES = sa.text(
    "SELECT number, document, ladder_result FROM mookao_games"
    " WHERE ladder_result IS NOT NULL AND number > :after ORDER BY number LIMIT 1000"
)
_SET_RESULT = sa.text("UPDATE mookao_games SET ladder_result = :result WHERE number = :number")
_SET_COUNT = sa.text(
    "UPDATE mookao_ladder_versions SET resignations = :count WHERE ladder_id = :ladder AND version = :version"
)


def upgrade() -> None:
    column = sa.Column("resignations", sa.BigInteger, nullable=False, server_default="0")
    op.add_column("mookao_ladder_versions", column)
    connection, after = op.get_bind(), 0
    counts: Counter[tuple[str, int]] = Counter()
    while rows := connection.execute(_SOME_GAMES, {"after": after}).all():
        for row in rows:
            if any(resigned := _who_resigned(row.document)):
                ladder_id, seats = msgpack.decode(row.ladder_result)
                seats = [[*seat, has_resigned] for seat, has_resigned in zip(seats, resigned, strict=True)]
                counts.update((ladder_id, seat[0]) for seat in seats if seat[-1])
                result = msgpack.encode([ladder_id, seats])
                connection.execute(_SET_RESULT, {"number": row.number, "result": result})
        after = rows[-1].number
    for (ladder_id, version), count in counts.items():
        connection.execute(_SET_COUNT, {"count": count, "ladder": ladder_id, "version": version})


def _who_resigned(document: bytes) -> list[bool]:
    """By seat. A damaged game has none."""
    with suppress(zlib.error, DecodeError, UnicodeError, LookupError, TypeError):
        exits = msgpack.decode(zlib.decompress(document))[_POSITION_IN_GAME][_EXITS_IN_POSITION]
        return [way_out == "resigned" for way_out in exits]
    return []
