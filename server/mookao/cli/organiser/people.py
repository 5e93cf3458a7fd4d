"""Finds the entrant or member whom the organiser means, by a name or any of its ids."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import click

from mookao.cli.organiser.target import Target
from mookao.cli.terminal import printable
from mookao.json_values import quote
from mookao.names import name_key, trim
from mookao_sdk.types import Club, LadderStanding, Member, Standing

Person = TypeVar("Person", bound=Mapping[str, Any])

_NUMBER = re.compile(r" \([0-9.]+\)$")  # that tells a tournament's namesakes apart


def find_member(club: Target, wanted: str) -> Member:
    return _only_one(_matching(club.client.list_members(club.id), wanted), wanted, "member")


def find_on_ladder(ladder: Target, wanted: str) -> LadderStanding:
    players = (row for row in ladder.client.list_ladder_standings(ladder.id) if row["player_id"])
    return _only_one(_matching(players, wanted), wanted, "entrant")


def find_in_tournament(cup: Target, wanted: str) -> Standing:
    """Returns the entrant's row of the standings, since only those have external ids."""
    found = _matching(cup.client.list_standings(cup.id), wanted)
    if len({row["name"] for row in found}) == 1:  # in an old stored tournament, a name may be used again
        found = [row for row in found if row["status"] != "withdrawn"] or found
    return _only_one(found, wanted, "entrant")


def find_student(rows: Iterable[Person], wanted: str) -> Person:
    """`rows` are an exam's. A name that is written as it stands there means that row alone."""
    found = _matching(rows, wanted)
    return _only_one([row for row in found if row["name"] == wanted] or found, wanted, "student")


def as_admin(club: Target) -> Club:
    """Returns the club, or stops a command that must not go on with less than an admin sees."""
    found = club.client.get_club(club.id)
    if "invite_code" not in found:
        raise click.ClickException("Only an admin of the club can do that.")
    return found


def _matching(people: Iterable[Person], wanted: str) -> list[Person]:
    """Matches any id, or a name in any letter case. "Ala" could also mean "Ala (17)"."""

    def is_meant(person: Person) -> bool:
        name = person["name"] or ""
        ids = (person.get(field) for field in ("entrant_id", "player_id", "external_id"))
        return trim(wanted) in ids or (bool(name) and key in map(name_key, (name, _NUMBER.sub("", name))))

    key = name_key(wanted)
    return list(filter(is_meant, people))


def _only_one(found: list[Person], wanted: str, what: str) -> Person:
    if not found:
        raise click.ClickException(f"There is no {what} {quote(wanted)}.")
    if len(found) > 1:
        lines = (f"  {one.get('entrant_id') or one.get('player_id', '')}  {described(one)}" for one in found)
        problem = f"{quote(wanted)} could mean several {what}s. Give one's id:"
        raise click.ClickException("\n".join([problem, *map(printable, lines)]))
    return found[0]


def described(person: Mapping[str, Any]) -> str:
    external_id = person.get("external_id")
    return printable(f"{person['name']} [{external_id}]" if external_id else person["name"])
