"""What `mookao tournament` shows and saves: standings, live progress and the archive."""

import shlex
import time
from collections.abc import Iterable
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

import click
from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar

from mookao.cli.client import explain
from mookao.cli.files import new_file
from mookao.cli.organiser.display import summary, timetable
from mookao.cli.organiser.target import NO_HOST, Target
from mookao.cli.program import program
from mookao.cli.terminal import printable, show, table_of, terminal
from mookao_sdk import MookaoError
from mookao_sdk.retries import may_pass
from mookao_sdk.types import Standing, Tournament

_POLL_SECONDS = 0.5
_SEALING_SECONDS = 120
_LINES_BESIDE_ROWS = 7
_COUNTS = ("games", "wins", "forfeits", "faults", "timeouts")
_FEW_GAMES = "* Few games, after a late entry or return: ranked by the interval's low end."
_ABSENCES = "Whoever stays away from a game is last in it. Intervals and games leave walkovers out."
_BY_LOT = "(by lot): level with another, so a drawing of lots decided how far it got."
_LUCK = "The win may be luck: these games don't show that the winner is the best. More might."


def standings_table(standings: Iterable[Standing]) -> Group:
    def cells(row: Standing) -> tuple[object, ...]:
        figure = row["ranking_score"] if _had_absences(row) else row["score"]
        score = None if figure is None else f"{figure:.3f}"
        interval = "{:.2f} to {:.2f}".format(*row["interval"])
        # The status has no column of its own, to leave names some of 80 columns.
        name = f"{row['name'] or '-'}{' *' * row['few_games']}"
        status = row["status"].replace("_", "-")
        name += f" ({status})" * (status != "active") + " (by lot)" * row["by_lot"]
        return row["rank"], name, score, interval, *map(row.get, _COUNTS)

    rows = list(standings)
    table = table_of(("Rank", "Name", "Score", "95% interval", *map(str.title, _COUNTS)), map(cells, rows))
    table.padding = 0
    notes = {
        _ABSENCES: any(map(_had_absences, rows)),
        _FEW_GAMES: any(row["few_games"] for row in rows),
        _BY_LOT: any(row["by_lot"] for row in rows),
        _LUCK: any(row.get("may_be_luck") for row in rows),
    }
    return Group(table, *filter(notes.get, notes))


def _had_absences(row: Standing) -> bool:
    return row["ranking_score"] != row["score"] and not row["few_games"]


def time_for_a_move(tournament: Tournament) -> str:
    turn, at_once = (
        tournament["turn_seconds"],
        min(tournament["parallel_games"], tournament["games_per_table"]),
    )
    games = f"{turn:g} s a turn, shared by {at_once:,} games at once" if at_once > 1 else "one game at a time"
    return (
        f"A bot with one thread has {round(turn / at_once, 3):g} s for a move: {games}.\n"
        "A slow one can limit its games at once with `mookao-bot --max-games N`."
    )


def how_it_starts(cup: Target, tournament: Tournament) -> str:
    if not tournament["starts_at"]:
        return f"When everyone is there: {cup.hint('start')} --follow"
    return f"It {timetable(tournament)}. To follow it: {cup.hint('follow')}"


def watch(cup: Target) -> Tournament:
    """Shows the tournament until it is over, and returns it. It sits out the server's outages."""
    console, tournament = terminal(), cup.client.get_tournament(cup.id)
    live = Live(console=console, transient=True, auto_refresh=False) if console.is_terminal else None
    told: object = None
    with live or nullcontext():
        while tournament["digest"] is None:
            leaders, trouble = [], ""
            try:
                tournament = cup.client.get_tournament(cup.id)
                cup.warn(one for one in tournament["warnings"] if one["code"] == NO_HOST)
                if live:
                    most = min(100, max(1, console.height - _LINES_BESIDE_ROWS))
                    leaders = list(islice(cup.client.list_standings(cup.id, page_size=most), most))
            except MookaoError as error:
                if not may_pass(error, has_answered=True):
                    raise
                trouble = f"{explain(error)} Still trying."
            progress = tournament["progress"]
            news: tuple[object, ...] = (
                trouble,
                tournament["status"],
                tournament["clock_stopped"],
                progress["round"],
            )
            news += (tournament["starts_at"],)
            if live:
                bar = ProgressBar(progress["games_planned"] or 1, progress["games_finished"], width=60)
                live.update(
                    Group(trouble or summary(tournament), bar, "", standings_table(leaders)), refresh=True
                )
            elif news != told and not tournament["digest"]:
                click.echo(trouble or summary(tournament))
                told = news
            time.sleep(0 if tournament["digest"] else _POLL_SECONDS)
    cup.warn(one for one in tournament["warnings"] if one["code"] == "series_ended")
    click.echo(summary(tournament))
    show(standings_table(cup.client.list_standings(cup.id)))
    return tournament


def save_archive(cup: Target, path: Path) -> None:
    if cup.client.get_tournament(cup.id)["digest"] is None:  # it may have just ended, and not be sealed yet
        cup.client.retry_seconds = _SEALING_SECONDS
    with new_file(path) as file:
        file.writelines(cup.client.download_archive(cup.id))


def hand_over_archive(cup: Target, path: Path | None) -> None:
    path = path or Path(f"{cup.id}.json")
    save_archive(cup, path)
    click.echo(
        f"Saved the archive. Anyone can check it: {program()} verify {printable(shlex.quote(str(path)))}"
    )
    click.echo(f"Digest: {printable(cup.client.get_tournament(cup.id)['digest'])}")
