"""`mookao league`"""

import json
import os
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from mookao.cli import options as options
from mookao.cli.files import delimiter_option, make_room
from mookao.cli.lab.interrupts import CtrlC
from mookao.cli.lab.league_files import SAVED, save_league
from mookao.cli.lab.league_tables import print_league
from mookao.cli.lab.limits import limits_options
from mookao.cli.lab.progress import progress_bar
from mookao.cli.terminal import warn
from mookao.csv_out import Delimiter
from mookao.json_values import Json
from mookao.lab.league.bots import LeagueBot, find_league_bots
from mookao.lab.league.league import League, running_league
from mookao.lab.league.plan import LeaguePlan
from mookao.lab.league.standings import Standings
from mookao.lab.processes.reaper import reaping
from mookao.lab.processes.running import Limits
from mookao.rules.errors import InvalidInput
from mookao.uploads.downloads.reader import Download
from mookao_sdk.bots.finding import has_start_file
from mookao_sdk.bots.launch import Launch

MAX_GAMES_EACH = 1_000_000
_MOST_NAMED = 10


@click.command()
@click.argument("folders", nargs=-1, required=True)
@options.ruleset_option
@options.rules_option
@options.table_size_option
@click.option(
    "--games",
    type=click.IntRange(1, MAX_GAMES_EACH),
    default=1000,
    help="For each bot. Rounded up, so that it has each seat as often.",
)
@options.secret_seed_option
@options.jobs_option
@options.turn_seconds_option
@options.game_seconds_option
@limits_options
@click.option("--with", "named", multiple=True, metavar="BOT", help="One more bot, such as greedy.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="A new folder for the results as CSV, and for each bot's log and faulty games.",
)
@delimiter_option
@options.json_option
def league(
    folders: tuple[str, ...],
    ruleset: str,
    rules: Json,
    table_size: int,
    games: int,
    seed: str,
    jobs: int,
    turn_seconds: float,
    game_seconds: float | None,
    limits: Limits,
    named: tuple[str, ...],
    out: Path | None,
    delimiter: Delimiter,
    as_json: bool,
) -> None:
    """Rate all the bots in FOLDERS, each in a sandbox.

    Every .py file in them plays, and every folder or zip with a bot.py or a run program. Moodle's and
    Canvas's downloads are read as they are, zipped or not. A broken bot loses its own games, and stops nobody
    else's.

    A league has up to 1,000 bots. A download may hold 500,000 files and 20 GB unpacked, and in a zip each
    student may have 5,000 files and 200 MB. A zip with a bot.py or run at its top is one bot. Ctrl-C gives
    the results so far.

    Each student or group has one row, and namesakes become `Jan Nowak (7004)`, with the site's id, or `name
    (2)`. Canvas's files get their own names back, without the -1 of a resubmission. Stray files are left out,
    with a warning. A program must answer one trial Hand to count as loaded, and raising in `finished` is a
    fault that leaves the result standing.

    --out saves results.csv, crosstable.csv (the share of their games in which the row came ahead of the
    column, a tie counting half) and bots/NAME. That has log.txt, with up to 20 kinds of fault and the first
    1 MB that the bot printed, and up to three games for each kind of fault, 20 in all.

    The JSON has `games`, `seconds`, `ruleset`, `table_size`, `seed`, `crosstable` and `bots`, best first,
    each with `name`, `rank`, `games`, `score`, `rating`, `rating_interval`, `faults`, `forfeits`, `path`,
    `site_id`, `late` and any `error`.
    """
    rounds = -(-games // table_size)
    plan = LeaguePlan(ruleset, rules, table_size, rounds, seed, jobs, turn_seconds, game_seconds)
    hidden = [Path(folder) for folder in (*folders, *named) if os.path.exists(folder)]
    limits = replace(limits, hidden=hidden)
    ctrl_c, began = CtrlC(), time.monotonic()
    plan.new_game(1, 0)
    with reaping() as run:
        entrants, downloads = find_league_bots(folders, named, run.folder)
        say_how_read(downloads, entrants)
        _check_enough(entrants, table_size)
        if out:
            make_room(out, "results", *SAVED)
        with ctrl_c, running_league(plan, entrants, run, limits) as league:
            standings = _play(plan, league, ctrl_c)
    if not standings.games:
        ctrl_c.exit_if_pressed(0)
    rows = standings.rows()
    summary = {
        "games": standings.games,
        "seconds": round(time.monotonic() - began, 3),
        "ruleset": ruleset,
        "table_size": table_size,
        "seed": seed,
        "bots": list(rows.values()),
        "crosstable": standings.crosstable([bot for bot, row in rows.items() if row["games"]]),
    }
    if out:  # first, since whoever reads what is printed may stop early
        save_league(out, summary, league, delimiter)
    if as_json:
        click.echo(json.dumps(summary))
    else:
        print_league(summary, league, list(rows), has_files=out is not None)
    ctrl_c.exit_if_pressed(standings.games)


def _play(plan: LeaguePlan, league: League, ctrl_c: CtrlC) -> Standings:
    standings = Standings(league)
    with progress_bar(len(league.entrants)) as bar:
        bar.update(task := bar.task_ids[0], description="Loading")
        for _ in ctrl_c.until_pressed(league.load()):
            bar.advance(task)
        _check_enough(league.entrants, plan.table_size)
        bar.reset(task, description="Playing", total=plan.rounds * len(league.playing))
        for result in ctrl_c.until_pressed(league.results()):
            standings.add(result)
            bar.advance(task)
    return standings


def say_how_read(downloads: dict[Path, Download], entrants: Sequence[LeagueBot]) -> None:
    lines = []
    for path, download in downloads.items():
        if download.site:
            lines.append(f"{path} is a download from {download.site}. Students: {len(download.students):,}.")
        elif has_start_file(path):
            lines.append(f"Each file in {path} plays alone. If it is one bot, name it with --with.")
        lines += [f"Left out {stray}: {why}." for stray, why in list(download.strays.items())[:_MOST_NAMED]]
        if len(download.strays) > _MOST_NAMED:
            lines.append(f"Left out {len(download.strays) - _MOST_NAMED:,} more.")
    lines += [
        f"{one.name}: {one.bot.note}" for one in entrants if isinstance(one.bot, Launch) and one.bot.note
    ]
    for line in lines:
        warn(line)


def _check_enough(entrants: Sequence[LeagueBot], table_size: int) -> None:
    if (playing := sum(entrant.bot is not None for entrant in entrants)) >= table_size:
        return
    for entrant in entrants:
        if entrant.error:
            warn(f"{entrant.name}: {entrant.error}")
    raise InvalidInput(
        f"A table of {table_size} needs {table_size} bots, and {playing} can play. Add one: --with greedy."
    )
