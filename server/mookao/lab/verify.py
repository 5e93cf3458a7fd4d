"""Checks a saved record or archive, with no server. It trusts nothing in the file that can be worked out."""

import codecs
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from mookao.competition import archive_format
from mookao.json_values import Json, quote
from mookao.lab.record_file import NOT_UTF8
from mookao.lab.verify_archive import check_archive
from mookao.rules import record_format
from mookao.rules.errors import InvalidInput
from mookao.rules.replay import check_record

MAX_BYTES = 8 * 2**30

# A tracker yields the games of an archive that it is given, and may show a progress bar meanwhile.
Tracker = Callable[[Sequence[msgspec.Raw]], Iterator[msgspec.Raw]]


@dataclass(frozen=True)
class Verified:
    kind: str  # "record" or "archive"
    digest: str
    games: int
    moves: int
    notes: list[str] = field(default_factory=list)  # what holds, but somebody who disputes it should know


def verify(data: bytes, track: Tracker = iter, encoding: str = "utf-8") -> Verified:
    """Raises InvalidInput, naming the first thing that doesn't hold."""
    try:
        return _verify(data if encoding == "utf-8" else data.decode(encoding).encode(), track)
    except RecursionError:
        raise InvalidInput("The file is nested too deeply.") from None
    except UnicodeError:
        raise InvalidInput(NOT_UTF8) from None
    except msgspec.ValidationError as error:
        raise InvalidInput(f"The file is not a record or an archive: {error}.") from None
    except msgspec.DecodeError as error:
        raise InvalidInput(
            NOT_UTF8 if "UTF-8" in str(error) else f"The file can't be read: {error}."
        ) from None


def verify_export(lines: Iterable[tuple[int, str]]) -> tuple[int, int]:
    """Checks the record on each line, one at a time. Returns how many games and moves there were."""
    games = moves = 0
    for number, line in lines:
        try:
            verified = verify(line.encode())
        except InvalidInput as error:
            raise InvalidInput(f"Line {number}: {error}") from None
        games, moves = games + verified.games, moves + verified.moves
    return games, moves


def _verify(data: bytes, track: Tracker) -> Verified:
    if not data or data.isspace():
        raise InvalidInput("The file is empty.")
    if b"\0" in data[:4]:  # as in UTF-16, of which the JSON reader would only say "invalid character"
        raise InvalidInput(NOT_UTF8)
    # A view copies nothing.
    text = memoryview(data)[len(codecs.BOM_UTF8) * data.startswith(codecs.BOM_UTF8) :]
    # An archive's games stay as text until their turn: parsed, they would take ten times the memory.
    parts = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    kind = msgspec.json.decode(parts["format"]) if "format" in parts else None
    games = parts.pop("games", None) if kind == archive_format.FORMAT else None
    document: Json = {name: msgspec.json.decode(part) for name, part in parts.items()}
    if kind == record_format.FORMAT:
        game = check_record(document)
        notes = ["Its creator chose the deal, so there was no commitment."] * game.settings.fixed_deal
        for seat, is_last in enumerate((document["result"] or {}).get("put_last", ())):
            notes += [f"Seat {seat} counts as last, because of its stand-in's moves."] * is_last
        return Verified("record", document["digest"], 1, game.moves, notes)
    if kind != archive_format.FORMAT:
        raise InvalidInput(_what_else(document))
    if games is None:
        raise InvalidInput("The archive lacks 'games'.")
    unread = msgspec.json.decode(games, type=list[msgspec.Raw])
    moves, notes = check_archive(document, map(msgspec.json.decode, track(unread)))
    return Verified("archive", document["digest"], len(unread), moves, notes)


def _what_else(document: dict[str, Any]) -> str:
    if "code" in document and "detail" in document:
        return f"This is not a record or an archive, but a server's refusal: {quote(document['code'])}."
    return (
        "This is not a record or an archive: "
        f"its format is neither {record_format.FORMAT} nor {archive_format.FORMAT}."
    )
