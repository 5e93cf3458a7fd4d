"""How starting fails."""


class CannotStart(Exception):
    """Its message is for the operator."""
