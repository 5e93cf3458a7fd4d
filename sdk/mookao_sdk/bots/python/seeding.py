"""Seeds `random` and `numpy.random`, so that a bot which uses them repeats its games."""

import importlib.util
import random
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_NUMPY = "numpy.random"


class Seeder:
    """It is also an import hook, since a bot may import numpy and use it before the next game begins."""

    def __init__(self, number: int) -> None:
        self.seed(number)
        sys.meta_path.insert(0, self)

    def seed(self, number: int) -> None:
        self._number = number
        random.seed(number)
        if numpy_random := sys.modules.get(_NUMPY):
            numpy_random.seed(number)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != _NUMPY:
            return None
        sys.meta_path.remove(self)
        spec: Any = importlib.util.find_spec(name)
        if spec is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_seed(module: ModuleType) -> None:
            execute(module)
            module.seed(self._number)

        spec.loader.exec_module = execute_and_seed
        found: ModuleSpec = spec
        return found
