"""Why something is no bot."""


class NoSuchBot(Exception):
    """What was named or sent is no bot. The text says what to change."""
