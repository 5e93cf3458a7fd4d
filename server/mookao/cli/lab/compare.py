"""`mookao compare`"""

import json
import time

import click

from mookao.cli import options as options
from mookao.cli.lab.interrupts import CtrlC
from mookao.cli.lab.progress import print_bots, running
from mookao.cli.terminal import printable
from mookao.json_values import Json
from mookao.lab.arena.plan import Plan
from mookao.lab.arena.scores import ArenaScores, mean_score
from mookao.lab.sprt import EVEN, Sprt

_CHANCE = options.Number(0, 0.5, min_open=True, max_open=True)


@click.command()
@click.argument("new")
@click.argument("old")
@options.ruleset_option
@options.rules_option
@click.option(
    "--seats", type=click.IntRange(2, 32), default=2, help="NEW takes one seat, and OLD all the others."
)
@click.option(
    "--margin",
    type=options.Number(0.001, 0.25),
    default=0.02,
    help="The gain worth finding: 0.02 is a score of 52%. Half of it takes four times the games.",
)
@click.option(
    "--alpha", type=_CHANCE, default=0.05, help='The chance of "better" for a bot that is only equal.'
)
@click.option("--beta", type=_CHANCE, default=0.05, help='The chance of "not better" for one a margin ahead.')
@click.option(
    "--max-games", type=click.IntRange(1, options.MAX_GAMES), default=1_000_000, help="Give up after so many."
)
@options.seed_option
@options.jobs_option
@options.turn_seconds_option
@options.game_seconds_option
@options.load_seconds_option
@options.json_option
def compare(
    new: str,
    old: str,
    ruleset: str,
    rules: Json,
    seats: int,
    margin: float,
    alpha: float,
    beta: float,
    max_games: int,
    seed: str,
    jobs: int,
    turn_seconds: float,
    game_seconds: float | None,
    load_seconds: float,
    as_json: bool,
) -> None:
    """Find out whether NEW is better than OLD.

    It plays paired deals only until a sequential test (SPRT) can say. Bots are named as for `arena`.

    It exits with 0 for any verdict. The JSON has `verdict` (`better`, `not_better` or `undecided`), the
    log-likelihood ratio `llr` and its `bounds`, the arena's counts, and NEW's figures as `new`.
    """
    bots, deals = (new, *[old] * (seats - 1)), -(-max_games // seats)
    plan = Plan(bots, ruleset, seed, deals, rules, turn_seconds, game_seconds, load_seconds)
    scores, test, began = ArenaScores(plan.bots), Sprt(margin, alpha, beta), time.monotonic()
    (low, high), ctrl_c = test.bounds, CtrlC()
    with running(plan, jobs, 1, ctrl_c) as (played, bar):
        for deal in played:
            scores.add(deal)
            if test.add(mean_score(deal, 0)) != "undecided":
                break
            leaning, bound = ("better", high) if test.llr > 0 else ("not better", low)
            description = f"{scores.games:,} games, towards {leaning:<10}"
            bar.update(bar.task_ids[0], description=description, completed=test.llr / bound)
    seconds = time.monotonic() - began
    if not scores.deals:
        ctrl_c.exit_if_pressed(0)
    summary = scores.summary(0)
    if as_json:
        counts = {
            "games": scores.games,
            "moves": scores.moves,
            "seconds": round(seconds, 3),
            "deals": scores.deals,
        }
        weighed = {"verdict": test.verdict, "llr": test.llr, "bounds": [low, high]}
        click.echo(json.dumps({**weighed, **counts, "ruleset": ruleset, "seed": seed, "new": summary}))
        return ctrl_c.exit_if_pressed(scores.games)
    print_bots([summary])
    click.echo(
        f"\n{scores.games:,} games of {ruleset} at {seats} seats in {seconds:.1f} s, with --seed {seed}"
    )
    sentence = {
        "better": f"Better: {new} beats {old}.",
        "not_better": f"Not better: {new} scores less than {EVEN + margin:.1%} against {old}.",
        "undecided": "Undecided so far."
        if ctrl_c.was_pressed
        else "Undecided: raise --max-games or --margin.",
    }
    click.secho(printable(sentence[test.verdict]), bold=True)
    ctrl_c.exit_if_pressed(scores.games)
