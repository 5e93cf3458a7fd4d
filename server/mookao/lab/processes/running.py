"""Runs many people's bots at once: in the sandbox, with limits on what they use, and on a fair clock."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mookao.json_values import encode_json
from mookao.lab.processes.interpreter import Interpreter
from mookao.lab.processes.reaper import Run
from mookao.lab.processes.sandbox import Sandbox
from mookao.lab.processes.usage import is_memory_low, limiting_usage
from mookao.open_files import allow_open_files
from mookao_sdk.bots.bot_process import BotProcess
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
    folder: Path  # temporary
    limits: Limits
    sandbox: Sandbox | None

    def confine(self, launch: Launch) -> Launch:
        """Returns the same bot as it is to be run here. Raises InvalidInput."""
        launch = self.limits.python.running(launch)
        return self.sandbox.enclose(launch) if self.sandbox else launch

    def process(
        self, confined: Launch, log: Log, turn_seconds: float = 0, seed: int | None = None
    ) -> BotProcess:
        """The process starts when it is first asked."""
        seed, seconds = secrets.randbits(32) if seed is None else seed, self.limits.load_seconds
        return BotProcess(
            confined, self.pool, turn_seconds, log=log, load_seconds=seconds, seed=seed, encode=encode_json
        )


@contextmanager
def running_bots(run: Run, limits: Limits, most_spares: int = 0) -> Iterator[Running]:
    """Raises NoSandbox. When it is left, every process has ended."""
    allow_open_files(_OPEN_FILES)
    sandbox = None
    if limits.is_sandboxed:
        sandbox = Sandbox(run, limits.python, limits.memory_mb, limits.shared, limits.hidden)
    # Our own settings may hold a token.
    own = {name: value for name, value in run.environment.items() if not name.startswith("MOOKAO_")}
    pool = Pool(sandbox.environment if sandbox else own | run.mark, most_spares, is_memory_low)
    with pool, limiting_usage(pool, limits.memory_mb):
        yield Running(pool, run.folder, limits, sandbox)
