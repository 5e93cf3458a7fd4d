"""History's part of a backup: files, and whole games, from which a restore builds the lists and sums."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection, Row, delete, func, select

from mookao.history import rows, schema
from mookao.history.database import SLOW_SECONDS, Database
from mookao.history.files import Files
from mookao.history.games import GameRows
from mookao.history.schema import files, games, logs
from mookao.store.backup.file_format import BackupError
from mookao.store.files import StoredFile
from mookao.store.games.ended import WholeGame

_AT_ONCE = 100
_BYTES_AT_ONCE = 4_000_000
_CLEARING_SECONDS = 3600
_CONTENT = (schema.stats, schema.ladder_versions, schema.ladder_pairs, files, games)


def all_games(database: Database, damaged: list[str]) -> Iterator[list[WholeGame]]:
    """Yields every game that is there throughout. The ids of any that can't be read go in `damaged`."""
    after = 0
    while True:
        found, pieces = database.read(partial(_read_some, after), SLOW_SECONDS)
        if not found:
            return
        entries: dict[tuple[int, str], list[bytes]] = defaultdict(list)
        for piece in pieces:
            if len(so_far := entries[piece.game, piece.log]) == piece.piece * rows.PIECE:  # no gap before it
                so_far += rows.unpack_entries(piece.entries)
        whole = []
        for row in found:
            if game := rows.unpack_game(row.document, row.expires_at):
                whole.append(WholeGame(game, entries[row.number, "moves"], entries[row.number, "events"]))
            else:
                damaged.append(row.id)
        yield whole
        after = found[-1].number


def _read_some(after: int, connection: Connection) -> tuple[Sequence[Row[Any]], Sequence[Row[Any]]]:
    some = select(games).where(games.c.number > after).order_by(games.c.number).limit(_AT_ONCE)
    found = connection.execute(some).all()
    theirs = logs.c.game.between(after + 1, found[-1].number if found else 0)
    return found, connection.execute(select(logs).where(theirs).order_by(*logs.primary_key)).all()


def all_files(database: Database) -> Iterator[list[StoredFile]]:
    after = 0
    while found := database.read(partial(_read_files, after), SLOW_SECONDS):
        yield [StoredFile(row.name, row.kind, row.player_id, row.club_id, row.content) for row in found]
        after = found[-1].number


def _read_files(after: int, connection: Connection) -> Sequence[Row[Any]]:
    sizes = select(files.c.number, func.length(files.c.content)).where(files.c.number > after)
    last, total = after, 0
    for number, size in connection.execute(sizes.order_by(files.c.number).limit(_AT_ONCE)).all():
        if total < _BYTES_AT_ONCE:
            last, total = number, total + size
    some = select(files).where(files.c.number.between(after + 1, last))
    return connection.execute(some.order_by(files.c.number)).all()


class RestoreTarget:
    """Implements `store.backup.restore.HistoryTarget` with a database."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def refuse_unless_empty(self, redis_knows_it_as: str | None) -> None:
        """A database that belongs with the empty Redis has no games, or only those of a failed restore."""
        if self._database.peek_id() not in (None, redis_knows_it_as):
            raise BackupError(
                f"{self._database.description} belongs with another Redis. Restore into an empty database."
            )

    def begin(self, its_id: str) -> None:
        self._database.claim(its_id)
        self._clear(*_CONTENT)

    def add(self, ended: Sequence[WholeGame]) -> None:
        GameRows(self._database).add(ended)

    def add_files(self, some: Sequence[StoredFile], lack_copies_to_run: bool) -> None:
        if lack_copies_to_run:
            # Imported here, since alembic is slow to load.
            from mookao.history.migrations.versions.v4_copies_to_run import copy_to_run

            copies = ((one, copy_to_run(one.content)) for one in some if one.kind == "submission")
            some = [*some, *(replace(one, kind="copy-to-run", content=copy) for one, copy in copies if copy)]
        Files(self._database).add(some)

    def undo(self) -> None:
        if self._database.peek_id():
            self._clear(*_CONTENT, schema.installation)

    def _clear(self, *tables: Any) -> None:
        def clear(connection: Connection) -> None:
            for table in tables:
                connection.execute(delete(table))

        self._database.write(clear, _CLEARING_SECONDS)
