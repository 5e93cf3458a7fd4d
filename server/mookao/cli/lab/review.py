"""`mookao review`"""

import json
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from mookao.cli import options
from mookao.cli.files import FILE, make_room, save_file
from mookao.cli.lab.interrupts import CtrlC
from mookao.cli.lab.progress import progress_bar
from mookao.cli.lab.review_text import print_review
from mookao.cli.terminal import printable, warn
from mookao.json_values import Json, quote
from mookao.lab.processes.reaper import reaping
from mookao.lab.review.chances import EFFORT, Weighed, weigh_all
from mookao.lab.review.files import records_in
from mookao.lab.review.page import review_page
from mookao.lab.review.report import SeatInGame, report, seat_in
from mookao.lab.sharing import share_out
from mookao.rules.errors import InvalidInput

MAX_DECISIONS = 100_000
_ROLLOUTS_WORTH_A_WORKER = 6000  # which take about twice as long as a worker takes to start
_NAMES_SHOWN = 12


@click.command()
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
@click.option("--seat", type=click.IntRange(0), help="Review only this seat.  [default: every seat]")
@click.option("--player", metavar="NAME", help="Review only the seats with this name or player id.")
@click.option("--games", type=click.IntRange(1), help="Review only the first so many games.")
@click.option(
    "--effort",
    type=click.IntRange(100, 1_000_000),
    default=EFFORT,
    help="Rollouts for each decision. Four times as many find mistakes half as big.",
)
@click.option("--top", type=click.IntRange(0), default=5, help="How many of the mistakes to print.")
@click.option("--html", type=FILE, help="Also save a page with every mistake, and a graph of each game.")
@options.language_option
@click.option("--seed", default="", help="Another seed samples other worlds.")
@options.jobs_option
@options.encoding_option
@options.json_option
def review(
    paths: tuple[Path, ...],
    seat: int | None,
    player: str | None,
    games: int | None,
    effort: int,
    top: int,
    html: Path | None,
    language: str,
    seed: str,
    jobs: int,
    encoding: str,
    as_json: bool,
) -> None:
    """Find what each move cost, from what its seat knew.

    Each PATH is a record, a folder of them, a tournament's archive, or an export of history.

    It takes up to 100,000 turns, and skips moves that were made for a seat. The page shows up to 200 seats'
    games, costliest first. Ctrl-C gives the review of the games that are done, and exits with 130.

    In the JSON, a chance of 50% is 0.5. `habits` has every kind of loss, with `may_be_luck`, and `games` the
    graphs' `chances`. `decisions`, costliest first, each have `game_id`, `game` (an index into `games`),
    `file`, `seat`, `player`, the move's `number`, `played`, `best`, `loss`, `loss_interval`, `mistake`,
    `kind`, `chance`, `worlds`, all the `moves` with their chances, and what the seat saw: `cards`,
    `known_cards` and `table`.
    """
    if seat is not None and player is not None:
        raise click.UsageError("Give --seat or --player, not both.")
    if html and html.suffix.lower() not in (".html", ".htm"):  # or a slip would overwrite a record
        raise click.UsageError(f"--html names the page to save, such as review.html, not {printable(html)}.")
    seats = _read(paths, encoding, seat, player, games)
    if html:
        make_room(html.parent, "the page")
    with (ctrl_c := CtrlC()), closing(_weighed(seats, effort, seed, jobs)) as weighed:
        reviewed = report(seats, ctrl_c.until_pressed(weighed))
    reviewed.update(effort=effort, seed=seed)
    done = len({game["file"] for game in reviewed["games"]})
    if not done:
        ctrl_c.exit_if_pressed(0)
    if html:
        save_file(html, review_page(reviewed, language).encode())
    if as_json:
        click.echo(json.dumps(reviewed))
    else:
        print_review(reviewed, top)
    if html:
        warn(f"Saved {html}")
    ctrl_c.exit_if_pressed(done)


def _read(
    paths: Sequence[Path], encoding: str, seat: int | None, player: str | None, most_games: int | None
) -> list[SeatInGame]:
    found, names, games, decisions, passed_over = list[SeatInGame](), dict[str, None](), 0, 0, 0
    with progress_bar(None, doing="Reading"):
        for where, record in records_in(paths, encoding, warn):
            names |= dict.fromkeys(filter(None, (each.get("name") for each in record["seats"])))
            seats = [seat_in(where, record, n) for n in _seats_of(record, seat, player)]
            if not any(each.decisions for each in seats):
                passed_over += 1
                continue
            found += (each for each in seats if each.decisions)
            if (decisions := decisions + sum(len(each.decisions) for each in seats)) > MAX_DECISIONS:
                raise InvalidInput(f"A review takes up to {MAX_DECISIONS:,} turns. Add --games {games}.")
            if (games := games + 1) == most_games:
                break
    whose = quote(player) if player is not None else "any seat" if seat is None else f"seat {seat}"
    if not found:
        known = ", ".join(map(quote, list(names)[:_NAMES_SHOWN])) + ", …" * (len(names) > _NAMES_SHOWN)
        raise InvalidInput(
            f"No game here has a move of {whose}." + f" The players are: {known}." * bool(names)
        )
    if passed_over:
        warn(f"Left out, with no move of {whose}: {passed_over:,} of {passed_over + games:,} games.")
    return found


def _seats_of(record: Json, seat: int | None, player: str | None) -> Iterator[int]:
    for number, each in enumerate(record["seats"]):
        if seat in (None, number) and (player is None or player in (each.get("name"), each["player_id"])):
            yield number


def _weighed(seats: Sequence[SeatInGame], effort: int, seed: str, jobs: int) -> Generator[Weighed]:
    decisions = [decision for seat in seats for decision in seat.decisions]
    jobs = min(jobs, len(decisions) * effort // _ROLLOUTS_WORTH_A_WORKER)
    with (
        reaping() as run,
        closing(share_out(partial(weigh_all, effort, seed), decisions, jobs, run)) as results,
        progress_bar(len(decisions), doing="Reviewing") as bar,
    ):
        for result in results:
            bar.advance(bar.task_ids[0])
            yield result
