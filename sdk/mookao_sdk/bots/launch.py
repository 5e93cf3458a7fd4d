"""How a bot is started: its command, and the folder that it runs in."""

import codecs
import linecache
import os
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from mookao_sdk.bots.python.errors import NoSuchBot

SHIM_FOLDER = Path(__file__).with_name("python")
# Under a name of its own, so that the bot's Python needs no SDK, and one that it has is not hidden.
_START_SHIM = (
    "import sys, types; package = sys.modules['mookao_shim'] = types.ModuleType('mookao_shim'); "
    f"package.__path__ = [{str(SHIM_FOLDER)!r}]; from mookao_shim.shim import main; main()"
)
_SHELLS = {"sh", "bash", "dash", "zsh"}
_MAX_SCRIPT_BYTES = 100_000


@dataclass(frozen=True)
class Launch:
    """A sandbox overrides the methods, since it stands between the command and the bot."""

    words: tuple[str, ...]
    folder: Path | None = None  # its own, which it starts in; else it starts in the current one
    files: tuple[str, ...] = ()  # if it has no folder, the files that are known to be its own
    is_python: bool = False  # then its last three words are `load_bot`'s arguments
    note: str = ""  # a sentence for the user, if another file than they may expect starts the bot

    def bots_pid(self, started_pid: int) -> int:
        return started_pid

    def exit_code(self, code: int) -> int:
        return code

    def source_line(self, path: str, number: int) -> str:
        return linecache.getline(path, number)


def python_bot(source: str, is_file: bool, name: str = "", folder: Path | None = None) -> Launch:
    words = (sys.executable, "-P", "-c", _START_SHIM, "file" if is_file else "module", source, name)
    top = source.partition(".")[0]
    files = [source] if is_file else [path for path in (top, f"{top}.py") if os.path.exists(path)]
    return Launch(words, folder, () if folder else tuple(files), is_python=True)


def command_bot(command: str) -> Launch:
    try:
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as error:
        raise NoSuchBot(f"Can't read the command {command!r}: {str(error).lower()}.") from None
    if not words:
        raise NoSuchBot('A command must follow cmd:, in quotes, as in "cmd:node bot.mjs".')
    if not (found := shutil.which(words[0])):
        why = "is not a program that may be run" if os.path.exists(words[0]) else "is not found"
        raise NoSuchBot(f"The command {command!r} can't start: {words[0]!r} {why}.")
    if sys.platform == "win32":
        words[0] = found  # by itself, it finds no npx.cmd
    return Launch(tuple(words), files=tuple(filter(os.path.isfile, words)))


def script_bot(folder: Path, note: str = "") -> Launch:
    """The folder's `run`. A script needs no run bit, and may have been saved on Windows."""
    if not (folder / "run").resolve().is_relative_to(folder):  # it is read outside any sandbox
        raise NoSuchBot(f"{str(folder / 'run')!r} is a link that leads out of its folder.")
    with open(folder / "run", "rb") as file:
        saved = file.read(_MAX_SCRIPT_BYTES)
    if b"\0" in saved[:100]:
        return Launch(("./run",), folder, note=note)
    script = saved.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    text = script.decode(errors="surrogateescape")
    words = (text[2:].partition("\n")[0].split() if text.startswith("#!") else []) or ["sh"]
    is_shell = any(Path(word).name in _SHELLS for word in words)
    if sys.platform == "win32":  # it has no /usr/bin, so the interpreter is looked for on PATH
        program, *arguments = words[Path(words[0]).name == "env" :] or words
        name = Path(program).name.replace("python3", "python")
        words = [shutil.which(name) or name, *arguments]
    if is_shell and script != saved and len(saved) < _MAX_SCRIPT_BYTES and "\0" not in text:
        words += ["-c", text]  # a shell would take each carriage return for part of a word
    return Launch((*words, "./run"), folder, note=note)
