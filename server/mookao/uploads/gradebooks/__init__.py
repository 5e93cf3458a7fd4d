"""Adds a column of grades to a course site's own export."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Person(NamedTuple):
    name: str
    external_id: str | None = None  # a student number, as a club's member has
    site_id: str | None = None  # the id in a Moodle or Canvas download


class Gradebook:
    people: list[Person]  # one for each student's row, in order

    def match(self, people: Sequence[Person]) -> list[int | None]:
        """Returns each person's index in `self.people`, or None if they have no row. Raises InvalidInput."""
        raise NotImplementedError

    def filled(self, heading: str, grades: Mapping[int, str | float]) -> bytes:
        """Returns the file with the grades, each a band's name or a score in percent, by index in `people`."""
        raise NotImplementedError


def read_gradebook(data: bytes, encoding: str | None = None) -> Gradebook:
    """Raises InvalidInput."""
    raise NotImplementedError
