"""bubblewrap round a bot's process. docs/league.md says what that protects, and what it doesn't."""

import os
import re
import shutil
import stat
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from mookao.lab.processes.copying import copy_files
from mookao.lab.processes.interpreter import Interpreter
from mookao.lab.processes.mounts import Mounts
from mookao.lab.processes.reaper import Run
from mookao.lab.processes.runtimes import BUILD_SETTINGS, Runtime, runtimes_elsewhere, shares
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots.launch import Launch, python_bot

FOLDER_IN_SANDBOX = "/bot"
MAX_PROCESSES = 128  # threads count too
SCRATCH_FOLDERS = ("/dev/shm", "/tmp")  # in memory, so their files count towards a bot's limit
_LEAST_SCRATCH_MB = 64
_NOBODY = "65534"
# It names that user, without which NuGet waits for ever, and Java has no home.
_PASSWD = str(Path(__file__).with_name("passwd.txt"))
_SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin"]
_APPARMOR_REFUSAL = re.compile("Failed RTM_NEWADDR|setting up uid map: Permission denied")
_APPARMOR_ADVICE = (
    "That is how Ubuntu refuses it. These commands allow it:",
    "  sudo apt-get install apparmor-profiles",
    "  sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/",
    "  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict",
)


class NoSandbox(InvalidInput):
    """Its notes are lines of advice."""

    def __init__(self, why: str) -> None:
        self.cause = f"There is no sandbox here. {why}"
        super().__init__(f"{self.cause} If you trust every one of these bots, add --no-sandbox.")
        for line in _APPARMOR_ADVICE if _APPARMOR_REFUSAL.search(why) else ():
            self.add_note(line)


@dataclass(frozen=True)
class Enclosed(Launch):
    """A bot in the sandbox. Its `folder` is the real place of what it sees as /bot."""

    wrappers: int = 0  # bubblewrap's own processes, one inside the other, round the bot's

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
        self._run, self._python, self._memory_mb = run, python, memory_mb
        hidden = [*hidden, run.folder, Path(os.path.expanduser("~")), Path.cwd()]
        self._bwrap, self._is_nested = _tool("bwrap", "bubblewrap"), os.getuid() == 0
        self._set_up(runtimes := list(runtimes_elsewhere()), shared, hidden)
        problem = self.problem()
        if problem and self._is_nested:  # root in a container may not mount
            self._is_nested = False
            self._set_up([one for one in runtimes if _anyone_reaches(one.program)], shared, hidden)
            problem = self.problem()
        if problem:
            raise NoSandbox(f"{problem} It needs bubblewrap 0.8 or later, and user namespaces.")

    def problem(self) -> str:
        """Says why no Python bot can start in it, if none can."""
        # With no input, the shim exits before it looks for its bot.
        launch = self.enclose(Launch(self._python.running(python_bot("", False)).words))
        trial = subprocess.run(
            launch.words, env=self.environment, input="", capture_output=True, text=True, errors="replace"
        )
        shutil.rmtree(str(launch.folder), ignore_errors=True)
        said = trial.stderr.strip().splitlines()[-1:] or [f"exit code {trial.returncode}"]
        return f"A trial of it failed: {said[0].rstrip('.')}." if trial.returncode else ""

    def enclose(self, launch: Launch) -> Launch:
        """Returns the same bot, with a copy of its own files. Raises InvalidInput."""
        copy = self._run.new_folder()
        copy.chmod(0o755)
        names = {file: Path(file).name for file in launch.files if not self._is_in_place(file)}
        copy_files({"": launch.folder} if launch.folder else {n: Path(f) for f, n in names.items()}, copy)
        words = [names.get(word, word) for word in launch.words]
        if launch.words[0] in names:
            words[0] = f"./{words[0]}"
        command, wrappers = tuple(self._command(words, copy)), 2 + self._is_nested
        return Enclosed(command, copy, is_python=launch.is_python, note=launch.note, wrappers=wrappers)

    def _set_up(self, runtimes: Sequence[Runtime], shared: Sequence[Path], hidden: Sequence[Path]) -> None:
        python = self._python
        self._mounts = Mounts(python, [*shared, *(part for one in runtimes for part in one.parts)], hidden)
        paths = [
            os.path.dirname(python.program),
            *(str(runtime.program.parent) for runtime in runtimes),
            *(path for path in (*os.get_exec_path(), *_SYSTEM_PATH) if self._mounts.is_seen(Path(path))),
        ]
        # bubblewrap gets no more than this either, since a bot can read its environment in /proc.
        self.environment = {
            **self._run.mark,
            **shares(self._memory_mb),
            **BUILD_SETTINGS,
            **{name: value for runtime in runtimes for name, value in runtime.variables.items()},
            "PATH": ":".join(dict.fromkeys(paths)),
            "PYTHONPATH": ":".join(map(str, python.import_path)),
            "HOME": "/tmp",
            "USER": "bot",
            "LANG": "C.UTF-8",
        }

    def _is_in_place(self, file: str) -> bool:
        return os.path.isabs(file) and self._mounts.is_seen(Path(file))

    def _command(self, words: Sequence[str], copy: Path) -> list[str]:
        scratch_mb = max(_LEAST_SCRATCH_MB, self._memory_mb // 4)
        scratch = ("--size", str(scratch_mb << 20), "--perms", "1777", "--tmpfs")
        # This counts what is only reserved too, as by importing torch, so `usage` keeps the true limit.
        # One on a file's size would kill .NET, which makes an empty file of 2 TB in memory.
        limits = (f"--data={self._memory_mb * 3 << 19}", "--core=0")
        binds = {FOLDER_IN_SANDBOX: str(copy), "/etc/passwd": _PASSWD}
        inner = [
            *(self._bwrap, "--unshare-all", "--unshare-user", "--new-session", "--die-with-parent"),
            *("--disable-userns", "--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"),
            *(word for folder in SCRATCH_FOLDERS for word in (*scratch, folder)),
            *self._mounts.words(),
            *_bound({inside: inside for inside in binds} if self._is_nested else binds),
            *("--uid", _NOBODY, "--gid", _NOBODY, "--chdir", FOLDER_IN_SANDBOX),
            *("--remount-ro", "/dev", "--remount-ro", "/"),
            *("prlimit", f"--nproc={MAX_PROCESSES}", *limits, "--", *words),
        ]
        # If memory runs out all the same, Linux ends a bot, not the referee.
        return [_tool("choom", "util-linux"), "-n", "1000", "--", *self._as_nobody(binds), *inner]

    def _as_nobody(self, binds: dict[str, str]) -> list[str]:
        """No limit on processes binds root. The outer bubblewrap lets nobody reach what only root could."""
        if os.getuid() != 0:
            return []
        drop = [_tool("setpriv", "util-linux"), f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups"]
        if not self._is_nested:
            self._run.folder.chmod(0o711)
            return drop
        return [
            *(self._bwrap, "--die-with-parent", "--bind", "/proc", "/proc", "--dev", "/dev", "--dir", "/tmp"),
            *(*self._mounts.words(), *_bound(binds), *drop),
        ]


def _anyone_reaches(path: Path) -> bool:
    return all(folder.stat().st_mode & stat.S_IXOTH for folder in path.parents)


def _bound(binds: dict[str, str]) -> list[str]:
    return [word for inside, outside in binds.items() for word in ("--ro-bind", outside, inside)]


def _tool(name: str, package: str) -> str:
    if found := shutil.which(name):
        return found
    raise NoSandbox(f"It needs {name}, from the package {package}, which is not installed.")
