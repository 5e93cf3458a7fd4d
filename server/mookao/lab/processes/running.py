"""Runs many people's bots at once: in the sandbox, with limits on what they use, and on a fair clock."""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mookao.config import DEFAULT_DATA_DIR
from mookao.lab.processes.interpreter import Interpreter
from mookao.lab.processes.reaper import Run
from mookao.lab.processes.runtimes import shares
from mookao.lab.processes.sandbox import Sandbox
from mookao.lab.processes.timed_bot import Clock, TimedBot
from mookao.lab.processes.usage import is_memory_low, limiting_usage
from mookao.open_files import allow_open_files
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots.launch import Launch
from mookao_sdk.bots.pool import Pool
from mookao_sdk.bots.process import Log

_OPEN_FILES = 10_240  # each bot takes five


@dataclass(frozen=True)
class Limits:
    """What a command's flags allow each of its bots."""

    python: Interpreter
    load_seconds: float
    memory_mb: int
    is_sandboxed: bool
    shared: Sequence[Path] = ()  # with the sandbox
    hidden: Sequence[Path] = ()


@dataclass(frozen=True)
class Running:
    pool: Pool
    run: Run
    limits: Limits
    sandbox: Sandbox | None

    def confine(self, launch: Launch) -> Launch:
        """Returns the same bot as it is to be run here. Raises InvalidInput."""
        launch = self.limits.python.running(launch)
        return self.sandbox.enclose(launch) if self.sandbox else launch

    def process(self, confined: Launch, log: Log, clock: Clock, seed: int | None = None) -> TimedBot:
        """The process starts when it is first asked."""
        seed, seconds = secrets.randbits(32) if seed is None else seed, self.limits.load_seconds
        return TimedBot(confined, self.pool, clock, log=log, load_seconds=seconds, seed=seed)


@contextmanager
def running_bots(run: Run, limits: Limits, most_spares: int = 0) -> Iterator[Running]:
    """Raises NoSandbox. When it is left, every process has ended."""
    allow_open_files(_OPEN_FILES)
    sandbox = None
    if limits.is_sandboxed:
        hidden = [*limits.hidden, _data_folder(limits.shared)]
        sandbox = Sandbox(run, limits.python, limits.memory_mb, limits.shared, hidden)
    # Our own settings may hold a token.
    own = {name: value for name, value in run.environment.items() if not name.startswith("MOOKAO_")}
    environment = sandbox.environment if sandbox else shares(limits.memory_mb) | own | run.mark
    pool = Pool(environment, most_spares, is_memory_low)
    with pool, limiting_usage(pool, limits.memory_mb):
        yield Running(pool, run, limits, sandbox)


def _data_folder(shared: Sequence[Path]) -> Path:
    """A server on this machine keeps every hand and submission there."""
    folder = Path(os.environ.get("MOOKAO_DATA_DIR") or DEFAULT_DATA_DIR).resolve()
    if any(path.resolve().is_relative_to(folder) for path in shared):
        raise InvalidInput(f"Bots can't share the data folder {folder}, which holds every hand.")
    return folder
