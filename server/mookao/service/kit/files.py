"""Chooses the installed files that anybody may download.

A checkout's folders may also hold an operator's settings, data or solutions. So nothing is taken for
merely being there: only a package's modules, and the files that are named here.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import mookao
import mookao_sdk

Files = dict[str, bytes]  # by their paths in an archive

SERVER = Path(mookao.__file__).resolve().parent
SDK = Path(mookao_sdk.__file__).resolve().parent

# By the folder in sdk/examples. pyproject.toml puts the same folders into the server's wheel.
STARTERS = {
    "python": ("bot.py",),
    "javascript": ("run", "bot.mjs"),
    "c": ("run", "bot.c"),
    "java": ("run", "Bot.java"),
    "go": ("run", "bot.go"),
    "rust": ("run", "bot.rs"),
}

_SERVER_DATA = (
    "py.typed",
    "api/docs/index.html",
    "api/docs/start.js",
    "api/start/templates/*.html",
    "lab/pages/templates/*.css",
    "lab/pages/templates/*.html",
    "lab/pages/words/*.toml",
    "lab/processes/passwd.txt",
    "service/guides/??/*.md",
    "web/index.html",
    "web/**/*.js",
    "web/**/*.svg",
    "web/css/*.css",
    "web/fonts/*.woff2",
    "web/fonts/OFL.txt",
    "web/vendor/*-LICENSE.txt",
)


def of_sdk() -> Files:
    return _read(SDK, [*_modules(SDK), SDK / "py.typed"])


def of_server() -> Files:
    data = (path for pattern in _SERVER_DATA for path in SERVER.glob(pattern))
    return _read(SERVER, [*_modules(SERVER), *data])


def of_starter(language: str) -> Files:
    """A wheel has the starters inside the server's package, and a checkout has them beside the SDK."""
    folder = SERVER / "starters" if (SERVER / "starters").is_dir() else SDK.parent / "examples"
    return {f"{language}/{name}": (folder / language / name).read_bytes() for name in STARTERS[language]}


def _modules(package: Path) -> Iterator[Path]:
    for path in package.iterdir():
        if path.suffix == ".py" and path.stem.isidentifier():
            yield path
        elif path.name.isidentifier() and (path / "__init__.py").is_file():
            yield from _modules(path)


def _read(package: Path, paths: Iterable[Path]) -> Files:
    """Leaves out what is hidden, and what a link leads to."""
    named = {path.relative_to(package.parent).as_posix(): path for path in paths}
    return {
        name: path.read_bytes()
        for name, path in sorted(named.items())
        if "/." not in name and path.resolve() == path
    }
