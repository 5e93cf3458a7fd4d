"""Copies a bot's files for the sandbox, so that whoever it runs as can read them, and nothing else."""

import os
import shutil
from collections.abc import Container
from pathlib import Path

from mookao.json_values import quote
from mookao.rules.errors import InvalidInput

MAX_MEGABYTES = 1000
MAX_FILES = 50_000


def copy_files(sources: dict[str, Path], folder: Path, left_out: Container[str] = ()) -> None:
    """`sources` go by their names in `folder`. A link within one is copied as a link, never followed."""
    todo = [(Path(os.path.realpath(source)), folder / name) for name, source in sources.items()]
    files = size = 0
    try:
        while todo:
            source, target = todo.pop()
            files, size = files + 1, size + source.lstat().st_size
            if files > MAX_FILES or size > MAX_MEGABYTES << 20:
                raise InvalidInput(f"A bot may have {MAX_FILES:,} files and {MAX_MEGABYTES:,} MB at most.")
            if source.is_symlink():
                target.symlink_to(source.readlink())
                continue
            if source.is_dir():
                target.mkdir(exist_ok=True)
                todo += [
                    (inner, target / inner.name) for inner in source.iterdir() if inner.name not in left_out
                ]
            elif source.is_file():
                shutil.copy2(source, target)
            else:  # a socket or a pipe would lead out of the sandbox
                continue
            target.chmod(0o755)
    except OSError as error:
        raise InvalidInput(f"Can't copy {quote(source.name)}: {error.strerror}.") from None
