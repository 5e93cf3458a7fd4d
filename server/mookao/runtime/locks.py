"""Files that say something only while the process that has locked them lives."""

import fcntl
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from mookao.runtime.errors import CannotStart


def try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def lock_in_data_folder(stack: ExitStack, path: Path) -> IO[str]:
    """Makes the folder if need be, and holds this file in it until the stack is closed."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file = stack.enter_context(path.open("a"))
    except OSError as error:
        raise CannotStart(f"Can't use {path.parent} as the data folder: {error.strerror}.") from None
    if not try_lock(file):
        raise CannotStart(f"The data folder {path.parent} is in use by another server. Try --data-dir.")
    return file


def rewrite(file: IO[str], text: str) -> None:
    file.truncate(0)
    file.write(text)
    file.flush()


def read_if_locked(path: Path) -> str:
    with suppress(OSError), path.open() as file:
        if not try_lock(file):
            return file.read()
    return ""
