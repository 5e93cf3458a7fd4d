"""On a server's PYTHONPATH, this puts its clock ahead for as long as a certain file is there.

The file holds the milliseconds, and an empty one means an hour. Under a running server, replace it whole.
"""

import os
import time
from pathlib import Path

from mookao import clock

_AHEAD_WHILE = Path(os.environ["CLOCK_AHEAD_WHILE"])


def _ahead_ms():
    try:
        return int(_AHEAD_WHILE.read_bytes() or 3_600_000)
    except FileNotFoundError:
        return 0


clock.now_ms = lambda: time.time_ns() // 1_000_000 + _ahead_ms()
