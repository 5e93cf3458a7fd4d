"""Installs the peers, inside the virtual environment but apart from the product, and runs them."""

import json
import shutil
import sys
from functools import cache
from pathlib import Path

from tests.support.processes import output_of

HERE = Path(__file__).parent
HOME = Path(sys.prefix) / "peers"


@cache
def _boardgame_io():
    folder = shutil.copytree(HERE / "boardgame-io", HOME / "boardgame-io", dirs_exist_ok=True)
    output_of("npm", "install", "--no-audit", "--no-fund", cwd=folder)
    return folder


@cache
def _python():
    output_of(sys.executable, "-m", "venv", HOME / "python")
    python = HOME / "python" / "bin" / "python"
    output_of(python, "-m", "pip", "install", "rlcard==1.2.0", "open_spiel==2.0.2", "setuptools")
    return python


def boardgame_io(seconds, tables):
    """Moves for each second of its server's CPU."""
    printed = output_of("node", "bench.js", seconds, tables, cwd=_boardgame_io())
    return json.loads(printed.splitlines()[-1])["moves_per_cpu_second"]


def engine_steps(name, seconds):
    """Steps for each second of CPU."""
    return float(output_of(_python(), "-P", HERE / "peer_engines.py", name, seconds))
