"""The name under which this program was started, for hints that can be pasted."""

import os


def program(default: str = "mookao") -> str:
    """`./run` passes on how it was called, in MOOKAO_COMMAND."""
    return os.environ.get("MOOKAO_COMMAND", default)
