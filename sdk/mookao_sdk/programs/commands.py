"""The words that start a program. They are read as the lab reads them."""

import shlex
import shutil
import sys
from pathlib import Path

_SHELLS = ("sh", "bash", "dash", "zsh")
_LONGEST_SCRIPT = 100_000


def split_command(command: str) -> list[str]:
    """Raises ValueError."""
    words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    if not words:
        raise ValueError('a command must follow cmd:, in quotes, as in "cmd:node bot.mjs"')
    if not (found := shutil.which(words[0])):
        raise ValueError(f"{words[0]!r} is not found, or is not a program that may be run")
    return [found, *words[1:]] if sys.platform == "win32" else words  # by itself, it finds no npx.cmd


def command_for(run: Path) -> list[str]:
    """For a folder's `run`. A script needs no run bit, and may have been saved on Windows."""
    with run.open("rb") as file:
        head = file.read(_LONGEST_SCRIPT)
    if b"\0" in head[:100]:
        return [str(run.resolve())]
    script = head.decode("utf-8-sig", errors="surrogateescape").replace("\r\n", "\n")
    words = (script.partition("\n")[0][2:].split() if script.startswith("#!") else []) or ["sh"]
    was_mended = len(script.encode(errors="surrogateescape")) != len(head)
    can_be_an_argument = len(head) < _LONGEST_SCRIPT and "\0" not in script
    if was_mended and can_be_an_argument and any(Path(word).name in _SHELLS for word in words):
        words += ["-c", script]
    if sys.platform == "win32":  # it has no /usr/bin
        words = words[1:] if Path(words[0]).name == "env" and words[1:] else words
        words[0] = shutil.which(Path(words[0]).name.replace("python3", "python")) or words[0]
    return [*words, "./run"]
