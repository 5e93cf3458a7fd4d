"""Finding the entrant or member that the organiser means."""

import re
from collections.abc import Iterable

import click

from mookao.cli.terminal import printable
from mookao.json_values import Json, quote
from mookao.names import name_key, trim

_NUMBER = re.compile(r" \([0-9.]+\)$")  # that tells a tournament's namesakes apart


def matching(people: Iterable[Json], wanted: str) -> list[Json]:
    """By any of their ids, or their name in any letter case. "Ala" could also mean "Ala (17)"."""

    def is_meant(person: Json) -> bool:
        name = person["name"] or ""
        ids = (person.get(field) for field in ("entrant_id", "player_id", "external_id"))
        return trim(wanted) in ids or (bool(name) and key in map(name_key, (name, _NUMBER.sub("", name))))

    key = name_key(wanted)
    return list(filter(is_meant, people))


def only_one(found: list[Json], wanted: str, what: str) -> Json:
    if not found:
        raise click.ClickException(f"There is no {what} {quote(wanted)}.")
    if len(found) > 1:
        lines = (f"  {one.get('entrant_id') or one['player_id']}  {described(one)}" for one in found)
        problem = f"{quote(wanted)} could mean several {what}s. Give one's id:"
        raise click.ClickException("\n".join([problem, *map(printable, lines)]))
    return found[0]


def described(person: Json) -> str:
    external_id = person.get("external_id")
    return printable(f"{person['name']} [{external_id}]" if external_id else person["name"])
