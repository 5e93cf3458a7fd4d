"""Importing this gives the bot's own file, so pickle and the processes that it spawns find it by one name."""

import importlib.util
import os
import sys
from pathlib import Path


def _become(path: Path) -> None:
    spec = importlib.util.spec_from_loader(__name__, loader=None, origin=str(path))
    assert spec is not None
    spec.has_location = True
    module = importlib.util.module_from_spec(spec)
    # The numbered names are in pickles that bots saved when they shared a process.
    sys.modules.update(dict.fromkeys([__name__, *(f"{__name__}_{n}" for n in range(1, 33))], module))
    # Not from __pycache__, which misses an edit of the same length within the same second.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))


_become(Path(os.environ["MOOKAO_BOT_FILE"]))
