"""A server whose clock a test moves forward."""

from contextlib import suppress
from pathlib import Path

import psutil

from mookao.clock import now_ms
from mookao.rules.times import write_time
from mookao.service.backend import Backend
from mookao.store import heartbeat
from tests.support.processes import eventually
from tests.support.server import Server

MINUTE = 60_000
HOUR = 60 * MINUTE
WEEK = 7 * 24 * HOUR


class ShiftedServer(Server):
    def __init__(self, folder, *args, **settings):
        self._file, self._ahead = folder / "ahead", 0
        self._file.write_text("0")
        shifting = Path(__file__).parents[1] / "faults" / "shifted_clock"
        super().__init__(*args, PYTHONPATH=str(shifting), CLOCK_AHEAD_WHILE=str(self._file), **settings)

    def now(self):
        return now_ms() + self._ahead

    def in_ms(self, ms):
        return write_time(self.now() + ms)

    def be_away_until(self, moment):
        """Moves the clock, which leaves a gap in the heartbeats, as an outage does."""
        self._ahead = max(self._ahead, moment - now_ms())
        (fresh := self._file.with_suffix(".new")).write_text(str(self._ahead))
        fresh.replace(self._file)

    def run_until(self, moment):
        """Moves the clock and the last heartbeat together, as if the server had been up all the time."""
        db, stopped = Backend(self.config).db, []
        try:
            for process in self.family():
                with suppress(psutil.NoSuchProcess):
                    if not process.name().startswith(("redis", "valkey")):
                        process.suspend()
                        stopped.append(process)
            eventually(lambda: all(one.status() in ("stopped", "zombie") for one in stopped), eager=True)
            self.be_away_until(moment)
            db.call("HSET", db.keys.meta, "web_seen_at", max(self.now(), heartbeat.read(db).seen_at))
        finally:
            for process in stopped:
                process.resume()
