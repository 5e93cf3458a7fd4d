"""How a bot is started: its command, and the folder that it runs in."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from mookao.json_values import quote
from mookao.lab.processes.interpreter import Interpreter, this_python
from mookao.rules.errors import InvalidInput

FOLDER_IN_SANDBOX = "/bot"
_SHELLS = {"sh", "bash", "dash", "zsh"}
_MAX_SCRIPT_BYTES = 100_000


@dataclass(frozen=True)
class Launch:
    words: tuple[str, ...]
    folder: Path | None = None  # its own, which it starts in; else it starts in the current one
    files: tuple[str, ...] = ()  # if it has no folder, the files that are known to be its own
    is_python: bool = False
    copy: Path | None = None  # in the sandbox, the real place of what it sees as its folder


def python_bot(
    source: str, is_file: bool, name: str = "", folder: Path | None = None, python: Interpreter | None = None
) -> Launch:
    python = python or this_python()
    words = (python.program, *python.shim, "file" if is_file else "module", source, name)
    top = source.partition(".")[0]
    files = [source] if is_file else [path for path in (top, f"{top}.py") if os.path.exists(path)]
    return Launch(words, folder, () if folder else tuple(files), is_python=True)


def is_bot_folder(folder: Path) -> bool:
    return os.path.isfile(folder / "bot.py") or os.path.isfile(folder / "run")


def folder_bot(folder: Path, name: str = "") -> Launch:
    if os.path.isfile(folder / "bot.py"):
        return python_bot("bot.py", True, name, folder.resolve())
    if name or not is_bot_folder(folder):
        raise InvalidInput(f"The folder {quote(str(folder))} has no bot.py{'' if name else ' and no run'}.")
    start = folder / "run"
    if not start.resolve().is_relative_to(folder.resolve()):  # its text is read outside any sandbox
        raise InvalidInput(f"{quote(str(start))} is a link that leads out of its folder.")
    try:
        return Launch(_words_to_run(start), folder.resolve())
    except OSError as error:
        raise InvalidInput(f"Can't read {quote(str(start))}: {error.strerror}.") from None


def _words_to_run(program: Path) -> tuple[str, ...]:
    """A script works without its run bit, and with the line ends and byte-order mark that Windows adds."""
    with program.open("rb") as file:
        start = file.read(_MAX_SCRIPT_BYTES)
    if b"\0" in start[:100]:
        return ("./run",)
    text = start.decode("utf-8-sig", errors="surrogateescape")
    interpreter = (text[2:].partition("\n")[0].split() if text.startswith("#!") else []) or ["sh"]
    is_shell = any(Path(word).name in _SHELLS for word in interpreter)
    if sys.platform == "win32":
        interpreter = _on_windows(interpreter)
    needs_mending = b"\r\n" in start or start.startswith(b"\xef\xbb\xbf")
    if is_shell and needs_mending and len(start) < _MAX_SCRIPT_BYTES and "\0" not in text:
        return *interpreter, "-c", text.replace("\r\n", "\n"), "./run"
    return *interpreter, "./run"


def _on_windows(interpreter: list[str]) -> list[str]:
    """It has no /usr/bin, so a script's interpreter is looked for on PATH."""
    program, *arguments = interpreter[Path(interpreter[0]).name == "env" :] or interpreter
    name = Path(program).name.replace("python3", "python")
    return [shutil.which(name) or name, *arguments]
