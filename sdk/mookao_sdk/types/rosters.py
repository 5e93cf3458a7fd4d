"""What an answer says besides its result: of a roster's rows, or of a promise that won't be kept."""

from typing import TypedDict


class RosterName(TypedDict):
    name: str
    external_id: str | None


class LeftOut(TypedDict):
    row: int
    name: str
    reason: str  # not_a_person, struck_off, already_member, already_entered, suspended or banned
    detail: str


class ApiWarning(TypedDict):
    """`Warning` in the OpenAPI document, which in Python would hide the built-in."""

    code: str  # not_rated or stays_rated
    detail: str
