"""The list that `club submissions --save` puts beside the files, since not every name fits in a file's."""

import msgspec

from mookao.rules.errors import InvalidInput
from mookao.uploads.downloads.authors import Author, Claim

LIST_NAME = "mookao-authors.json"
MAX_LIST_BYTES = 10 << 20
NOTHING_HANDED_IN = "Nothing was handed in."


class SavedAuthor(msgspec.Struct):
    name: str
    player_id: str
    external_id: str | None = None
    plays: str | None = None  # the file that the host would start
    others: list[str] = []  # the author's other files
    problem: str = ""  # why none plays


def write_list(authors: list[SavedAuthor]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(authors)) + b"\n"


def listed_claims(content: bytes) -> list[tuple[str | None, Claim]]:
    """Returns each claim with its file's name. Every author also has one with no file."""
    try:
        authors = msgspec.json.decode(content, type=list[SavedAuthor])
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{LIST_NAME} is damaged: {error}. Save the submissions again.") from None
    claims: list[tuple[str | None, Claim]] = []
    for one in authors:
        author = Author(one.name, one.external_id or one.player_id)
        claims += [
            (None, Claim(author, (), problem=one.problem or f"Its file {one.plays!r:.80} is missing."))
        ]
        claims += [(name, Claim(author, ())) for name in one.others]
        if one.plays:  # the host calls a lone file bot.py
            claims += [(one.plays, Claim(author, ("bot.zip" if one.plays.endswith(".zip") else "bot.py",)))]
    return claims
