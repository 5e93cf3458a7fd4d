"""Reads the names from a sign-up sheet, as people really save it."""

from mookao.competition.rosters.reader import read_roster
from mookao.competition.rosters.sheet import MAX_BYTES, MAX_ROWS, RosterError

__all__ = ["MAX_BYTES", "MAX_ROWS", "RosterError", "read_roster"]
