"""What a bot in the sandbox can see of this machine: the system, and this Python with its packages."""

import glob
import importlib.util
import os
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib*", "/nix/store")
# Only what programs need to start: the rest of /etc may hold passwords.
_SETTINGS = ("alternatives", "ld.so.*", "localtime", "ssl/openssl.cnf", "java*", "mono", "perl", "php", "R")


class Mounts:
    """`shared` is seen too. `hidden` is not, even if it lies in a folder that is."""

    def __init__(self, shared: Iterable[Path], hidden: Iterable[Path]) -> None:
        patterns = (*_SYSTEM, *(f"/etc/{name}" for name in _SETTINGS))
        system = [Path(found) for pattern in patterns for found in glob.glob(pattern)]
        wanted = {Path(os.path.abspath(path)) for path in (*system, *_python_folders(), *shared)}
        self._seen = {path for path in wanted if os.path.exists(path)}
        self._hidden = {
            seen / real.relative_to(seen.resolve())
            for real in (Path(os.path.realpath(path)) for path in hidden if os.path.isdir(path))
            for seen in self._seen
            if seen.resolve() in real.parents
        } - self._seen

    def is_seen(self, path: Path) -> bool:
        for place in (path, *path.parents):
            if place in self._seen or place in self._hidden:
                return place in self._seen
        return False

    def words(self) -> list[str]:
        """For bubblewrap. A folder comes before those inside it."""
        words: list[str] = []
        for path in sorted(self._seen | self._hidden):
            if path in self._hidden:
                words += ["--tmpfs", str(path)] if self.is_seen(path.parent) else []
            elif path == path.parent or not self.is_seen(path.parent):
                words += [*_open_parents(path), "--ro-bind", str(path), str(path)]
        for path in self._hidden:
            words += ["--remount-ro", str(path)] if self.is_seen(path.parent) else []
        return words


def import_path() -> list[Path]:
    """The folders that this Python imports from, but wouldn't with no environment and no home."""
    folders = {package.parent for package in _our_packages()} | set(_user_site())
    return sorted(folders - set(map(Path, site.getsitepackages())))


def _open_parents(path: Path) -> list[str]:
    """bubblewrap would make them for their owner alone, who may be root."""
    return [word for parent in reversed(path.parents[:-1]) for word in ("--dir", str(parent))]


def _python_folders() -> Iterator[Path]:
    """Not a whole prefix, which may be somebody's project or home folder."""
    program, prefixes = Path(sys.executable), {Path(sys.prefix), Path(sys.base_prefix)}
    while program.is_symlink():
        program = Path(os.path.normpath(program.parent / program.readlink()))
        prefixes.add(program.parent.parent)
    for prefix in prefixes | {prefix.resolve() for prefix in prefixes}:
        yield from (prefix / name for name in ("bin", "lib", "lib64", "pyvenv.cfg"))
    yield from (*_our_packages(), *_user_site())


def _our_packages() -> list[Path]:
    specs = map(importlib.util.find_spec, ("mookao", "mookao_sdk"))
    return [Path(spec.origin).parent for spec in specs if spec and spec.origin]


def _user_site() -> list[Path]:
    return [Path(site.USER_SITE)] if site.USER_SITE and site.USER_SITE in sys.path else []
