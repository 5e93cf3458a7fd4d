"""Games, their logs, the lists that they are in, and players' stats."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

_NUMBER = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _game() -> sa.Column[int]:
    owner = sa.ForeignKey("mookao_games.number", ondelete="CASCADE")
    return sa.Column("game", _NUMBER, owner, primary_key=True)


def upgrade() -> None:
    op.create_table("mookao_installation", sa.Column("id", sa.String, primary_key=True))
    op.create_table(
        "mookao_games",
        sa.Column("number", _NUMBER, primary_key=True),
        sa.Column("id", sa.String, nullable=False, unique=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("tournament_id", sa.String),
        sa.Column("ended_at", sa.BigInteger, nullable=False),
        sa.Column("expires_at", sa.BigInteger, index=True),
        sa.Column("document", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "mookao_logs",
        _game(),
        sa.Column("log", sa.String, primary_key=True),
        sa.Column("piece", sa.Integer, primary_key=True),
        sa.Column("entries", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "mookao_lists",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("ended_at", sa.BigInteger, primary_key=True),
        _game(),
        sa.Column("ruleset", sa.String, nullable=False),
        sa.Column("is_seated", sa.Boolean, nullable=False),
        sa.Column("won", sa.Boolean),
        sa.Column("score", sa.Integer),
        sa.Column("timeouts", sa.Integer, nullable=False),
        sa.Index("ix_mookao_lists_game", "game"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "mookao_stats",
        sa.Column("player_id", sa.String, primary_key=True),
        sa.Column("ruleset", sa.String, primary_key=True),
        sa.Column("games", sa.BigInteger, nullable=False),
        sa.Column("wins", sa.BigInteger, nullable=False),
        sa.Column("score", sa.BigInteger, nullable=False),
        sa.Column("timeouts", sa.BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
