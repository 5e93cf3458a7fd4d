"""Runs the worker's process, and its helper process for slow house bots."""

import math
import os
import signal
import time

from mookao.config import Config, read_config
from mookao.logs import set_up_logging
from mookao.runtime.children import Process, spawn_python, stop_all, stop_with_parent
from mookao.runtime.errors import CannotStart
from mookao.service import announcing, server_clock, uptime
from mookao.service.backend import Backend
from mookao.service.clubs import deleting
from mookao.service.games import clocks
from mookao.service.history import moving, upkeep, watching
from mookao.service.ladders import driver as ladders
from mookao.service.pools import seasons
from mookao.service.submissions import deleted_files
from mookao.service.tournaments import driver, results
from mookao.service.webhooks import dispatcher, queueing
from mookao.service.worker import Job, flush_metrics, start_jobs
from mookao.store.errors import StoreFaulty, WrongDatabase
from mookao.store.keys import Audience, Schedule, Stream
from mookao.store.redis import schedules

_STOP_SECONDS = 3


def run_worker(config: Config) -> None:
    slow_bots = _SlowBotProcess()
    jobs = [
        Job(Schedule.GAMES, clocks.Clocks().run),
        Job(Schedule.SLOW_BOTS, slow_bots.start_if_needed),
        Job(Stream.RESULTS, results.take_results),
        Job(Schedule.TOURNAMENT_GAMES, driver.run_quick_steps),
        Job(Schedule.TOURNAMENT_JOBS, driver.SlowSteps().run),
        Job(Schedule.LADDERS, ladders.seat_ladders),
        Job(Schedule.LADDER_JOBS, ladders.run_slow_jobs),
        Job(Schedule.POOLS, seasons.run_due),
        Job(Stream.NOTICES, queueing.read_notices),
        Job(Stream.CHANGES, announcing.announce_changes),
        Job(Schedule.HISTORY, moving.move_ended_games),
        Job(Schedule.DELETED_CLUBS, deleting.finish_deletions),
        Job(Schedule.DELETED_FILES, deleted_files.delete_files),
        Job("upkeep", upkeep.Upkeep().run),
        Job("clock", server_clock.notice_if_put_back),
        Job("heartbeat", uptime.report_worker),
        Job("listeners", queueing.follow_partitions),
        Job("deliveries", dispatcher.deliver),
    ]
    try:
        _work(config, jobs)
    finally:
        stop_all([slow_bots.process] if slow_bots.process else [], _STOP_SECONDS)


class _SlowBotProcess:
    """This process starts only once a slow bot has a move to make, which on many servers is never."""

    process: Process | None = None

    def start_if_needed(self, backend: Backend) -> float:
        is_running = self.process is not None and self.process.poll() is None
        if not is_running and schedules.next_due(backend.db, Schedule.SLOW_BOTS):
            self.process = spawn_python(__name__, [], backend.config)
        return math.inf


def _work(config: Config, jobs: list[Job]) -> None:
    set_up_logging()
    # Blocked before any thread starts, so that `sigwait` is the only one to get them.
    stop_signals = {signal.SIGTERM, signal.SIGHUP}
    if signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, stop_signals | {signal.SIGINT}):
        stop_signals.add(signal.SIGINT)
    stop_with_parent(signal.SIGTERM)
    try:
        backend = Backend(config, Audience.WORKERS)
        watching.check_at_start(backend)
    except (StoreFaulty, WrongDatabase) as error:
        raise CannotStart(str(error)) from None
    watching.start_watching(backend)
    threads = start_jobs(backend, [*jobs, Job("metrics", flush_metrics)])
    signal.sigwait(stop_signals)
    backend.subscriber.close()
    give_up_at = time.monotonic() + _STOP_SECONDS
    for thread in threads:
        thread.join(max(0.0, give_up_at - time.monotonic()))
    if backend.history:
        backend.history.database.close()


if __name__ == "__main__":
    os.nice(10)  # requests and clocks come first
    _work(read_config(), [Job(Schedule.SLOW_BOTS, clocks.SlowBots().run)])
