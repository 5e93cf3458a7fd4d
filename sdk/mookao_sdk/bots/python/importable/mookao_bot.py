"""Importing this gives the bot's own file, so pickle and the processes that it spawns find it by one name."""

import sys
from importlib import import_module

sys.modules[__name__] = import_module(import_module("mookao_bot_folder").__bot_module__)
