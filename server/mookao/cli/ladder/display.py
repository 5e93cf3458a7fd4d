"""A ladder in the terminal."""

from collections.abc import Iterable, Mapping
from typing import Any

from rich.table import Table

from mookao.cli.organiser.times import local_time
from mookao.cli.terminal import printable, table_of
from mookao_sdk.types import Ladder, LadderStanding, Version

ERASED = "(erased)"
_FIGURES = ("Rating", "95% interval", "Score", "Games", "Faults", "Timeouts", "Resigned")


def summary(ladder: Ladder) -> str:
    games = "{games_finished:,} games of {ruleset} at {table_size} seats".format_map(ladder)
    games += f", and {ladder['games_playing']:,} under way" * bool(ladder["games_playing"])
    ends_at = ladder["ends_at"]
    until = f" until {local_time(ends_at)}" if ends_at and ladder["status"] != "finished" else ""
    finality = "The standings are final." if ladder["final"] else "The standings are not final yet."
    ending = f". {finality}" * (ladder["status"] == "finished")
    return printable(f"{ladder['name']}: {ladder['status']}{until}, {games}{ending}")


def time_allowed(ladder: Ladder) -> str:
    whole = ladder.get("game_seconds")
    in_a_game = f", and {whole:g} s for all its moves in a game" if whole else ""
    return f"A bot has {ladder['turn_seconds']:g} s for a move{in_a_game}."


def standings_table(standings: Iterable[LadderStanding], is_finished: bool = False) -> Table:
    def name(row: LadderStanding) -> str:
        return (row["name"] or ERASED) + " (offline)" * (not (row["online"] or is_finished))

    table = table_of(
        ("Rank", "Name", *_FIGURES), ((r["member_rank"], name(r), *_figures(r)) for r in standings)
    )
    table.padding = 0  # to leave names some of 80 columns
    return table


def versions_table(versions: Iterable[Version]) -> Table:
    rows = (
        (one["number"], one["version"] + " (current)" * one["current"], *_figures(one)) for one in versions
    )
    return table_of(("Number", "Version", *_FIGURES), rows)


def _figures(row: Mapping[str, Any]) -> tuple[object, ...]:
    counts = (f"{row[name]:,}" for name in ("games", "faults", "timeouts", "resignations"))
    if row["rating"] is None:
        return None, None, None, *counts
    interval = "{:.0f} to {:.0f}".format(*row["rating_interval"])
    return f"{row['rating']:.0f}", interval, f"{row['score']:.1%}", *counts
