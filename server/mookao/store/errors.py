"""These are the ways in which the store fails. A failed write may have happened, but never by half."""


class StoreError(Exception):
    """A store has failed. The text is the cause, for the operator's log."""


class StoreDown(StoreError):
    """Nobody's move can be stored just now."""


class StoreUnavailable(StoreDown):
    """Redis can't be reached, or isn't serving."""


class StoreFull(StoreDown):
    """Redis has reached its `maxmemory` or filled its disk, and nothing was written."""


class StoreContended(StoreError):
    """Others kept changing the same thing first, and nothing was written."""


class StoreFaulty(StoreError):
    """Redis refused a command: a right is missing, or a key has the wrong type."""


class NewerFormat(StoreFaulty):
    """The data was written by a later release."""


class StoreEvicts(StoreFaulty):
    """Redis is set to delete keys when it is full."""


class Damaged(StoreError):
    """What is stored under one key, of anything but a game, can't be read. Its text is that key."""


class MissingDatabase(StoreFaulty):
    """Redis's ended games are in a database, and this process was given none."""


class HistoryUnavailable(StoreError):
    """The database of ended games can't be used just now. Live games go on."""


class WrongDatabase(HistoryUnavailable):
    """The database refuses us, is too new, or doesn't belong with this Redis. Waiting won't help."""


class DamagedGame(Exception):
    """What is stored of one game can't be read, or can't be added to. Its text is the game's id."""


class PlayerBarred(Exception):
    """The player was being erased, banned or suspended, or its club deleted, so it got no seat or entry."""
