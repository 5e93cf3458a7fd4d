"""The tables as they are now. A change here needs a migration, and a test compares the two."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
)

VERSION = 4  # the last migration's
VERSION_TABLE = "mookao_schema"

metadata = MetaData()

# One row, whose id is in Redis too. Every write locks it first, so writers take turns.
installation = Table("mookao_installation", metadata, Column("id", String, primary_key=True))

games = Table(
    "mookao_games",
    metadata,
    Column("number", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("id", String, nullable=False, unique=True),
    Column("revision", Integer, nullable=False),
    Column("tournament_id", String),
    Column("ended_at", BigInteger, nullable=False),
    Column("expires_at", BigInteger, index=True),  # counts instead of the document's own
    Column("document", LargeBinary, nullable=False),  # the Game as Redis had it, compressed
    Column("ladder_result", LargeBinary),  # what it added to its ladder's sums
)

# A game's moves and events, in pieces, so that part of a long game can be read without the rest.
logs = Table(
    "mookao_logs",
    metadata,
    Column("game", ForeignKey(games.c.number, ondelete="CASCADE"), primary_key=True),
    Column("log", String, primary_key=True),
    Column("piece", Integer, primary_key=True),
    Column("entries", LargeBinary, nullable=False),
)

# A row for each list that a game is in: see `rows.entries_of`.
lists = Table(
    "mookao_lists",
    metadata,
    Column("name", String, primary_key=True),
    Column("ended_at", BigInteger, primary_key=True),
    Column("game", ForeignKey(games.c.number, ondelete="CASCADE"), primary_key=True),
    Column("ruleset", String, nullable=False),
    Column("is_seated", Boolean, nullable=False),
    Column("won", Boolean),  # null with no seat, or no result
    Column("score", Integer),  # null unless it counts in a player's stats
    Column("timeouts", Integer, nullable=False),
    Index("ix_mookao_lists_game", "game"),
    sqlite_with_rowid=False,
)

stats = Table(
    "mookao_stats",
    metadata,
    Column("player_id", String, primary_key=True),
    Column("ruleset", String, primary_key=True),
    Column("games", BigInteger, nullable=False),
    Column("wins", BigInteger, nullable=False),
    Column("score", BigInteger, nullable=False),
    Column("timeouts", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

ladder_versions = Table(
    "mookao_ladder_versions",
    metadata,
    Column("ladder_id", String, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("games", BigInteger, nullable=False),
    Column("score", BigInteger, nullable=False),
    Column("faults", BigInteger, nullable=False),
    Column("timeouts", BigInteger, nullable=False),
    Column("resignations", BigInteger, nullable=False, server_default="0"),
    sqlite_with_rowid=False,
)

# Each pair has two rows, one from each side.
ladder_pairs = Table(
    "mookao_ladder_pairs",
    metadata,
    Column("ladder_id", String, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("opponent", Integer, primary_key=True),
    Column("games", BigInteger, nullable=False),
    Column("points", BigInteger, nullable=False),  # 2 for coming ahead, 1 for a tie
    sqlite_with_rowid=False,
)

# Submissions, the logs of their checks, and their logs of games.
files = Table(
    "mookao_files",
    metadata,
    Column("number", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("name", String, nullable=False),
    Column("kind", String, nullable=False),
    Column("player_id", String, nullable=False),
    Column("club_id", String, nullable=False),
    Column("content", LargeBinary, nullable=False),
    Index("ix_mookao_files_name", "name", "kind", "player_id", unique=True),
    Index("ix_mookao_files_author", "club_id", "player_id", "kind", "number"),
)
