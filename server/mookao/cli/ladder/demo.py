"""`mookao ladder demo`."""

import random
import time
from contextlib import nullcontext

import click
from rich.console import Group
from rich.live import Live

from mookao.bots.house import HOUSE_BOTS
from mookao.cli.client import url_option
from mookao.cli.ladder.client import LadderClient
from mookao.cli.ladder.display import standings_table, summary, versions_table
from mookao.cli.options import ruleset_option
from mookao.cli.organiser.demo_server import demo_server
from mookao.cli.organiser.display import show
from mookao.cli.terminal import printable, terminal
from mookao.json_values import Json
from mookao.rules.dice import Dice

# How often each plays as `greedy` would, and not at random.
_SKILLS = {"Mućka": 1.0, "Krasula": 0.85, "Łaciata": 0.6, "Burek": 0.3, "Mruczek": 0.0}
_LEARNER = "Mruczek"
_GAMES_AT_ONCE = 12  # for each
_SHOWN_EVERY_SECONDS = 0.5


@click.command()
@ruleset_option
@click.option("--games", type=click.IntRange(1, 10_000), default=200, help="For each version.")
@url_option
@LadderClient.token_option
def demo(ruleset: str, games: int, url: str | None, token: str | None) -> None:
    """Show a ladder filling: five bots enter, and the worst then sends a better version.

    With no --url, and no server at the default one, it starts a temporary server.
    """
    with demo_server(url, token) as found:
        client = LadderClient(*found)
        if not client.token:
            client.register("Demo admin")
        club_id = client.ask("POST", "/v1/clubs", json={"name": "Demo"})["id"]
        settings = {"name": "Demo", "ruleset": ruleset, "table_size": 2, "games_per_version": games}
        client.create(settings | {"club_id": club_id, "house_bots": ["greedy", "random"]})
        click.echo(f"Watch it at {printable(client.page)}" + ("" if found[1] else f"#token={client.token}"))
        members = {name: _enter(client, club_id, name) for name in _SKILLS}
        skills = {members[name].token_owner: skill for name, skill in _SKILLS.items()}
        _play_until_ranked(client, skills)
        click.echo(f"{_LEARNER} sends a better bot.")
        learner = members[_LEARNER]
        learner.ask("POST", "/entrants", json={"version": "second"})
        _play_until_ranked(client, skills | {learner.token_owner: 1.0})
        click.echo(summary(client.ask("GET", "")))
        show(standings_table(client.items("/standings")))
        click.echo(f"\n{_LEARNER}'s versions:")
        show(versions_table(learner.items("/entrants/me/versions")))


def _enter(admin: LadderClient, club_id: str, name: str) -> LadderClient:
    new = {"name": name, "managed": True, "kind": "bot"}
    member = LadderClient(
        admin.url, admin.ask("POST", f"/v1/clubs/{club_id}/members", json=new)["token"], admin.id
    )
    member.ask("PATCH", "/v1/players/me", json={"max_games": _GAMES_AT_ONCE})
    member.ask("POST", "/entrants", json={"version": "first"})
    return member


def _play_until_ranked(client: LadderClient, skills: dict[str, float]) -> None:
    console = terminal()
    live = Live(console=console, transient=True, auto_refresh=False) if console.is_terminal else None
    moves: list[Json] = []
    show_at = 0.0
    with live or nullcontext():
        while True:
            asked = {"moves": moves, "managed": True, "wait": _SHOWN_EVERY_SECONDS}
            turns = client.ask("POST", "/v1/turns", json=asked)["turns"]
            moves = [
                _move(hand, skills[hand["player_id"]]) for hand in turns if hand["ladder_id"] == client.id
            ]
            if time.monotonic() > show_at:
                ladder, rows = client.ask("GET", ""), list(client.items("/standings"))
                if not ladder["games_playing"] and all(row["rank"] for row in rows if row["player_id"]):
                    return
                if live:
                    live.update(Group(summary(ladder), standings_table(rows)), refresh=True)
                show_at = time.monotonic() + _SHOWN_EVERY_SECONDS


def _move(hand: Json, skill: float) -> Json:
    bot = HOUSE_BOTS["greedy" if random.random() < skill else "random"]
    move = bot.choose(hand, Dice(random.randbytes(8).hex(), "choice"))
    return {"game_id": hand["game_id"], "turn_token": hand["turn_token"], "move": move}
