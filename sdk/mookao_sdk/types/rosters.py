"""What an answer says besides its result: of a roster's rows, or of a promise that won't be kept."""

from typing import NotRequired, TypedDict


class RosterReading(TypedDict, total=False):
    """The arguments that say how to read a roster."""

    column: str | None  # where the names are: a heading, a letter or a number
    id_column: (
        str | None
    )  # where each person's `external_id` is; by default its student number, and "" for none
    encoding: str | None  # of text that isn't UTF-8, such as "cp1250"


class RosterName(TypedDict):
    name: str
    external_id: str | None


class LeftOut(TypedDict):
    row: int
    name: str
    reason: str  # not_a_person, struck_off, already_member, already_entered, suspended or banned
    detail: str
    entrant_id: NotRequired[str]  # with already_entered
    status: NotRequired[str]  # that entrant's


class ApiWarning(TypedDict):
    """`Warning` in the OpenAPI document, which in Python would hide the built-in."""

    code: str  # not_rated or stays_rated
    detail: str
