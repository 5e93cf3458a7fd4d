"""Each player's sums. They change in the transaction that adds or removes a game, so they equal a recount."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects import postgresql, sqlite

from mookao.history.database import Database
from mookao.history.questions import Stats
from mookao.history.rows import FULL_SCORE
from mookao.history.schema import stats

_SUMS = ("games", "wins", "score", "timeouts")


def of_player(database: Database, player_id: str) -> list[Stats]:
    query = select(stats).where(stats.c.player_id == player_id).order_by(stats.c.ruleset)
    return [
        Stats(row.ruleset, row.games, row.wins, round(row.score / row.games / FULL_SCORE, 9), row.timeouts)
        for row in database.read(lambda connection: connection.execute(query).all())
    ]


def count(connection: Connection, entries: Iterable[Mapping[Any, Any]], sign: int) -> None:
    """Adds rows of `lists` to the sums, or with -1 takes them out."""
    sums: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for entry in entries:
        if entry["score"] is not None:
            sums[entry["name"], entry["ruleset"]].update(
                games=1, wins=int(entry["won"]), score=entry["score"], timeouts=entry["timeouts"]
            )
    if not sums:
        return
    insert = (sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert)(stats)
    added = {name: stats.c[name] + insert.excluded[name] for name in _SUMS}
    connection.execute(
        insert.on_conflict_do_update(index_elements=list(stats.primary_key), set_=added),
        [
            {"player_id": player_id, "ruleset": ruleset} | {name: sign * change[name] for name in _SUMS}
            for (player_id, ruleset), change in sums.items()
        ],
    )
    if sign < 0:
        players = {player_id for player_id, _ in sums}
        connection.execute(delete(stats).where(stats.c.player_id.in_(players), stats.c.games == 0))
