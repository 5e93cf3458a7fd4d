"""Deletes games when they expire, and changes when that is."""

from functools import partial

from sqlalchemy import BigInteger, Connection, func, literal, select, update

from mookao.history.database import SLOW_SECONDS, Database
from mookao.history.games import remove
from mookao.history.schema import games, lists

_DELETED_AT_ONCE = 200
_EXTENDED_AT_ONCE = 2000


def delete_expired(database: Database, now: int) -> list[str]:
    """Deletes some of the expired games, and returns their ids."""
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


def expire_list(database: Database, list_name: str, now: int) -> None:
    """Has the games of a deleted club or ladder expire now, in short steps so that others can write."""

    def expire(since: int, connection: Connection) -> int | None:
        listed = select(lists.c.game, lists.c.ended_at).join_from(lists, games)
        some = connection.execute(
            listed.where(lists.c.name == list_name, lists.c.ended_at >= since, games.c.expires_at.is_(None))
            .order_by(lists.c.ended_at)
            .limit(_EXTENDED_AT_ONCE)
        ).all()
        numbers = [row.game for row in some]
        connection.execute(update(games).where(games.c.number.in_(numbers)).values(expires_at=now))
        return int(some[-1].ended_at) if some else None

    done: int | None = 0
    while done is not None:
        done = database.write(partial(expire, done), SLOW_SECONDS)


def keep_at_least(database: Database, keep_ms: int) -> None:
    """Keeps each game for `keep_ms` after its end, unless it is a tournament's or a club's."""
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
