"""What reading a sign-up sheet gives."""

from dataclasses import dataclass
from typing import Literal

LeftOutReason = Literal["not_a_person", "struck_off"]


@dataclass(frozen=True)
class Person:
    name: str
    row: int
    external_id: str | None = None


@dataclass(frozen=True)
class LeftOut:
    row: int
    name: str
    reason: LeftOutReason
    detail: str


@dataclass(frozen=True)
class Roster:
    people: list[Person]
    left_out: list[LeftOut]
    other_columns: dict[str, str]  # headings by letter, of those that are filled and don't hold the names
    id_column: str | None = None  # its letter
    is_id_column_chosen: bool = True  # by the organiser, and not by its heading

    @property
    def names(self) -> list[str]:
        return [person.name for person in self.people]
