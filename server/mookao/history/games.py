"""Writing, reading and deleting ended games. Only the game repository asks for single games."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from mookao.clock import now_ms
from mookao.history import ladders, rows, stats
from mookao.history.database import SLOW_SECONDS, Database
from mookao.history.schema import files, games, lists, logs
from mookao.pacing import paced, paced_chunks
from mookao.rules.game import Game
from mookao.store.games.ended import WholeGame
from mookao.store.games.logs import Span
from mookao.store.keys import GameLog
from mookao.store.redis.commit import Stored

_AT_ONCE = 100

_BY_IDS = select(games).where(games.c.id.in_(bindparam("ids", expanding=True)))
_PIECES = (
    select(games.c.id, logs.c.piece, logs.c.entries)
    .join_from(games, logs)
    .where(
        games.c.id.in_(bindparam("ids", expanding=True)),
        logs.c.log == bindparam("log"),
        logs.c.piece.between(bindparam("first"), bindparam("last")),
    )
)


class GameRows:
    """Implements `store.games.ended.History` with a database."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, ended: Sequence[WholeGame]) -> None:
        # Made before the transaction, which others wait for.
        made = {
            whole.game.id: (rows.game_row(whole), [*rows.pieces_of(whole)], [*rows.entries_of(whole)])
            for whole in ended
        }

        def write(connection: Connection) -> None:
            stored = {row.id: row for row in connection.execute(_BY_IDS, {"ids": list(made)})}
            new = [
                made[whole.game.id]
                for whole in ended
                if whole.game.id not in stored or _makes_way(connection, stored[whole.game.id], whole.game)
            ]
            if not new:
                return
            # Not with RETURNING, which the SQLite of RHEL 9 and Debian 11 lacks.
            connection.execute(insert(games), [row for row, _, _ in new])
            inserted = connection.execute(select(games.c.id, games.c.number).where(games.c.id.in_(made)))
            numbers = {row.id: {"game": row.number} for row in inserted}
            if pieces := [piece | numbers[row["id"]] for row, some, _ in new for piece in some]:
                connection.execute(insert(logs), pieces)
            entries = [entry | numbers[row["id"]] for row, _, some in new for entry in some]
            connection.execute(insert(lists), entries)
            stats.count(connection, entries, 1)
            ladders.count(connection, (row["ladder_result"] for row, _, _ in new), 1)

        self._database.write(write, SLOW_SECONDS)

    def load(self, game_ids: Sequence[str]) -> dict[str, Stored[Game] | None]:
        found: dict[str, Stored[Game] | None] = {}
        for some in paced_chunks(game_ids, _AT_ONCE):
            for row in self._fetch(_BY_IDS, ids=some):
                if row.expires_at is None or row.expires_at > now_ms():  # or the worker is about to delete it
                    game = rows.unpack_game(row.document, row.expires_at)
                    found[row.id] = Stored(game, b"%d" % row.revision) if game else None
        return found

    def update(self, changed: Sequence[Stored[Game]]) -> set[str]:
        def write(connection: Connection) -> set[str]:
            ids = [game.id for game, _ in changed]
            stored = {row.id: row for row in connection.execute(_BY_IDS, {"ids": ids})}
            current = {
                game.id: game
                for game, revision in changed
                if game.id in stored and stored[game.id].revision == int(revision)
            }
            _rewrite(connection, [(stored[game_id], game) for game_id, game in current.items()])
            return set(ids) - current.keys()

        return self._database.write(write)

    def read_logs(self, log: GameLog, spans: Sequence[Span]) -> list[list[bytes]]:
        wanted = [
            (game_id, range((a - 1) // rows.PIECE, (b - 1) // rows.PIECE + 1)) for game_id, a, b in spans
        ]
        packed: dict[tuple[str, int], bytes] = {}
        for pieces in {pieces for _, pieces in wanted}:  # most often, all want only their first
            ids = list({game_id for game_id, its_pieces in wanted if its_pieces == pieces})
            for some in paced_chunks(ids, _AT_ONCE):
                found = self._fetch(_PIECES, ids=some, log=log, first=pieces.start, last=pieces.stop - 1)
                packed |= {(row.id, row.piece): row.entries for row in found}
        answers = []
        for (game_id, first, last), (_, pieces) in paced(zip(spans, wanted, strict=True)):
            entries: list[bytes] = []
            for piece in pieces:
                entries += (whole := rows.unpack_entries(packed.get((game_id, piece), b"")))
                if len(whole) < rows.PIECE:  # the last one, or one that is damaged
                    break
            skipped = pieces.start * rows.PIECE
            answers.append(entries[first - 1 - skipped : last - skipped])
        return answers

    def delete(self, game_id: str) -> None:
        numbers = select(games.c.number).where(games.c.id == game_id)
        self._database.write(lambda connection: remove(connection, connection.scalars(numbers).all()))

    def _fetch(self, query: Any, **values: object) -> Sequence[Row[Any]]:
        return self._database.read(lambda connection: connection.execute(query, values).all())


def remove(connection: Connection, numbers: Collection[int]) -> None:
    """Deletes games with their logs, their bots' logs, and their places in lists and sums."""
    if numbers:
        stats.count(
            connection, connection.execute(select(lists).where(lists.c.game.in_(numbers))).mappings(), -1
        )
        theirs = games.c.number.in_(numbers)
        ladders.count(connection, connection.scalars(select(games.c.ladder_result).where(theirs)).all(), -1)
        connection.execute(delete(files).where(files.c.name.in_(select(games.c.id).where(theirs))))
        connection.execute(delete(games).where(theirs))


def _makes_way(connection: Connection, row: Row[Any], game: Game) -> bool:
    """Merges a game that comes again into its row, or deletes the row and returns True.

    If Redis lost its last moves, it has been played to another end since, which replaces the row.
    """
    stored = rows.unpack_game(row.document, row.expires_at)
    if stored is None or (game.ended_at or 0) > row.ended_at:
        remove(connection, [row.number])
        return True
    if game.ended_at == row.ended_at:
        # Each of these changes only one way, so it doesn't matter which copy is the newer.
        stored.next_game_id = stored.next_game_id or game.next_game_id
        stored.digest = stored.digest or game.digest
        stored.settings.listed &= game.settings.listed
        stored.expires_at = game.expires_at
        _rewrite(connection, [(row, stored)])
    return False


def _rewrite(connection: Connection, changed: list[tuple[Row[Any], Game]]) -> None:
    """Updates games' rows, and never brings an expiry forward."""
    values = [
        {
            "its_number": row.number,
            "revision": row.revision + 1,
            "expires_at": max(filter(None, (row.expires_at, game.expires_at)), default=None),
            "document": rows.pack(game),
        }
        for row, game in changed
    ]
    if values:
        connection.execute(update(games).where(games.c.number == bindparam("its_number")), values)
