"""On a server's PYTHONPATH, this puts its clock an hour ahead for as long as a certain file is there."""

import os
import time

from mookao import clock

_AHEAD_WHILE = os.environ["CLOCK_AHEAD_WHILE"]
clock.now_ms = lambda: time.time_ns() // 1_000_000 + 3_600_000 * os.path.exists(_AHEAD_WHILE)
