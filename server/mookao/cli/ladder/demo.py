"""`mookao ladder demo`."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import nullcontext
from functools import partial
from typing import Any

import click
from rich.console import Group
from rich.live import Live

from mookao.bots.house import HOUSE_BOTS
from mookao.cli.client import connect, register, url_option
from mookao.cli.ladder.display import standings_table, summary, versions_table
from mookao.cli.options import ruleset_option
from mookao.cli.organiser.demo_server import demo_server
from mookao.cli.organiser.target import TOKEN_OPTIONS, Target
from mookao.cli.terminal import printable, show, terminal
from mookao.rules.dice import Dice
from mookao_sdk.types import Hand

# How often each plays as `greedy` would, and not at random.
_SKILLS = {"Mućka": 1.0, "Krasula": 0.85, "Łaciata": 0.6, "Burek": 0.3, "Mruczek": 0.0}
_LEARNER = "Mruczek"
_GAMES_AT_ONCE = 12  # for each
_SHOWN_EVERY_SECONDS = 0.5


@click.command()
@ruleset_option
@click.option("--games", type=click.IntRange(1, 10_000), default=200, help="For each version.")
@url_option
@TOKEN_OPTIONS["ladder"]
def demo(ruleset: str, games: int, url: str | None, token: str | None) -> None:
    """Show a ladder filling: five bots enter, and the worst then sends a better version.

    With no --url, and no server at the default one, it starts a temporary server.
    """
    with demo_server(url, token) as (url, token):
        client = connect(url, token) if token else register(url, "Demo admin")
        club_id = client.create_club("Demo")["id"]
        made = client.create_ladder(
            club_id, "Demo", ruleset, games_per_version=games, house_bots=["greedy", "random"]
        )
        ladder = Target("ladder", made["id"], client)
        click.echo(f"Watch it at {printable(ladder.page)}" + ("" if token else f"#token={client.token}"))
        ids = {name: _enter(ladder, club_id, name) for name in _SKILLS}
        skills = {ids[name]: skill for name, skill in _SKILLS.items()}
        _play_until_ranked(ladder, skills)
        click.echo(f"{_LEARNER} sends a better bot.")
        client.act_as(ids[_LEARNER]).enter_ladder(ladder.id, "second")
        _play_until_ranked(ladder, skills | {ids[_LEARNER]: 1.0})
        click.echo(summary(client.get_ladder(ladder.id)))
        show(standings_table(client.list_ladder_standings(ladder.id)))
        click.echo(f"\n{_LEARNER}'s versions:")
        show(versions_table(client.list_versions(ladder.id, ids[_LEARNER])))


def _enter(ladder: Target, club_id: str, name: str) -> str:
    """Makes a member that the admin manages, enters it, and returns its id."""
    player_id = ladder.client.add_member(club_id, name=name, managed=True, kind="bot")["player_id"]
    member = ladder.client.act_as(player_id)
    member.update_player(max_games=_GAMES_AT_ONCE)
    member.enter_ladder(ladder.id, "first")
    return player_id


def _play_until_ranked(ladder: Target, skills: dict[str, float]) -> None:
    client, console = ladder.client, terminal()
    live = Live(console=console, transient=True, auto_refresh=False) if console.is_terminal else None
    stop = threading.Event()
    with ThreadPoolExecutor(len(skills)) as threads, live or nullcontext():
        bots = [
            threads.submit(client.act_as(player_id).run_bot, partial(_move, skill), stop=stop)
            for player_id, skill in skills.items()
        ]
        try:
            while not (ended := wait(bots, _SHOWN_EVERY_SECONDS).done):
                now, rows = client.get_ladder(ladder.id), list(client.list_ladder_standings(ladder.id))
                if not now["games_playing"] and all(row["rank"] for row in rows if row["player_id"]):
                    return
                if live:
                    live.update(Group(summary(now), standings_table(rows)), refresh=True)
            ended.pop().result()  # raises the error that ended it
        finally:
            stop.set()


def _move(skill: float, hand: Hand) -> Any:
    bot = HOUSE_BOTS["greedy" if random.random() < skill else "random"]
    return bot.choose(dict(hand), Dice(random.randbytes(8).hex(), "choice"))
