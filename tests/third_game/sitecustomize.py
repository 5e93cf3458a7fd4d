"""Python runs this in every process that has this folder on its PYTHONPATH."""

from eights import Eights

from mookao.rules.registry import register

register(Eights)
