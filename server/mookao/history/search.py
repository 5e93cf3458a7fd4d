"""Finding games. Every search walks one list in order, so a page costs the same however long the list is."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, exists, literal, select, tuple_

from mookao.history.database import Database
from mookao.history.questions import Place, Search, SearchPage
from mookao.history.schema import games, lists

# With a filter that few games pass, a page may come back short, and its cursor goes on from there.
MOST_LOOKED_AT = 5000


def find(
    database: Database, search: Search, after: Place | None, limit: int, oldest_first: bool
) -> SearchPage:
    place = tuple_(lists.c.ended_at, lists.c.game)
    order = [column if oldest_first else column.desc() for column in (lists.c.ended_at, lists.c.game)]
    walk = select(lists.c.ended_at, lists.c.game).where(lists.c.name == search.list_name).order_by(*order)
    # One bound at each end, or SQLite may start from the wrong one.
    low: Place = (search.since or 0, 0)
    high: Place = (2**62 if search.until is None else search.until, 0)
    if after:
        low, high = (max(low, after), high) if oldest_first else (low, min(high, after))
    filters = filters_of(search)

    def between(low: Place, high: Place) -> Any:
        return walk.where(place > _value(low), place < _value(high))

    def query(connection: Connection) -> SearchPage:
        window, edge = between(low, high), None
        if filters and (last := connection.execute(window.offset(MOST_LOOKED_AT - 1).limit(1)).first()):
            at, number = edge = last.ended_at, last.game
            window = between(low, (at, number + 1)) if oldest_first else between((at, number - 1), high)
        game_id = select(games.c.id).where(games.c.number == lists.c.game).scalar_subquery()
        found = connection.execute(window.where(*filters).add_columns(game_id).limit(limit + 1)).all()
        if len(found) > limit:
            edge = found[limit - 1].ended_at, found[limit - 1].game
        return SearchPage([row[2] for row in found[:limit]], edge)

    return database.read(query)


def _value(place: Place) -> Any:
    return tuple_(*(literal(number, BigInteger) for number in place))


def filters_of(search: Search) -> Sequence[ColumnElement[bool]]:
    filters = []
    if search.ruleset:
        filters.append(lists.c.ruleset == search.ruleset)
    if search.won is not None:
        filters.append(lists.c.won == search.won)
    filters += (_is_also_in(list_name, seated=False) for list_name in search.also_in)
    if search.opponent_id:
        filters += (lists.c.is_seated, _is_also_in(search.opponent_id, seated=True))
    return filters


def _is_also_in(list_name: str, seated: bool) -> ColumnElement[bool]:
    other = lists.alias()
    return exists().where(
        other.c.name == list_name,
        other.c.ended_at == lists.c.ended_at,
        other.c.game == lists.c.game,
        other.c.is_seated == seated,
    )
