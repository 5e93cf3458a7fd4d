"""All that runs many people's bots at once: the reaper, the sandbox, the watchdog and the limits on usage."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from mookao.lab.processes.interpreter import Interpreter
from mookao.lab.processes.reaper import reaping
from mookao.lab.processes.sandbox import Sandbox
from mookao.lab.processes.usage import limiting_usage
from mookao.lab.processes.watchdog import Watchdog
from mookao.open_files import allow_open_files

_OPEN_FILES = 10_240  # each bot takes five


class Running(NamedTuple):
    watchdog: Watchdog
    sandbox: Sandbox | None
    folder: Path  # temporary


@contextmanager
def running_bots(
    python: Interpreter,
    memory_mb: int,
    is_sandboxed: bool,
    shared: Sequence[Path],
    hidden: Sequence[Path] = (),
) -> Iterator[Running]:
    """Raises NoSandbox. When it is left, every process has ended."""
    allow_open_files(_OPEN_FILES)
    with reaping() as run:
        sandbox = Sandbox(run, python, memory_mb, shared, hidden) if is_sandboxed else None
        # Our own settings may hold a token.
        own = {name: value for name, value in run.environment.items() if not name.startswith("MOOKAO_")}
        watchdog = Watchdog(sandbox.environment if sandbox else own | run.mark)
        with watchdog, limiting_usage(watchdog, memory_mb):
            yield Running(watchdog, sandbox, run.folder)
