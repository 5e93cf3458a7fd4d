"""The limit on a process's open files, which is often 1,024, and 256 on macOS."""

import sys
from contextlib import suppress


def allow_open_files(wanted: int) -> int:
    """Raises the limit as far towards `wanted` as it can, and returns how many files may be counted on."""
    if sys.platform == "win32":
        return wanted
    import resource  # Windows has none

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    for files in (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), 10_240):  # macOS's ceiling
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
            return files
    return max(soft, 1024)
