"""The worker's process, and the thinker: its helper process for slow house bots."""

import math
import os
import signal
import time

import click

from mookao.cli.children import Process, spawn_python, stop_all, stop_with_parent
from mookao.config import Config, read_config
from mookao.logs import set_up_logging
from mookao.service import clocks, tournaments, webhooks
from mookao.service.backend import Backend
from mookao.service.worker import Duty, flush_metrics, start_duties
from mookao.store import doorbell, due
from mookao.store.errors import NewerFormat, StoreAway

_STOP_SECONDS = 3


def run_worker(config: Config) -> None:
    thinker = _Thinker()
    try:
        duties = [Duty(due.QUICK, clocks.run_clocks), Duty(due.SLOW, thinker.start_if_needed)]
        _work(config, [*duties, *tournaments.DUTIES, *webhooks.DUTIES])
    finally:
        stop_all([thinker.process] if thinker.process else [], _STOP_SECONDS)


class _Thinker:
    """Started only once a slow bot has a move to make, which on many servers is never."""

    process: Process | None = None

    def start_if_needed(self, backend: Backend) -> float:
        is_running = self.process is not None and self.process.poll() is None
        if not is_running and due.next_due(backend.db, due.SLOW):
            self.process = spawn_python(__name__, [], backend.config.redis_url)
        return math.inf


def _work(config: Config, duties: list[Duty]) -> None:
    set_up_logging()
    # Blocked before any thread starts, so that `sigwait` is the only one to get them.
    stop_signals = {signal.SIGTERM, signal.SIGHUP}
    if signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, stop_signals | {signal.SIGINT}):
        stop_signals.add(signal.SIGINT)
    stop_with_parent(signal.SIGTERM)
    backend = Backend(config, doorbell.WORKERS)
    try:
        backend.db.client()
    except NewerFormat as error:
        raise click.ClickException(str(error)) from None
    except StoreAway:
        pass  # each duty keeps trying
    threads = start_duties(backend, [*duties, Duty("metrics", flush_metrics)])
    signal.sigwait(stop_signals)
    backend.bell.close()
    give_up_at = time.monotonic() + _STOP_SECONDS
    for thread in threads:
        thread.join(max(0.0, give_up_at - time.monotonic()))


if __name__ == "__main__":
    os.nice(10)  # requests and clocks come first
    _work(read_config(), [Duty(due.SLOW, clocks.run_slow_bots)])
