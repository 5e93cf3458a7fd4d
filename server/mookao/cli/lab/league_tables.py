"""A league's results in the terminal."""

from collections.abc import Sequence

import click

from mookao.cli.terminal import printable, table_of, terminal
from mookao.json_values import Json
from mookao.lab.league.league import League

_LONGEST_NOTE = 200
_NAME_WIDTH = 16


def print_league(summary: Json, league: League, order: Sequence[int], has_files: bool) -> None:
    headings = ("Rank", "Bot", "Rating", "95% interval", "Score", "Games", "Faults")
    terminal().print(table_of(headings, map(_cells, summary["bots"]), is_narrow=False))
    is_whole = print_crosstable(summary["crosstable"])
    notes = [f"{league.entrants[bot].name}: {note}" for bot in order if (note := _note_on(league, bot))]
    if notes:
        click.echo("\n".join(["", *map(printable, notes)]))
    click.echo(
        f"\n{summary['games']:,} games of {summary['ruleset']} at {summary['table_size']} seats "
        f"in {summary['seconds']:.1f} s, with --seed {summary['seed']}"
    )
    if not has_files and (notes or not is_whole):
        click.echo("--out DIR saves the whole cross-table, and each bot's log and faulty games.")


def out_note(league: League, bot: int) -> str:
    if bot not in league.out_after:
        return ""
    restarts, games = league.logbooks[bot].restarts, league.out_after[bot]
    return f"It crashed or hung {restarts:,} times in {games:,} games, so it forfeited the rest."


def _cells(bot: Json) -> tuple[object, ...]:
    if not bot["games"]:
        return "", bot["name"], "", "didn't load" if "error" in bot else "", "", 0
    low, high = bot["rating_interval"]
    rating = (f"{bot['rating']:.0f}", f"{low:.0f} to {high:.0f}", f"{bot['score']:.1%}")
    return bot["rank"], bot["name"], *rating, f"{bot['games']:,}", f"{bot['faults']:,}"


def print_crosstable(crosstable: Json) -> bool:
    """Prints as many of the best bots as fit across the terminal. Returns whether that is all of them."""
    count = min(len(crosstable["names"]), max(2, (terminal().width - _NAME_WIDTH - 4) // 4))
    is_whole = count == len(crosstable["names"])
    among = "" if is_whole else f", among the best {count}"
    lines = ["", f"Each row's score against each column{among}, in %"]
    lines.append(" " * (_NAME_WIDTH + 4) + "".join(f"{number:4}" for number in range(1, count + 1)))
    for number, (name, scores) in enumerate(zip(crosstable["names"], crosstable["scores"], strict=True), 1):
        cells = "".join("   -" if score is None else f"{100 * score:4.0f}" for score in scores[:count])
        lines.append(f"{number:3} {printable(name):{_NAME_WIDTH}.{_NAME_WIDTH}}{cells}")
    click.echo("\n".join(lines[: count + 3]))
    return is_whole


def _note_on(league: League, bot: int) -> str:
    kinds = league.logbooks[bot].kinds.values()
    commonest = max(kinds, key=lambda kind: kind.count, default=None)
    note = commonest.first.summary() if commonest else league.entrants[bot].error
    short = note if len(note) <= _LONGEST_NOTE else f"{note[:_LONGEST_NOTE]}…"
    return f"{short} {out_note(league, bot)}".strip()
