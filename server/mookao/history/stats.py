"""Each player's sums."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, select

from mookao.history.database import Database
from mookao.history.questions import Stats
from mookao.history.rows import FULL_SCORE
from mookao.history.schema import stats
from mookao.history.sums import add_up


def of_player(database: Database, player_id: str) -> list[Stats]:
    query = select(stats).where(stats.c.player_id == player_id).order_by(stats.c.ruleset)
    return [
        Stats(row.ruleset, row.games, row.wins, round(row.score / row.games / FULL_SCORE, 9), row.timeouts)
        for row in database.read(lambda connection: connection.execute(query).all())
    ]


def count(connection: Connection, entries: Iterable[Mapping[Any, Any]], sign: int) -> None:
    """Adds rows of `lists` to the sums, or with -1 takes them out."""
    sums: dict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    for entry in entries:
        if entry["score"] is not None:
            sums[entry["name"], entry["ruleset"]].update(
                games=1, wins=int(entry["won"]), score=entry["score"], timeouts=entry["timeouts"]
            )
    add_up(connection, stats, sums, sign)
