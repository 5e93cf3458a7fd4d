"""Whose a file in a download is."""

from typing import NamedTuple


class Author(NamedTuple):
    name: str
    site_id: str | None = None  # by which the gradebook knows the student, or the group


class Claim(NamedTuple):
    """What one of a download's own files or folders is to its author."""

    author: Author
    own_names: tuple[str, ...]  # in the author's folder; "" is that folder itself, and none leaves it out
    is_late: bool = False
    problem: str = ""  # for an author who has nothing else
