"""Bots' runtimes: where each is installed, and how it learns its share of the machine."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

CORES = 1  # a league keeps all cores busy already
_HEAP_SHARE = 0.6  # the rest is for the runtime itself
_CORE_SETTINGS = (
    "MOOKAO_CORES",
    "CARGO_BUILD_JOBS",
    "DOTNET_PROCESSOR_COUNT",
    "GOMAXPROCS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "PYTHON_CPU_COUNT",
    "RAYON_NUM_THREADS",
)
# With these, `dotnet run` and `cargo run` need no network, and write nothing in the bot's own folder.
BUILD_SETTINGS = {
    "ArtifactsPath": "/tmp/artifacts",
    "CARGO_NET_OFFLINE": "true",
    "CARGO_TARGET_DIR": "/tmp/target",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_NOLOGO": "true",
    "NuGetAudit": "false",
    "UseSharedCompilation": "false",  # or the compiler stays, and takes the bot's memory
}


def shares(memory_mb: int) -> dict[str, str]:
    """Without these variables, a runtime sizes its heap and its threads by the whole machine."""
    heap_mb = int(memory_mb * _HEAP_SHARE)
    return {
        **dict.fromkeys(_CORE_SETTINGS, str(CORES)),
        "MOOKAO_MEMORY_MB": str(memory_mb),
        "DOTNET_GCHeapHardLimit": f"{heap_mb << 20:X}",
        "GOMEMLIMIT": f"{heap_mb}MiB",
        "NODE_OPTIONS": f"--max-old-space-size={heap_mb}",
        # Unlike JAVA_TOOL_OPTIONS, this overrules a bot's own -Xmx, which may be meant for a whole laptop.
        "_JAVA_OPTIONS": f"-Xms16m -Xmx{heap_mb}m -XX:ActiveProcessorCount={CORES}",
    }


class _Question(NamedTuple):
    """How to ask a runtime for its folder, since what is on PATH may be a version manager's stand-in."""

    words: tuple[str, ...]
    answer: str  # a pattern, whose group is that folder
    program: str  # within it
    parts: str  # what else a bot needs of it. It may be somebody's ~/.local, so never the whole.
    variable: str = ""  # that names it


_QUESTIONS = (
    _Question(("node", "-p", "process.execPath"), r"(/.*)/bin/node", "bin/node", ""),
    _Question(
        ("java", "-XshowSettings:properties", "-version"),
        r"java\.home = (/.*)",
        "bin/java",
        "bin conf lib release",
        "JAVA_HOME",
    ),
    _Question(("go", "env", "GOROOT"), r"(/.*)", "bin/go", "bin go.env lib pkg src VERSION", "GOROOT"),
    _Question(("rustc", "--print", "sysroot"), r"(/.*)", "bin/rustc", "bin/cargo lib libexec"),
    _Question(
        ("dotnet", "--list-runtimes"),
        r"\[(/.*)/shared/",
        "dotnet",
        "host library-packs packs sdk sdk-manifests shared",
        "DOTNET_ROOT",
    ),
)


class Runtime(NamedTuple):
    program: Path
    parts: list[Path]
    variables: dict[str, str]


def runtimes_elsewhere() -> Iterator[Runtime]:
    """Yields those on PATH that a bot wouldn't see, as when rustup, nvm or conda has installed them."""
    for question in _QUESTIONS:
        found = shutil.which(question.words[0])
        if found is None or _is_the_systems(Path(found)):
            continue
        if (home := _ask(question)) and (program := home / question.program).is_file():
            parts = [program, *(home / part for part in question.parts.split())]
            # conda's programs find their libraries in their environment.
            parts += [place / "lib" for place in (home, *home.parents) if (place / "conda-meta").is_dir()][:1]
            yield Runtime(program, parts, {question.variable: str(home)} if question.variable else {})


def _is_the_systems(program: Path) -> bool:
    """A link under another name, such as Debian's rustc to rustup, leads to a version manager."""
    real = program.resolve()
    is_in_usr = all(path.is_relative_to("/usr") for path in (program.parent.resolve(), real))
    return is_in_usr and real.name == program.name


def _ask(question: _Question) -> Path | None:
    with suppress(OSError, subprocess.TimeoutExpired):
        # From /, since a project's files can make a version manager choose or fetch another version.
        said = subprocess.run(question.words, cwd="/", input=b"", capture_output=True, timeout=30)
        if found := re.search(question.answer, os.fsdecode(said.stdout or said.stderr)):
            return Path(found[1])
    return None
