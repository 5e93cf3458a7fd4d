"""What a bot in the sandbox can see of this machine: the system, and the bots' Python with its packages."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from mookao.lab.processes.interpreter import Interpreter

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib*", "/nix/store")
# Only what programs need to start: the rest of /etc may hold passwords.
_SETTINGS = (
    *("alternatives", "crypto-policies", "ld.so.*", "localtime", "ssl/openssl.cnf"),
    *("dotnet", "java*", "mono", "perl", "php", "R"),
)


class Mounts:
    """`shared` is seen too. `hidden` is not, even if it lies in a folder that is."""

    def __init__(self, python: Interpreter, shared: Iterable[Path], hidden: Iterable[Path]) -> None:
        patterns = (*_SYSTEM, *(f"/etc/{name}" for name in _SETTINGS))
        system = [Path(found) for pattern in patterns for found in glob.glob(pattern)]
        wanted = {Path(os.path.abspath(path)) for path in (*system, *_python_folders(python), *shared)}
        self._seen = {path for path in wanted if os.path.exists(path)}
        self._hidden = {
            seen / real.relative_to(seen.resolve())
            for real in (Path(os.path.realpath(path)) for path in hidden if os.path.exists(path))
            for seen in self._seen
            if seen.resolve() in real.parents
        } - self._seen

    def is_seen(self, path: Path) -> bool:
        for place in (path, *path.parents):
            if place in self._seen or place in self._hidden:
                return place in self._seen
        return False

    def words(self) -> list[str]:
        """Returns bubblewrap's arguments. A folder comes before those inside it."""
        words: list[str] = []
        for path in sorted(self._seen | self._hidden):
            if path in self._hidden:
                cover = ["--tmpfs"] if path.is_dir() else ["--ro-bind", os.devnull]
                words += [*cover, str(path)] if self.is_seen(path.parent) else []
            elif path == path.parent or not self.is_seen(path.parent):
                words += [*_open_parents(path), "--ro-bind", str(path), str(path)]
        for path in self._hidden:
            words += ["--remount-ro", str(path)] if self.is_seen(path.parent) else []
        return words


def _open_parents(path: Path) -> list[str]:
    """bubblewrap would make them for their owner alone, who may be root."""
    return [word for parent in reversed(path.parents[:-1]) for word in ("--dir", str(parent))]


def _python_folders(python: Interpreter) -> Iterator[Path]:
    """A bot never sees a whole prefix, which may be somebody's project or home folder."""
    program, prefixes = Path(python.program), set(python.prefixes)
    while program.is_symlink():
        program = Path(os.path.normpath(program.parent / program.readlink()))
        prefixes.add(program.parent.parent)
    for prefix in prefixes | {prefix.resolve() for prefix in prefixes}:
        yield from (prefix / name for name in ("bin", "lib", "lib64", "pyvenv.cfg"))
    yield from python.packages
