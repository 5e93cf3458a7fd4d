"""Alembic runs this file to migrate, inside the transaction that `history.upgrade` has begun."""

from alembic import context

from mookao.history.schema import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
