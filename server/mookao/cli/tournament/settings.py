"""The flags for a tournament's settings, and `mookao tournament change` and `copy`."""

from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

from mookao.bots.house import HOUSE_BOTS
from mookao.cli.client import Command
from mookao.cli.options import TURN_SECONDS, rules_option
from mookao.cli.organiser.display import summary
from mookao.cli.organiser.target import Target, with_tournament
from mookao.cli.organiser.times import read_start
from mookao.cli.terminal import printable
from mookao.cli.tournament.display import how_it_starts
from mookao.competition.options import Options
from mookao.json_values import Json, quote
from mookao.rules.game import DEFAULT_MAX_TIMEOUTS, DEFAULT_TURN_MS
from mookao.rules.registry import RULESETS
from mookao.shapes import described_fields
from mookao_sdk import Client

_NEEDED = {"ruleset": "mookao", "table_size": 4, "rounds": 3}  # the API has no default for these
_NONE = "none"


def settings_options(is_new: bool) -> Callable[[Command], Command]:
    """Makes a decorator that adds a flag for each setting. The server checks their bounds."""

    def option(name: str, default: object = None, **how: Any) -> Callable[[Command], Command]:
        flag = name.replace("_", "-")
        has_opposite = how.get("is_flag") and (default or not is_new)
        default = _NEEDED.get(name, default) if is_new else None
        return click.option(f"--{flag}" + f"/--no-{flag}" * bool(has_opposite), default=default, **how)

    flags = [
        option("ruleset", type=click.Choice(list(RULESETS), case_sensitive=False), help="The game."),
        rules_option,
        *(
            option(
                field.name,
                field.default,
                type=click.Choice(field.choices) if field.choices else field.kind,
                is_flag=field.kind is bool,
                help=field.about.description,
            )
            for field in described_fields(Options)
        ),
        option("turn_seconds", DEFAULT_TURN_MS // 1000, type=TURN_SECONDS, help="For each turn."),
        option("max_timeouts", DEFAULT_MAX_TIMEOUTS, type=int, help="So many in a row resign the seat."),
        option("listed", False, is_flag=True, help="Show it in the server's public list."),
        option("starts_at", metavar="TIME", help='It starts by itself then: "2027-03-05 20:00", or never.'),
        option("repeat", type=click.Choice(["week", "never"]), help="At the same time in --time-zone."),
        option("time_zone", metavar="ZONE", help="Such as Europe/Warsaw. --starts-at is read in it."),
        option(
            "stand_in",
            type=click.Choice([*HOUSE_BOTS, _NONE]),
            help="This house bot moves for a player whose clock has run out, until that player is back.",
        ),
        click.option(
            "--pool", "pool_id", metavar="ID", help=f"Rate it in this pool, under its rules; or {_NONE}."
        ),
        click.option(
            "--metadata", multiple=True, metavar="KEY=VALUE", help="Its games carry it too. May be repeated."
        ),
    ]

    def decorate(command: Command) -> Command:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return decorate


def wanted_settings(flags: Json, client: Client, repeat: Json | None = None) -> Json:
    """Turns the flags that were given into a request's fields. `repeat` is the tournament's, if any."""
    source = click.get_current_context().get_parameter_source
    given = {name: value for name, value in flags.items() if source(name) is not ParameterSource.DEFAULT}
    has_own_zone, zone = "time_zone" in given, given.pop("time_zone", repeat and repeat["time_zone"])
    if "starts_at" in given:
        given["starts_at"] = read_start(given["starts_at"], zone)
    if given.get("repeat") == "never":
        given["repeat"] = {}
    elif "repeat" in given or (repeat and has_own_zone):
        if not zone:
            raise click.UsageError("--repeat needs --time-zone, such as Europe/Warsaw.")
        given["repeat"] = {"every": "week", "time_zone": zone}
    elif has_own_zone and "starts_at" not in given:
        raise click.UsageError("--time-zone needs --starts-at or --repeat.")
    given |= {name: "" for name in ("stand_in", "pool_id") if given.get(name) == _NONE}
    if "metadata" in given:
        given["metadata"] = dict(map(_key_and_value, filter(None, given["metadata"])))
    if given.get("pool_id"):
        pool = client.get_pool(given["pool_id"])
        given = {"ruleset": pool["ruleset"], "rules": pool["rules"]} | given
    return given


def new_settings(flags: Json, client: Client) -> Json:
    return _NEEDED | wanted_settings(flags, client)


@click.command()
@with_tournament
@click.option("--name", help="Its new name.")
@settings_options(is_new=False)
def change(cup: Target, **flags: Any) -> None:
    """Change its settings, until it starts. The later ones of its series take the changes over.

    --rules replaces all its rules, and --metadata all its metadata.
    """
    if not (wanted := wanted_settings(flags, cup.client, cup.client.get_tournament(cup.id)["repeat"])):
        raise click.UsageError("Say what to change, such as --rounds 4.")
    changed = cup.client.update_tournament(cup.id, **wanted)
    cup.warn(changed["warnings"])
    click.echo(summary(changed))


@click.command()
@with_tournament
@click.option("--name", help="The copy's name.")
@click.option(
    "--entrants", "copy_entrants", is_flag=True, help="Enter its entrants again. They keep their tokens."
)
@settings_options(is_new=False)
def copy(original: Target, **flags: Any) -> None:
    """Create a tournament with the settings of an earlier one, but for its time and the flags given."""
    made = original.client.create_tournament(copy_of=original.id, **wanted_settings(flags, original.client))
    cup = Target("tournament", made["id"], original.client)
    cup.warn(made["warnings"])
    if not click.get_current_context().params["token"]:
        cup.save_token()
    click.echo(f"Created the tournament {cup.id}\n{summary(made)}")
    click.echo(f"Anyone can watch at {printable(cup.page)}\n{how_it_starts(cup, made)}")


def _key_and_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise click.BadParameter(f"{quote(text)} is not KEY=VALUE.", param_hint="--metadata")
    return key, value
