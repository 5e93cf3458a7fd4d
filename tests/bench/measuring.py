"""What the benchmarks share: a durable server, its CPU, and printing figures."""

import io
import statistics
import subprocess
import tarfile
import tempfile
from collections import Counter
from contextlib import contextmanager

from tests.support.sdk import ROOT
from tests.support.server import Server


@contextmanager
def durable_server(*args):
    """`mookao serve` as users get it, but for its rate limits."""
    with tempfile.TemporaryDirectory() as folder, Server(data_dir=folder, args=args) as server:
        yield server
        assert server.faults() == []


def unpack_release(commit, folder):
    packed = subprocess.check_output(["git", "archive", commit, "server", "sdk"], cwd=ROOT)
    tarfile.open(fileobj=io.BytesIO(packed)).extractall(folder)  # noqa: SIM115


def cpu_seconds(*owners):
    """By role, for these processes and all that they started, finished children included."""
    used = Counter()
    for process in (process for owner in owners for process in owner.family()):
        command = " ".join(process.cmdline())
        role = "redis" if "-server" in command else "web" if " web" in command else "worker"
        used[role] += sum(process.cpu_times()[:4])
    return used


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def report(what, values, unit="", digits=0):
    middle, least, most = (f"{v:,.{digits}f}" for v in (statistics.median(values), min(values), max(values)))
    print(f"{what:<66}{middle:>9}{unit:<4}" + (f" ({least} to {most})" if len(values) > 1 else ""))


def report_ratio(what, ours, theirs):
    """Of runs that were made side by side."""
    report(what, [a / b for a, b in zip(ours, theirs, strict=True)], "×", 2)
