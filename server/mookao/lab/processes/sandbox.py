"""bubblewrap round a bot's process. docs/league.md says what that protects, and what it doesn't."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from mookao.lab.processes.copying import copy_files
from mookao.lab.processes.interpreter import Interpreter
from mookao.lab.processes.mounts import Mounts
from mookao.lab.processes.reaper import Run
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots.launch import Launch, python_bot

FOLDER_IN_SANDBOX = "/bot"
MAX_PROCESSES = 128  # threads count too
SCRATCH_MEGABYTES = 64  # in /tmp, and as many in /dev/shm
_NOBODY = "65534"
_SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin"]
# Each would start a thread for every core, and a league keeps all cores busy already.
_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class NoSandbox(InvalidInput):
    def __init__(self, why: str) -> None:
        super().__init__(
            f"There is no sandbox here. {why} If you trust every one of these bots, add --no-sandbox."
        )


@dataclass(frozen=True)
class Enclosed(Launch):
    """A bot in the sandbox. Its `folder` is the real place of what it sees as /bot."""

    def bots_pid(self, started_pid: int) -> int:
        with suppress(psutil.Error):
            process = psutil.Process(started_pid)
            while process.name() == "bwrap" and (children := process.children()):
                process = min(children, key=psutil.Process.create_time)
            return process.pid
        raise ProcessLookupError

    def exit_code(self, code: int) -> int:
        return 128 - code if 128 < code < 160 else code  # bubblewrap reports a signal as a shell does

    def source_line(self, path: str, number: int) -> str:
        # The bot chose this path, so it must lead to nothing that the bot couldn't read itself.
        if self.folder is None or not path.startswith(f"{FOLDER_IN_SANDBOX}/") or "\0" in path:
            return ""
        path = os.path.realpath(self.folder / path.removeprefix(f"{FOLDER_IN_SANDBOX}/"))
        return super().source_line(path, number) if Path(path).is_relative_to(self.folder.resolve()) else ""


class Sandbox:
    """Raises NoSandbox unless a Python bot can start in it."""

    def __init__(
        self, run: Run, python: Interpreter, memory_mb: int, shared: Sequence[Path], hidden: Sequence[Path]
    ) -> None:
        if sys.platform != "linux":
            raise NoSandbox("It needs Linux.")
        self._copies, self._python, self._memory_mb = run.folder, python, memory_mb
        self._mounts = Mounts(
            python, shared, [*hidden, run.folder, Path(os.path.expanduser("~")), Path.cwd()]
        )
        self._bwrap = _tool("bwrap", "bubblewrap")
        paths = [os.path.dirname(python.program), *os.get_exec_path(), *_SYSTEM_PATH]
        # bubblewrap gets no more than this either, since a bot can read its environment in /proc.
        self.environment = {
            **run.mark,
            **dict.fromkeys(_THREAD_SETTINGS, "1"),
            "PATH": ":".join(dict.fromkeys(path for path in paths if self._mounts.is_seen(Path(path)))),
            "PYTHONPATH": ":".join(map(str, python.import_path)),
            "HOME": "/tmp",
            "USER": "bot",
            "LANG": "C.UTF-8",
        }
        self._is_nested = os.getuid() == 0
        problem = self._problem()
        if problem and self._is_nested:  # root in a container may not mount
            self._is_nested = False
            problem = self._problem()
        if problem:
            raise NoSandbox(f"{problem} It needs bubblewrap 0.8 or later, and user namespaces.")

    def enclose(self, launch: Launch) -> Launch:
        """Returns the same bot, with a copy of its own files. Raises InvalidInput."""
        copy = Path(tempfile.mkdtemp(dir=self._copies))
        copy.chmod(0o755)
        names = {file: Path(file).name for file in launch.files if not self._is_in_place(file)}
        copy_files({"": launch.folder} if launch.folder else {n: Path(f) for f, n in names.items()}, copy)
        words = [names.get(word, word) for word in launch.words]
        if launch.words[0] in names:
            words[0] = f"./{words[0]}"
        return Enclosed(tuple(self._command(words, copy)), copy, is_python=launch.is_python)

    def _is_in_place(self, file: str) -> bool:
        return os.path.isabs(file) and self._mounts.is_seen(Path(file))

    def _command(self, words: Sequence[str], copy: Path) -> list[str]:
        scratch = ("--size", str(SCRATCH_MEGABYTES << 20), "--perms", "1777", "--tmpfs")
        limits = (f"--data={self._memory_mb << 20}", f"--fsize={SCRATCH_MEGABYTES << 20}", "--core=0")
        own = FOLDER_IN_SANDBOX if self._is_nested else str(copy)
        inner = [
            *(self._bwrap, "--unshare-all", "--unshare-user", "--new-session", "--die-with-parent"),
            *("--disable-userns", "--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"),
            *(*scratch, "/dev/shm", *scratch, "/tmp", *self._mounts.words()),
            *("--ro-bind", own, FOLDER_IN_SANDBOX, "--chdir", FOLDER_IN_SANDBOX),
            *("--remount-ro", "/dev", "--remount-ro", "/"),
            *("prlimit", f"--nproc={MAX_PROCESSES}", *limits, "--", *words),
        ]
        # If memory runs out all the same, Linux ends a bot, not the referee.
        return [_tool("choom", "util-linux"), "-n", "1000", "--", *self._as_nobody(copy), *inner]

    def _as_nobody(self, copy: Path) -> list[str]:
        """No limit on processes binds root. The outer bubblewrap lets nobody reach what only root could."""
        if os.getuid() != 0:
            return []
        drop = [_tool("setpriv", "util-linux"), f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups"]
        if not self._is_nested:
            self._copies.chmod(0o711)
            return drop
        return [
            *(self._bwrap, "--die-with-parent", "--bind", "/proc", "/proc", "--dev", "/dev", "--dir", "/tmp"),
            *(*self._mounts.words(), "--ro-bind", str(copy), FOLDER_IN_SANDBOX, *drop),
        ]

    def _problem(self) -> str:
        # With no input, the shim exits before it looks for its bot.
        words = self.enclose(Launch(self._python.running(python_bot("", False)).words)).words
        trial = subprocess.run(
            words, env=self.environment, input="", capture_output=True, text=True, errors="replace"
        )
        said = trial.stderr.strip().splitlines()[-1:] or [f"exit code {trial.returncode}"]
        return f"A trial of it failed: {said[0].rstrip('.')}." if trial.returncode else ""


def _tool(name: str, package: str) -> str:
    if found := shutil.which(name):
        return found
    raise NoSandbox(f"It needs {name}, from the package {package}, which is not installed.")
