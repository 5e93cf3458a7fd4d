"""What the commands that play many games show: progress, the table of results, and a bot's failure."""

import json
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

import click
from rich.progress import Progress

from mookao.cli.lab.interrupts import CtrlC
from mookao.cli.lab.narration import move_text, seat_labels, table_lines
from mookao.cli.program import program
from mookao.cli.terminal import printable, table_of, terminal, warn
from mookao.json_values import Json
from mookao.lab.arena.plan import Plan
from mookao.lab.arena.results import Played, Stopped
from mookao.lab.arena.workers import play_deals
from mookao.rules.views import show_hand
from mookao_sdk.bots.bot_process import LOAD_SECONDS

_MOVES_SHOWN = 12


@contextmanager
def progress_bar(total: int | None, is_wanted: bool = True, doing: str = "Playing") -> Iterator[Progress]:
    """It has one task, and shows only on a terminal."""
    console = terminal(stderr=True)
    is_shown = is_wanted and console.is_terminal
    bar = Progress(console=console, transient=True, redirect_stdout=False, disable=not is_shown)
    bar.add_task(doing, total=total)
    with bar if is_shown else nullcontext():
        yield bar


@contextmanager
def running(
    plan: Plan, jobs: int, total: int | None, ctrl_c: CtrlC
) -> Iterator[tuple[Iterator[Played], Progress]]:
    """Gives the deals as they come, until Ctrl-C, and a progress bar. A failure ends the command."""
    try:
        with (
            ctrl_c,
            closing(play_deals(plan, jobs, warn)) as deals,
            progress_bar(total, not plan.only_game) as bar,
        ):
            yield ctrl_c.until_pressed(deals), bar
    except OSError as error:
        raise click.ClickException(f"Can't run {jobs} workers: {error.strerror}.") from None
    except Stopped as stopped:
        _report(plan, stopped)
        raise SystemExit(1) from None


def print_bots(bots: Sequence[Json]) -> None:
    def cells(bot: Json) -> tuple[str, ...]:
        wins = (f"{bot['wins']:,}", f"{bot['win_rate']:.1%}", _span(bot["win_rate_interval"]))
        return bot["name"], *wins, f"{bot['score']:.1%}", _span(bot["interval"])

    headings = ("Bot", "Wins", "Win rate", "95% interval", "Score", "95% interval")
    terminal().print(table_of(headings, map(cells, bots), is_narrow=False))


def _span(interval: Sequence[float]) -> str:
    return f"{100 * interval[0]:.1f} to {100 * interval[1]:.1f}"


def _report(plan: Plan, failed: Stopped) -> None:
    console, game = terminal(stderr=True), failed.game
    console.soft_wrap = True
    where = f"In game {failed.game_number}, at seat {failed.seat}, " if game else ""
    console.print(printable(f"Error: {where}{plan.bots[failed.bot]} {failed.failure.what}"), style="bold red")
    if trace := failed.failure.trace:
        console.print("", *map(printable, trace.splitlines()), sep="\n")
    if game is None:
        return
    hand = show_hand(game, failed.seat, game.clock_started_at)
    labels = seat_labels(plan.bots[bot] for bot in plan.seating(failed.game_number))
    console.print(f"\nThe position, before move {game.moves + 1}:")
    console.print(*table_lines(game.rules, hand["table"], labels, {failed.seat: hand["cards"]}), sep="\n")
    if moves := [move_text(game.rules, move).plain for move in hand["legal_moves"]]:
        more = f", and {len(moves) - _MOVES_SHOWN} more" if len(moves) > _MOVES_SHOWN else ""
        console.print(f"  Legal moves: {', '.join(moves[:_MOVES_SHOWN])}{more}")
    console.print(f"\nTo play this game again:\n  {printable(_command_for(plan, failed.game_number))}")


def _command_for(plan: Plan, number: int) -> str:
    found = shutil.which("mookao")
    is_on_path = found and Path(found).parent == Path(sys.executable).parent
    words = ["mookao"] if is_on_path else [sys.executable, "-m", "mookao"]
    words = [program("")] if program("") else words
    words += ["arena", *plan.bots, "--ruleset", plan.ruleset]
    # Not as JSON, whose quotes each of Windows' shells wants otherwise.
    for name, value in plan.rules.items():
        is_word = (
            isinstance(value, str) and value.isalpha() and value.lower() not in ("true", "false", "null")
        )
        words += ["--rules", f"{name}={value if is_word else json.dumps(value)}"]
    if plan.game_seconds:
        words += ["--game-seconds", f"{plan.game_seconds:g}"]
    if plan.load_seconds != LOAD_SECONDS:
        words += ["--load-seconds", f"{plan.load_seconds:g}"]
    words += ["--seed", plan.seed, "--turn-seconds", f"{plan.turn_seconds:g}", "--only-game", str(number)]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
