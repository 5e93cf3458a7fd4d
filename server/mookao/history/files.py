"""Submissions' files and logs. Here they are only bytes."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import asdict
from sqlalchemy import ColumnElement, Connection, delete, select

from mookao.history.database import SLOW_SECONDS, Database
from mookao.history.engines import insert_into
from mookao.history.schema import files
from mookao.store.files import FileKind, StoredFile

_DELETED_AT_ONCE = 100


class Files:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, some: Sequence[StoredFile], keep: int | None = None) -> None:
        """Stores files, and replaces any that are there. Each author keeps its latest `keep` of a kind."""

        def write(connection: Connection) -> None:
            insert = insert_into(connection, files)
            connection.execute(
                insert.on_conflict_do_update(
                    index_elements=["name", "kind", "player_id"], set_={"content": insert.excluded.content}
                ),
                list({(one.name, one.kind, one.player_id): asdict(one) for one in some}.values()),
            )
            for club_id, player_id, kind in {(f.club_id, f.player_id, f.kind) for f in some} if keep else ():
                own = files.c.club_id == club_id, files.c.player_id == player_id, files.c.kind == kind
                newest = select(files.c.number).where(*own).order_by(files.c.number.desc())
                if last := connection.scalar(newest.offset(keep).limit(1)):
                    connection.execute(delete(files).where(*own, files.c.number <= last))

        if some:
            self._database.write(write, SLOW_SECONDS)

    def read(self, kind: FileKind, names: Sequence[str], player_id: str | None = None) -> dict[str, bytes]:
        query = select(files.c.name, files.c.content).where(files.c.name.in_(names), files.c.kind == kind)
        query = query.where(files.c.player_id == player_id) if player_id else query
        found = self._database.read(lambda connection: connection.execute(query).all(), SLOW_SECONDS)
        return {row.name: row.content for row in found}

    def delete_named(self, name: str) -> None:
        self._delete(files.c.name == name)

    def delete_all(self, club_id: str, player_id: str | None = None, kind: FileKind | None = None) -> None:
        wanted = {"club_id": club_id, "player_id": player_id, "kind": kind}
        self._delete(*(files.c[column] == value for column, value in wanted.items() if value))

    def _delete(self, *which: ColumnElement[bool]) -> None:
        """Deletes in short steps, so that others can write."""
        while self._database.write(partial(_delete_some, which), SLOW_SECONDS) == _DELETED_AT_ONCE:
            pass


def _delete_some(which: Sequence[ColumnElement[bool]], connection: Connection) -> int:
    some = select(files.c.number).where(*which).limit(_DELETED_AT_ONCE)
    return connection.execute(delete(files).where(files.c.number.in_(some))).rowcount
