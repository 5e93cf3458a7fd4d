"""Checks a bot that is handed in: one Python file, or a zip of a folder. Nothing here runs it."""

import re

from mookao_sdk.bots.archives import BotArchive, is_zip
from mookao_sdk.bots.python.errors import NoSuchBot

_OTHER_KINDS = {
    rb"Rar!": "a RAR archive",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"\x1f\x8b": "a gzip or tar.gz archive",
    rb"%PDF": "a PDF",
    rb"\{\\rtf": "rich text",
    rb"(\xef\xbb\xbf)?\s*\Z": "empty",
    rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|metadata|nbformat)"': "a notebook",
    rb"[^\0]*+\0": "neither text nor a zip",
}


def check_bot_files(data: bytes) -> None:
    """Raises NoSuchBot, whose text tells the author what to change."""
    if is_zip(data):
        for _ in BotArchive(data).files():
            pass
    elif kind := next((kind for start, kind in _OTHER_KINDS.items() if re.match(start, data)), None):
        raise NoSuchBot(
            f"This file is {kind}. Send a .py file that is saved as UTF-8, or a zip of a folder that has a "
            "bot.py or a run program."
        )
