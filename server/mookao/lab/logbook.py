"""What a league or an exam keeps for a bot's author: its faults, some of their games, and what it printed."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from mookao.bots.house import HouseBot
from mookao.json_values import Json
from mookao_sdk.bots.faults import BotFailed

MAX_OUTPUT_BYTES = 1_000_000
MAX_KINDS = 20
MAX_RECORDS = 20
_RECORDS_OF_A_KIND = 3
# A restart may cost a whole turn's wait, so a bot that needs this many more than it has played games is out.
_SPARE_RESTARTS = 10
RESIGNER = HouseBot("absent", "Holds the seat of a bot that is out.", lambda hand, dice: {"type": "resign"})


@dataclass
class FaultKind:
    first: BotFailed
    game_number: int
    count: int = 0
    records: int = 0


class Logbook:
    def __init__(self) -> None:
        self.faults = self.restarts = self.bytes_printed = 0
        self.kinds: dict[str, FaultKind] = {}
        self.records: dict[int, Json] = {}
        self.output = bytearray()
        self.load_failure: BotFailed | None = None
        self._lock = threading.Lock()

    def printed(self, text: bytes) -> None:
        with self._lock:
            self.bytes_printed += len(text)
            self.output += text[: MAX_OUTPUT_BYTES - len(self.output)]

    def is_out_after(self, games: int) -> bool:
        return self.restarts > games + _SPARE_RESTARTS

    def add_fault(
        self, game_number: int, failure: BotFailed, record: Callable[[], Json] | None = None
    ) -> None:
        self.faults += 1
        self.restarts += failure.has_ended
        if failure.kind not in self.kinds and len(self.kinds) >= MAX_KINDS:
            return
        kind = self.kinds.setdefault(failure.kind, FaultKind(failure, game_number))
        kind.count += 1
        has_room = kind.records < _RECORDS_OF_A_KIND and len(self.records) < MAX_RECORDS
        if record and has_room and game_number not in self.records:
            kind.records += 1
            self.records[game_number] = record()
