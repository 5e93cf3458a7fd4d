"""Importing this gives the bot's folder as a package, so that its files can import each other relatively."""

import os
import re
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

_FILE = Path(os.environ["MOOKAO_BOT_FILE"])
_INIT = _FILE.with_name("__init__.py")
_MEMBER = __name__ if _FILE == _INIT else f"{__name__}.{_FILE.stem.replace('.', '_')}"


class _BotLoader(SourceFileLoader):
    """It is also an import hook, so that `from .bot import x` gives the module that plays, and no copy."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return spec_from_file_location(name, _FILE, loader=self) if name == _MEMBER else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return ModuleType("mookao_bot")

    def exec_module(self, module: ModuleType) -> None:
        # The numbered names are in pickles that bots saved when they shared a process.
        sys.modules.update(dict.fromkeys(["mookao_bot", *(f"mookao_bot_{n}" for n in range(1, 33))], module))
        # Not from __pycache__, which misses an edit of the same length within the same second.
        exec(compile(_FILE.read_bytes(), _FILE, "exec", dont_inherit=True), vars(module))


def _become() -> None:
    sys.meta_path.insert(0, loader := _BotLoader(_MEMBER, str(_FILE)))
    spec = loader.find_spec(__name__) or spec_from_file_location(__name__, _INIT)
    assert spec is not None
    assert spec.loader is not None
    package = sys.modules[__name__] = module_from_spec(spec)
    package.__bot_module__ = _MEMBER  # type: ignore[attr-defined]
    indents = re.findall(rb"(?:^(?:\xef\xbb\xbf)?|[\r\n])([ \t]*)from +\.", _FILE.read_bytes())
    if _FILE == _INIT:
        spec.loader.exec_module(package)
    elif indents and _INIT.is_file():  # a script's __init__.py is no part of it
        try:
            spec.loader.exec_module(package)
        except ImportError:
            if not all(indents):  # else it may be a script that only tries whether it is in a package
                raise


_become()
