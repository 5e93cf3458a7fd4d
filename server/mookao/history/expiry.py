"""Deleting games at their expiry, and putting that off."""

from functools import partial

from sqlalchemy import BigInteger, Connection, func, literal, select, update

from mookao.history.database import SLOW_SECONDS, Database
from mookao.history.games import remove
from mookao.history.schema import games

_DELETED_AT_ONCE = 200
_EXTENDED_AT_ONCE = 2000


def delete_expired(database: Database, now: int) -> list[str]:
    """Some of them. Returns their ids."""
    expired = (
        select(games.c.number, games.c.id)
        .where(games.c.expires_at <= now)
        .order_by(games.c.expires_at)
        .limit(_DELETED_AT_ONCE)
    )

    def delete(connection: Connection) -> list[str]:
        found = connection.execute(expired).all()
        remove(connection, [row.number for row in found])
        return [row.id for row in found]

    are_there_any = database.read(lambda connection: connection.execute(expired.limit(1)).all())
    return database.write(delete, SLOW_SECONDS) if are_there_any else []


def keep_at_least(database: Database, keep_ms: int) -> None:
    """So long after its end, for every game but a tournament's. In short steps, so others can write."""
    until = games.c.ended_at + literal(keep_ms, BigInteger)

    def extend(after: int, connection: Connection) -> int | None:
        some = select(games.c.number).where(games.c.number > after).order_by(games.c.number)
        last: int | None = connection.scalar(
            select(func.max(some.limit(_EXTENDED_AT_ONCE).subquery().c.number))
        )
        connection.execute(
            update(games)
            .where(games.c.number.between(after + 1, last or 0), games.c.tournament_id.is_(None))
            .where(until - games.c.expires_at > 0)  # so written that the index of expiries isn't chosen
            .values(expires_at=until)
        )
        return last

    done: int | None = 0
    while done is not None:
        done = database.write(partial(extend, done), SLOW_SECONDS)
