"""A lock for a few statements that never wait."""

import threading
from collections.abc import Callable

from gevent.monkey import get_original

# No greenlet can switch while it holds one, so Python's own lock will do. gevent's costs ten times as much.
brief_lock: Callable[[], threading.Lock] = get_original("_thread", "allocate_lock")
