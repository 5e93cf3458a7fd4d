"""A worker process of the lab: a module that reads pickles from its input, and writes them to its output."""

import os
import pickle
import subprocess
import sys
from typing import Any

from mookao.lab.processes.reaper import Run
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots.groups import how_it_ended, own_group
from mookao_sdk.interrupts import interruptibly


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_worker(module: str, run: Run) -> subprocess.Popen[bytes]:
    command, pipe = [sys.executable, "-P", "-m", module], subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=run.environment, **own_group())


def next_message(process: subprocess.Popen[bytes]) -> Any:
    """If the worker has ended, it returns an InvalidInput that says so."""
    assert process.stdout is not None
    try:
        return interruptibly(pickle.Unpickler(process.stdout).load)
    except (EOFError, pickle.UnpicklingError):
        return InvalidInput(f"A worker ended its process ({how_it_ended(process.wait())}).")
