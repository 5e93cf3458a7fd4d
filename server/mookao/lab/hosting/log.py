"""What a bot printed and did wrong, for its author."""

import threading

from mookao_sdk.bots.faults import BotFailed

_START_BYTES, _END_BYTES = 8000, 24_000


class BotLog:
    """A long log keeps only its start and its end."""

    def __init__(self) -> None:
        self._start, self._end, self._size = b"", b"", 0
        self._heading = b""
        self._lock = threading.Lock()

    def begin(self, heading: str) -> None:
        """It is written only if something follows it."""
        self._heading = f"[{heading}]\n".encode()

    def printed(self, text: bytes) -> None:
        with self._lock:
            if self._heading:
                text, self._heading = self._new_line() + self._heading + text, b""
            room = _START_BYTES - len(self._start)
            self._start, self._end = self._start + text[:room], (self._end + text[room:])[-_END_BYTES:]
            self._size += len(text)

    def say(self, text: str) -> None:
        self.printed((b"" if self._heading else self._new_line()) + f"{text}\n".encode(errors="replace"))

    def fault(self, failure: BotFailed) -> None:
        # Of a program that has crashed, the trace is only the last that it printed.
        is_there = failure.has_ended and self.text.rstrip().endswith(
            failure.trace.rstrip().rpartition("\n")[2]
        )
        self.say(f"The bot {failure.what}\n{'' if is_there else failure.trace}".rstrip())

    @property
    def text(self) -> str:
        with self._lock:
            cut = self._size - len(self._start) - len(self._end)
            gap = f"\n[{cut:,} bytes left out]\n".encode() if cut else b""
            return (self._start + gap + self._end).decode(errors="replace")

    def _new_line(self) -> bytes:
        return b"" if (self._end or self._start)[-1:] in (b"", b"\n") else b"\n"
