"""Keeps each player's sums."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, Integer, Select, cast, func, select

from mookao.history.database import SLOW_SECONDS, Database
from mookao.history.questions import Search, Stats
from mookao.history.rows import FULL_SCORE
from mookao.history.schema import lists, stats
from mookao.history.search import filters_of
from mookao.history.sums import add_up


def of_player(database: Database, search: Search) -> list[Stats]:
    """Returns the stats of the player whose list is searched. With a filter, they are added up afresh."""
    query: Select[Any] = select(stats).where(stats.c.player_id == search.list_name)
    if search != Search(search.list_name):
        query = _adding_up(search)
    found = database.read(
        lambda connection: connection.execute(query.order_by("ruleset")).all(), SLOW_SECONDS
    )
    return [
        Stats(row.ruleset, row.games, row.wins, round(row.score / row.games / FULL_SCORE, 9), row.timeouts)
        for row in found
    ]


def _adding_up(search: Search) -> Select[Any]:
    sums = {"wins": cast(lists.c.won, Integer), "score": lists.c.score, "timeouts": lists.c.timeouts}
    in_time = (
        lists.c.ended_at >= (search.since or 0),
        lists.c.ended_at < (2**62 if search.until is None else search.until),
    )
    return (
        select(
            lists.c.ruleset,
            func.count().label("games"),
            *(func.sum(c).label(name) for name, c in sums.items()),
        )
        .where(lists.c.name == search.list_name, lists.c.score.is_not(None), *in_time, *filters_of(search))
        .group_by(lists.c.ruleset)
    )


def count(connection: Connection, entries: Iterable[Mapping[Any, Any]], sign: int) -> None:
    """Adds rows of `lists` to the sums, or with -1 takes them out."""
    sums: dict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    for entry in entries:
        if entry["score"] is not None:
            sums[entry["name"], entry["ruleset"]].update(
                games=1, wins=int(entry["won"]), score=entry["score"], timeouts=entry["timeouts"]
            )
    add_up(connection, stats, sums, sign)
