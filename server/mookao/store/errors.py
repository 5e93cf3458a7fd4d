"""How the store fails. A write that ends in `StoreAway` may or may not have happened, but never by half."""


class StoreAway(Exception):
    """Redis can't be reached, or isn't serving just now."""


class StoreFull(StoreAway):
    """Redis has reached its `maxmemory`, and nothing was written."""


class NewerFormat(StoreAway):
    """The data was written by a later release."""
