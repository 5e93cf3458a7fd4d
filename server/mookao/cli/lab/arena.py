"""`mookao arena`"""

import json
import time
from pathlib import Path

import click

from mookao.cli import options as options
from mookao.cli.files import make_room
from mookao.cli.lab.interrupts import CtrlC
from mookao.cli.lab.narration import seat_labels
from mookao.cli.lab.progress import print_bots, running
from mookao.cli.terminal import counted
from mookao.json_values import Json
from mookao.lab.arena.plan import Plan
from mookao.lab.arena.scores import ArenaScores


@click.command()
@click.argument("bots", nargs=-1, required=True)
@options.ruleset_option
@options.rules_option
@click.option(
    "--games",
    type=click.IntRange(1, options.MAX_GAMES),
    default=1000,
    help="Rounded up, so that each deal is played in every rotation of the seats.",
)
@options.seed_option
@options.jobs_option
@options.turn_seconds_option
@options.game_seconds_option
@options.load_seconds_option
@click.option("--records", type=click.Path(file_okay=False), help="A folder to save each game's record in.")
@click.option(
    "--only-game",
    type=click.IntRange(1, options.MAX_GAMES),
    metavar="N",
    help="Play only the Nth game of this seed. breakpoint() works.",
)
@options.json_option
def arena(
    bots: tuple[str, ...],
    ruleset: str,
    rules: Json,
    games: int,
    seed: str,
    jobs: int,
    turn_seconds: float,
    game_seconds: float | None,
    load_seconds: float,
    records: str | None,
    only_game: int | None,
    as_json: bool,
) -> None:
    """Play bots against each other, with no server.

    Each of BOTS takes one seat: a house bot (random, greedy, ismcts), a file as bot.py:play, a module as
    package.module:play, a program as "cmd:node bot.mjs", or a folder with a bot.py or a run program.

    It exits with 1 at a bot's first fault. Ctrl-C prints the results so far, and exits with 130.

    The JSON has `games`, `deals`, `moves`, `seconds`, `ruleset`, `seed` and `bots`, in the order named, each
    with `name`, `wins`, `win_rate`, `win_rate_interval`, `score` and its `interval`. Whatever bots print goes
    to standard error.
    """
    deals = 1 if only_game else -(-games // len(bots))
    plan = Plan(
        bots, ruleset, seed, deals, rules, turn_seconds, game_seconds, load_seconds, records, only_game
    )
    scores, ctrl_c, began = ArenaScores(bots), CtrlC(), time.monotonic()
    with running(plan, jobs, deals, ctrl_c) as (played, bar):
        plan.check()
        if records is not None:
            make_room(Path(records), "records", "game-*.json")
        for deal in played:
            scores.add(deal)
            bar.update(bar.task_ids[0], completed=scores.deals)
    seconds, deals = time.monotonic() - began, scores.deals
    if not deals:
        ctrl_c.exit_if_pressed(0)
    summaries = [scores.summary(bot) for bot in range(len(bots))]
    if as_json:
        counts = {"games": scores.games, "moves": scores.moves, "seconds": round(seconds, 3), "deals": deals}
        click.echo(json.dumps({**counts, "ruleset": ruleset, "seed": seed, "bots": summaries}))
    elif only_game:
        seating = plan.seating(only_game)
        labels = seat_labels(bots[bot] for bot in seating)
        order = sorted((deal.places[0][bot], label) for bot, label in zip(seating, labels, strict=True))
        places = ", ".join(f"{place}. {label}" for place, label in order)
        click.echo(f"Game {only_game} ends after {scores.moves} moves: {places}")
    else:
        print_bots(summaries)
        click.echo(
            f"\n{counted(scores.games, 'game')} of {ruleset} ({counted(deals, 'deal')}) in {seconds:.1f} s, "
            f"with --seed {seed}"
        )
    ctrl_c.exit_if_pressed(scores.games)
