"""A ladder in the terminal."""

from collections.abc import Iterable

from rich.table import Table

from mookao.cli.organiser.display import table_of
from mookao.cli.organiser.times import local_time
from mookao.cli.terminal import printable
from mookao.json_values import Json

ERASED = "(erased)"
_FIGURES = ("Rating", "95% interval", "Score", "Games", "Faults", "Timeouts", "Resigned")


def summary(ladder: Json) -> str:
    games = "{games_finished:,} games of {ruleset} at {table_size} seats".format_map(ladder)
    games += f", and {ladder['games_playing']:,} under way" * bool(ladder["games_playing"])
    is_ending = ladder["ends_at"] and ladder["status"] != "finished"
    until = f" until {local_time(ladder['ends_at'])}" if is_ending else ""
    finality = "The standings are final." if ladder["final"] else "The standings are not final yet."
    ending = f". {finality}" * (ladder["status"] == "finished")
    return printable(f"{ladder['name']}: {ladder['status']}{until}, {games}{ending}")


def standings_table(standings: Iterable[Json], is_finished: bool = False) -> Table:
    def name(row: Json) -> str:
        return (row["name"] or ERASED) + " (offline)" * (not (row["online"] or is_finished))

    table = table_of(
        ("Rank", "Name", *_FIGURES), ((r["member_rank"], name(r), *_figures(r)) for r in standings)
    )
    table.padding = 0  # to leave names some of 80 columns
    return table


def versions_table(versions: Iterable[Json]) -> Table:
    rows = (
        (one["number"], one["version"] + " (current)" * one["current"], *_figures(one)) for one in versions
    )
    return table_of(("Number", "Version", *_FIGURES), rows)


def _figures(row: Json) -> tuple[object, ...]:
    counts = (f"{row[name]:,}" for name in ("games", "faults", "timeouts", "resignations"))
    if row["rating"] is None:
        return None, None, None, *counts
    interval = "{:.0f} to {:.0f}".format(*row["rating_interval"])
    return f"{row['rating']:.0f}", interval, f"{row['score']:.1%}", *counts
