"""Ladders' sums, and submissions' files and logs."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def _sums(table: str, keys: tuple[str, ...], sums: tuple[str, ...]) -> None:
    op.create_table(
        table,
        sa.Column("ladder_id", sa.String, primary_key=True),
        *(sa.Column(name, sa.Integer, primary_key=True) for name in keys),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in sums),
        sqlite_with_rowid=False,
    )


def upgrade() -> None:
    op.add_column("mookao_games", sa.Column("ladder_result", sa.LargeBinary))
    _sums("mookao_ladder_versions", ("version",), ("games", "score", "faults", "timeouts"))
    _sums("mookao_ladder_pairs", ("version", "opponent"), ("games", "points"))
    op.create_table(
        "mookao_files",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        *(sa.Column(name, sa.String, nullable=False) for name in ("name", "kind", "player_id", "club_id")),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Index("ix_mookao_files_name", "name", "kind", "player_id", unique=True),
        sa.Index("ix_mookao_files_author", "club_id", "player_id", "kind", "number"),
    )
