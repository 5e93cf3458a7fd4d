"""A lock for a few statements that never wait."""

import threading
from collections.abc import Callable

from gevent.monkey import get_original

# No greenlet can switch while it holds one, so Python's own lock will do. It saves 0.5 µs on gevent's, a
# dozen times in each request.
native_lock: Callable[[], threading.Lock] = get_original("_thread", "allocate_lock")
