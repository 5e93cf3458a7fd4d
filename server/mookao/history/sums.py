"""Tables of sums change in the transaction that adds or removes a game, so they equal a recount."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, Table, bindparam, delete

from mookao.history.engines import insert_into

Changes = Mapping[tuple[Any, ...], Counter[str]]  # by primary key, and then by column


def add_up(connection: Connection, table: Table, changes: Changes, sign: int) -> None:
    """Adds changes to a table of sums. With -1 it takes them out, and deletes a row with no games left."""
    if not changes:
        return
    keys = table.primary_key.columns.keys()
    sums = [column.name for column in table.c if not column.primary_key]
    insert = insert_into(connection, table)
    added = {name: table.c[name] + insert.excluded[name] for name in sums}
    rows = [dict(zip(keys, key, strict=True)) for key in changes]
    connection.execute(
        insert.on_conflict_do_update(index_elements=keys, set_=added),
        [
            row | {name: sign * change[name] for name in sums}
            for row, change in zip(rows, changes.values(), strict=True)
        ],
    )
    if sign < 0:
        its_own = (table.c[name] == bindparam(name) for name in keys)
        connection.execute(delete(table).where(*its_own, table.c.games == 0), rows)
