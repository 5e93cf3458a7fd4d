"""The Python that runs Python bots: this one, or another with packages of its own."""

import importlib.util
import json
import os
import shutil
import site
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from mookao.json_values import quote
from mookao.rules.errors import InvalidInput
from mookao_sdk.bots.launch import SHIM_FOLDER, Launch

_OUR_PACKAGES = ("mookao", "mookao_sdk")
_DESCRIBE = (
    "import importlib.util, json, sys; "
    f"specs = filter(None, map(importlib.util.find_spec, {_OUR_PACKAGES})); "
    "print(json.dumps([sys.version_info >= (3, 11), sys.executable, [sys.prefix, sys.base_prefix], "
    "[spec.origin for spec in specs if spec.origin]]))"
)


@dataclass(frozen=True)
class Interpreter:
    program: str
    prefixes: tuple[Path, ...]
    packages: tuple[Path, ...]  # folders that it needs, and that may lie outside its prefixes
    import_path: tuple[Path, ...] = ()  # those that it wouldn't import from with no environment and no home

    def running(self, launch: Launch) -> Launch:
        return replace(launch, words=(self.program, *launch.words[1:])) if launch.is_python else launch


def this_python() -> Interpreter:
    specs = map(importlib.util.find_spec, _OUR_PACKAGES)
    ours = [Path(spec.origin).parent for spec in specs if spec and spec.origin]
    user_site = [Path(site.USER_SITE)] if site.USER_SITE and site.USER_SITE in sys.path else []
    import_path = {*(package.parent for package in ours), *user_site} - set(map(Path, site.getsitepackages()))
    prefixes = Path(sys.prefix), Path(sys.base_prefix)
    return Interpreter(sys.executable, prefixes, (*ours, *user_site), tuple(sorted(import_path)))


def other_python(name: str) -> Interpreter:
    """`name` is a program, or a virtual environment's folder. Raises InvalidInput."""
    inside = (os.path.join(name, *parts) for parts in (("bin", "python"), ("Scripts", "python.exe")))
    found = next(filter(None, map(shutil.which, (name, *inside))), None)
    if found is None:
        raise InvalidInput(f"There is no Python at {quote(name)}.")
    try:
        words = [os.path.abspath(found), "-I", "-c", _DESCRIBE]
        said = subprocess.run(words, input=b"", capture_output=True, timeout=60).stdout
        is_recent, program, prefixes, origins = json.loads(said)
    except (OSError, ValueError, TypeError, subprocess.TimeoutExpired):
        raise InvalidInput(f"{quote(name)} doesn't answer as Python 3 does.") from None
    if not is_recent:
        raise InvalidInput(f"{quote(name)} is older than Python 3.11.")
    packages = (SHIM_FOLDER, *(Path(origin).parent for origin in origins))
    return Interpreter(program, tuple(map(Path, prefixes)), packages)
