"""Counts the requests that are open in this process, so that they can be limited."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager


class OpenRequests:
    def __init__(self) -> None:
        self.total = 0
        self.by_caller: Counter[str] = Counter()

    @contextmanager
    def counting(self, who: str) -> Iterator[None]:
        self.total += 1
        self.by_caller[who] += 1
        try:
            yield
        finally:
            self.total -= 1
            self.by_caller[who] -= 1
            if not self.by_caller[who]:
                del self.by_caller[who]
