"""Turns the command's flags into an exam, or finds that they ask for the one that the folder has."""

import re
import secrets
from collections.abc import Sequence
from pathlib import Path

import click
from msgspec.structs import asdict, replace

from mookao.bots.house import HouseBot
from mookao.cli.terminal import warn
from mookao.json_values import quote
from mookao.lab.grading.exam import Exam
from mookao.lab.grading.frozen import FrozenBot, freeze
from mookao.lab.grading.grading import Band, NamedBot
from mookao.lab.players import find_bot
from mookao.names import clean_name
from mookao.rules.errors import InvalidInput
from mookao.uploads.downloads.contents import as_text

MAX_BANDS = MAX_OPPONENTS = 20
_NUMBER = re.compile(r"(-?\d*[.,]?\d+)\s*(%?)", re.ASCII)


def read_bands(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, float | str]:
    """Returns each band's mark: a score, or the name of a bot."""
    bands: dict[str, float | str] = {}
    if len(given) > MAX_BANDS:
        raise click.BadParameter(f"There may be {MAX_BANDS} bands at most.")
    for text in given:
        name, _, mark = (part.strip() for part in text.partition("="))
        if not mark:
            raise click.BadParameter(f"{quote(text)} is not NAME=MARK, such as 4=greedy or 5=0.60.")
        try:
            name = clean_name(name)
        except ValueError as error:
            raise click.BadParameter(f"{quote(text)}: {error}") from None
        if name in bands or _read_mark(mark) in bands.values():
            raise click.BadParameter(f"{quote(text)} repeats the name or the mark of another band.")
        bands[name] = _read_mark(mark)
    return bands


def _read_mark(text: str) -> float | str:
    if not (number := _NUMBER.fullmatch(text)):
        return text
    if not 0 <= (score := float(number[1].replace(",", ".")) / (100 if number[2] else 1)) <= 1:
        raise click.BadParameter(f"A score is from 0 to 1, as in 0.60 or 60%, and can't be {quote(text)}.")
    return score


def named_bot(target: str, scratch: Path, shelf: Path) -> NamedBot:
    """Its name has no folders, since students' pages show it."""
    if isinstance(found := find_bot(target, scratch), HouseBot):
        return NamedBot(target, FrozenBot(target))
    if found.note:
        warn(f"{target}: {found.note}")
    return NamedBot(
        as_text(re.sub(r"[^\s:]*[/\\](?=[^/\\\s])", "", target).rstrip("/\\")), freeze(found, shelf)
    )


def frozen_bands(marks: dict[str, float | str], scratch: Path, shelf: Path) -> list[Band]:
    return [
        Band(name, named_bot(mark, scratch, shelf) if isinstance(mark, str) else mark)
        for name, mark in marks.items()
    ]


def whole_rounds(games: int, table_size: int, opponents: Sequence[object]) -> int:
    games_a_round = table_size * len(opponents)
    return -(-games // games_a_round) * games_a_round


def settled(asked: Exam, kept: Exam | None, folder: Path) -> Exam:
    """`asked` has no seed unless the user gave one. Refuses if the folder holds another exam."""
    exam = replace(asked, seed=asked.seed or (kept.seed if kept else secrets.token_hex(16)))
    if kept and kept != exam:
        other = [
            f"--{name.replace('_', '-')}" for name, was in asdict(kept).items() if was != getattr(exam, name)
        ]
        raise InvalidInput(
            f"{folder} holds an exam with another {', '.join(other)}. Resume it with its own flags, "
            "or name another folder."
        )
    return exam
