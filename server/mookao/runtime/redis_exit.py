"""Says why the private Redis stopped or didn't start, in words that say what to do."""

import os
import re
import shlex
import shutil
from contextlib import suppress
from pathlib import Path

_LEAST_FREE_BYTES = 1_000_000
_TAIL_BYTES = 4000
_DAMAGED = re.compile(
    r"Bad file format|-check-aof|Unknown command .* reading the append|Error reading the RDB"
)
_NO_SPACE = re.compile(r"No space left|quota exceeded|Short write")
_LOG_PREFIX = re.compile(r"^\d+:\w \d+ \w+ \d+ [\d:.]+ . ")


def is_disk_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < _LEAST_FREE_BYTES


def log_size(folder: Path) -> int:
    with suppress(OSError):
        return (folder / "redis.log").stat().st_size
    return 0


def why_it_stopped(program: str, folder: Path, log_from: int) -> str:
    """Explains Redis's exit. `log_from` is the size that its log had when it was started."""
    said = ""
    with suppress(OSError), (folder / "redis.log").open("rb") as log:
        log.seek(max(log_from, log.seek(0, os.SEEK_END) - _TAIL_BYTES))
        said = log.read().decode(errors="replace")
    if is_disk_full(folder) or _NO_SPACE.search(said):  # its log may have had no room to say so
        return f"The disk that holds {folder} is full. Free some space."
    if _DAMAGED.search(said):
        checker = Path(program).name.replace("-server", "-check-aof")
        file = next(folder.glob("appendonlydir/*.manifest"), folder / "appendonly.aof")
        return (
            f"Its append-only file is damaged. Restore a backup. Or copy {folder} somewhere safe, and drop "
            f"everything from the damage on with: {checker} --fix {shlex.quote(str(file))}"
        )
    last = _LOG_PREFIX.sub("", said.strip().rpartition("\n")[2])
    return f"See {folder / 'redis.log'}" + (f", which ends: {last}" if last else "")
