"""`mookao replay`"""

import sys
from collections.abc import Container, Sequence
from typing import IO

import click
from rich.text import Text

from mookao.cli.narration import event_lines, printable, seat_labels, table_lines, terminal
from mookao.lab.json_file import read_json
from mookao.rules import replay as records
from mookao.rules.errors import InvalidInput, Json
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
    frames = _frames(record, range(seats) if seat is None else (seat,))
    console = terminal()
    if at_once or not (sys.stdin.isatty() and sys.stdout.isatty()):
        for frame in frames:
            console.print(frame, "", sep="\n", soft_wrap=True)
        return
    shown = 0
    while shown < len(frames):
        console.print(frames[shown], Text(_KEYS, "dim"), "", sep="\n")
        key = click.getchar()
        if key in ("q", "\x1b"):
            return
        shown = max(0, shown - 1) if key in _BACK else {"s": 0, "e": len(frames) - 1}.get(key, shown + 1)


def _frames(record: Json, seen: Container[int]) -> list[Text]:
    """One for the deal, and one for each move."""
    labels = seat_labels(seat.get("name") for seat in record["seats"])
    frames: list[Text] = []
    told = 0
    for referee in records.replay(record):
        game = referee.game
        lines = event_lines(show_events(game, referee.events[told:], told + 1, seen, {}), labels)
        told = game.version
        if lines or (game.position and not frames):
            title = f"Move {game.moves} of {len(record['moves'])}" if game.moves else game.rules.title
            frames.append(Text("\n").join([Text(title, "reverse"), *lines, *_table(game, labels, seen)]))
    return frames


def _table(game: Game, labels: Sequence[str], seen: Container[int]) -> list[Text]:
    table = show_table(game)
    if table is None or game.position is None:
        return []
    held = enumerate(game.position.hands)
    return table_lines(
        table, labels, {seat: game.rules.write_cards(cards) for seat, cards in held if seat in seen}
    )
