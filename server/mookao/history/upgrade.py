"""Bringing a database's tables up to date, and giving it its id."""

from pathlib import Path

from sqlalchemy import Connection, column, func, insert, inspect, select, table

from mookao.history import schema
from mookao.store.errors import WrongDatabase

_ADVISORY_LOCK = 0x6D6F6F6B616F  # "mookao"


def read_version(connection: Connection) -> int:
    """Returns 0 for a database that has none of our tables, and refuses one that a later release made."""
    if not inspect(connection).has_table(schema.VERSION_TABLE):
        return 0
    version = int(
        connection.scalar(select(column("version_num")).select_from(table(schema.VERSION_TABLE))) or 0
    )
    if version > schema.VERSION:
        raise WrongDatabase(
            f"The database has schema {version}, and this release reads up to {schema.VERSION}. "
            "Upgrade mookao."
        )
    return version


def read_id(connection: Connection) -> str | None:
    found: str | None = connection.scalar(select(schema.installation.c.id))
    return found


def upgrade(connection: Connection, new_id: str) -> str:
    """Migrates in one transaction, one process at a time. Returns the database's id, by default `new_id`."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
    if read_version(connection) < schema.VERSION:
        _migrate(connection)
    if (found := read_id(connection)) is None:
        connection.execute(insert(schema.installation).values(id=new_id))
    connection.commit()
    return found or new_id


def _migrate(connection: Connection) -> None:
    # Imported here, since it is slow to load and seldom needed.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
    command.upgrade(config, "head")
