"""`mookao replay`"""

import json
import sys
from collections.abc import Container, Sequence
from typing import IO, NamedTuple

import click
from msgspec.structs import replace
from rich.text import Text

from mookao.cli.lab.asking import Opinion
from mookao.cli.lab.narration import event_lines, seat_labels, table_lines
from mookao.cli.options import TURN_SECONDS
from mookao.cli.terminal import printable, terminal
from mookao.json_values import Json
from mookao.lab.record_file import read_record
from mookao.rules import replay as records
from mookao.rules.errors import InvalidInput
from mookao.rules.game import Game
from mookao.rules.views import show_events, show_table

_LEAST_SECONDS = 10
_KEYS = "Enter or → next, b or ← back, s start, e end, q quit"
# ←, ↑ and Backspace, as a terminal sends them and as Windows does.
_BACK = ("b", "\x1b[D", "\x1b[A", "\x7f", "\xe0K", "\xe0H", "\x00K", "\x00H", "\b")


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--seat", type=click.IntRange(0), help="Show only what this seat saw.  [default: all hands open]"
)
@click.option("--all", "at_once", is_flag=True, help="Print every move without waiting for keys.")
@click.option(
    "--ask",
    metavar="BOT",
    help="Show where this bot, knowing only what --seat knew, would have played otherwise.",
)
@click.option(
    "--turn-seconds",
    type=TURN_SECONDS,
    help=f"For --ask: the bot's time for a move.  [default: the game's, and at least {_LEAST_SECONDS}]",
)
@click.option("--json", "as_json", is_flag=True, help="For --ask: print the differences as JSON.")
def replay(
    file: IO[bytes],
    seat: int | None,
    at_once: bool,
    ask: str | None,
    turn_seconds: float | None,
    as_json: bool,
) -> None:
    """Step through a game's record, or ask a bot about it.

    FILE comes from `mookao-bot --records`, `arena --records`, `play --record` or GET /v1/games/{id}/record.
    BOT is named as for `arena`.

    With --ask, the game follows the record, whatever the bot answers, and its `finished` isn't called, so one
    that learns saves nothing. A turn that timed out, a call or moo that does nothing, and the order of the
    cards under the top one are no differences. A bot that uses `random` agrees with itself only in the lab's
    records. If it fails where the seat didn't, the exit code is 1; after three faults it isn't asked again.

    The JSON has `bot`, `seat`, `turns` and `differences`, each with the move's `number`, what was `made`, the
    bot's `move` or `fault`, and the `hand`. FILE may have up to 64 MB.
    """
    if ask is None and (as_json or turn_seconds):
        raise click.UsageError("--json and --turn-seconds need --ask.")
    if as_json and at_once:
        raise click.UsageError("--json prints only the differences, so it takes no --all.")
    try:
        record = read_record(file)
        game = records.check_record(record)
    except InvalidInput as refusal:
        raise click.ClickException(printable(f"{getattr(file, 'name', 'The input')}: {refusal}")) from None
    seats = len(game.seats)
    if seat is not None and seat >= seats:
        raise click.ClickException(f"This game has seats 0 to {seats - 1}, so there is no seat {seat}.")
    labels = seat_labels(each.get("name") for each in record["seats"])
    if ask is None:
        _show(record, labels, range(seats) if seat is None else (seat,), at_once)
        return
    if seat is None:
        raise click.UsageError(f"--ask needs --seat N. The seats are: {', '.join(labels)}.")
    seconds = turn_seconds or max(record["turn_seconds"], _LEAST_SECONDS)
    opinion = Opinion(record, game.rules, labels, seat, ask, seconds)
    if as_json:
        click.echo(json.dumps(opinion.as_json()))
    else:
        if at_once:
            _show(record, labels, (seat,), at_once, opinion)
        else:
            _show_differences(record, opinion)
        click.echo(opinion.summary())
    if opinion.has_new_fault:
        raise SystemExit(1)


def _show_differences(record: Json, opinion: Opinion) -> None:
    for number, answer in opinion.notable.items():
        lines = [*opinion.table_before(answer), opinion.made(answer), *opinion.advice(answer)]
        terminal().print(_title(number, record), *lines, "", sep="\n", soft_wrap=True)


def _show(
    record: Json, labels: Sequence[str], seen: Container[int], at_once: bool, opinion: Opinion | None = None
) -> None:
    console, frames = terminal(), _frames(record, labels, seen, opinion)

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


def _frames(
    record: Json, labels: Sequence[str], seen: Container[int], opinion: Opinion | None
) -> list[_Frame]:
    """There is a frame for the deal, and one for each move."""
    frames: list[_Frame] = []
    told = 0
    for referee in records.replay(record):
        game = referee.game
        lines = event_lines(game.rules, show_events(game, referee.events[told:], told + 1, seen, {}), labels)
        told = game.version
        if lines or (game.position and not frames):
            title = _title(game.moves, record) if game.moves else Text(game.rules.title, "reverse")
            if opinion and game.moves in opinion.notable and game.status != "aborted":
                lines += opinion.advice(opinion.notable[game.moves])
            seats = list(map(replace, game.seats)) if game.settings.stand_in else game.seats
            then = replace(game, position=game.position and game.position.copy(), seats=seats)
            frames.append(_Frame([title, *lines], then))
    return frames


def _title(number: int, record: Json) -> Text:
    return Text(f"Move {number} of {len(record['moves'])}", "reverse")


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
