"""`mookao replay`"""

import sys
from collections.abc import Container, Sequence
from typing import IO, NamedTuple

import click
from msgspec.structs import replace
from rich.text import Text

from mookao.cli.lab.narration import event_lines, seat_labels, table_lines
from mookao.cli.terminal import printable, terminal
from mookao.json_values import Json
from mookao.lab.json_file import read_json
from mookao.rules import replay as records
from mookao.rules.errors import InvalidInput
from mookao.rules.game import Game
from mookao.rules.views import show_events, show_table

MAX_MEGABYTES = 64  # 20,000 moves at 32 seats take about 10
_KEYS = "Enter or → next, b or ← back, s start, e end, q quit"
_BACK = ("b", "\x1b[D", "\x1b[A", "\x7f")


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--seat", type=click.IntRange(0), help="Show only what this seat saw.  [default: all hands open]"
)
@click.option("--all", "at_once", is_flag=True, help="Print every move without waiting for keys.")
def replay(file: IO[bytes], seat: int | None, at_once: bool) -> None:
    """Step through a game's record.

    FILE comes from `arena --records`, `play --record` or GET /v1/games/{id}/record.
    """
    try:
        record = read_json(file, MAX_MEGABYTES)
        seats = len(records.check_record(record).seats)
    except InvalidInput as refusal:
        raise click.ClickException(printable(f"{getattr(file, 'name', 'The input')}: {refusal}")) from None
    if seat is not None and seat >= seats:
        raise click.ClickException(f"This game has seats 0 to {seats - 1}, so there is no seat {seat}.")
    labels = seat_labels(each.get("name") for each in record["seats"])
    seen = range(seats) if seat is None else (seat,)
    console, frames = terminal(), _frames(record, labels, seen)

    def drawn(frame: _Frame) -> Text:
        return Text("\n").join([*frame.lines, *_table(frame.game, labels, seen)])

    if at_once or not (sys.stdin.isatty() and sys.stdout.isatty()):
        for frame in frames:
            console.print(drawn(frame), "", sep="\n", soft_wrap=True)
        return
    shown = 0
    while shown < len(frames):
        console.print(drawn(frames[shown]), Text(_KEYS, "dim"), "", sep="\n")
        key = click.getchar()
        if key in ("q", "\x1b"):
            return
        shown = max(0, shown - 1) if key in _BACK else {"s": 0, "e": len(frames) - 1}.get(key, shown + 1)


class _Frame(NamedTuple):
    """Its table is drawn only when it is shown: those of a long game would take a gigabyte."""

    lines: list[Text]
    game: Game


def _frames(record: Json, labels: Sequence[str], seen: Container[int]) -> list[_Frame]:
    """One for the deal, and one for each move."""
    frames: list[_Frame] = []
    told = 0
    for referee in records.replay(record):
        game = referee.game
        lines = event_lines(game.rules, show_events(game, referee.events[told:], told + 1, seen, {}), labels)
        told = game.version
        if lines or (game.position and not frames):
            title = f"Move {game.moves} of {len(record['moves'])}" if game.moves else game.rules.title
            then = replace(game, position=game.position and game.position.copy())
            frames.append(_Frame([Text(title, "reverse"), *lines], then))
    return frames


def _table(game: Game, labels: Sequence[str], seen: Container[int]) -> list[Text]:
    table = show_table(game)
    if table is None or game.position is None:
        return []
    held = enumerate(game.position.hands)
    return table_lines(
        game.rules,
        table,
        labels,
        {seat: game.rules.write_cards(cards) for seat, cards in held if seat in seen},
    )
