"""Reads the people from a sign-up sheet, as it is really saved."""

from mookao.uploads.rosters.ids import MAX_ID_LENGTH, clean_external_id
from mookao.uploads.rosters.reader import read_roster
from mookao.uploads.rosters.roster import LeftOut, LeftOutReason, Person, Roster
from mookao.uploads.rosters.sheet import MAX_BYTES, MAX_ROWS, RosterError

__all__ = [
    "MAX_BYTES",
    "MAX_ID_LENGTH",
    "MAX_ROWS",
    "LeftOut",
    "LeftOutReason",
    "Person",
    "Roster",
    "RosterError",
    "clean_external_id",
    "read_roster",
]
