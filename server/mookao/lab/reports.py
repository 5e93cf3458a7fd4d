"""What a worker process tells the arena: in lines on a pipe, and in shared memory that outlives it."""

import mmap
import struct
import time

import msgspec
from msgspec import Struct

from mookao.rules.game import Game

STATUS_BYTES = 32_768  # a game of 32 seats, or with 80 effects of its own, takes under 5,000
_CLOCK = struct.Struct("d")
_LENGTH = struct.Struct("I")
_BODY = _CLOCK.size + _LENGTH.size


class Played(Struct, array_like=True, tag=1):
    """One deal."""

    places: list[list[int]]  # by game, then by bot
    moves: int


class BotCall(Struct, array_like=True):
    """Whose code is running. A bot that is being loaded has no game yet."""

    bot: int
    game_number: int = 0
    seat: int = 0
    game: Game | None = None


class Failed(Struct, array_like=True, tag=2):
    call: BotCall
    what: str
    trace: str = ""


class Refused(Struct, array_like=True, tag=3):
    """Something other than a bot's code is wrong: a name, say, or the disk."""

    why: str


Report = Played | Failed | Refused


class SharedStatus:
    """Shared memory in which a worker notes each call to a bot first, since the call may never return."""

    def __init__(self, descriptor: int) -> None:
        self._memory = mmap.mmap(descriptor, STATUS_BYTES)

    def write(self, call: BotCall) -> None:
        body = msgspec.msgpack.encode(call)
        self._memory[_CLOCK.size : _BODY + len(body)] = _LENGTH.pack(len(body)) + body
        self._memory[: _CLOCK.size] = _CLOCK.pack(time.monotonic())

    def stop(self) -> None:
        self._memory[: _CLOCK.size] = _CLOCK.pack(0)

    @property
    def running_since(self) -> float:
        """0 unless a bot's code is running."""
        since: float = _CLOCK.unpack_from(self._memory)[0]
        return since

    def read(self) -> BotCall | None:
        (length,) = _LENGTH.unpack_from(self._memory, _CLOCK.size)
        try:
            return msgspec.msgpack.decode(self._memory[_BODY : _BODY + length], type=BotCall)
        except msgspec.DecodeError:  # blank, or being written
            return None

    def close(self) -> None:
        self._memory.close()
