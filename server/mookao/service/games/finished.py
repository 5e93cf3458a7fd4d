"""Makes the `finished` part of `/v1/turns`. Each ended game is handed out once, as a cursor moves on."""

import base64
import re

import msgspec

from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.hand_batches import MAX_BYTES, Seated, encoded_hands
from mookao.service.problems import invalid
from mookao.store.games import lists
from mookao.store.games.turns import EndedEntry

Finished = list[tuple[EndedEntry, Seated]]  # each ended game, with the caller's seats in it

_BOOKMARK = re.compile(r"(~?[0-9]{1,3}\+?)=([0-9]{1,15}-[0-9]{1,15})")
_PARTLY_SENT = "~"  # before a list's name, in a bookmark that counts the Hands sent of its next game


def hand_out_finished(
    backend: Backend, ended: Finished, bookmarks: lists.Bookmarks, events: str
) -> list[msgspec.Raw]:
    """Returns Hands, and moves the bookmarks past them. A game's stay together, up to twice the limit."""
    unsent, earlier = [], dict(bookmarks)
    for entry, seated in ended:
        sent = int(earlier.pop(_PARTLY_SENT + entry.list_name, "0-0").partition("-")[0])
        unsent.append((entry, sent, seated[sent:]))
    hands = encoded_hands(backend, [pair for _, _, seated in unsent for pair in seated], events)
    finished: list[msgspec.Raw] = []
    size = 0
    for entry, sent, seated in unsent:
        if size >= MAX_BYTES:
            break
        for count in range(sent, sent + len(seated)):
            if size >= 2 * MAX_BYTES:
                bookmarks[_PARTLY_SENT + entry.list_name] = f"{count}-0"
                return finished
            finished.append(next(hands))
            size += len(finished[-1])
        bookmarks.pop(_PARTLY_SENT + entry.list_name, None)
        bookmarks[entry.list_name] = entry.entry
    return finished


def write_cursor(bookmarks: lists.Bookmarks) -> str:
    text = " ".join(["1", *(f"{name}={entry}" for name, entry in bookmarks.items())])
    return base64.urlsafe_b64encode(text.encode()).decode()


def read_cursor(backend: Backend, caller: Caller, cursor: str | None) -> lists.Bookmarks | None:
    if cursor is None:
        return None
    if cursor == "now":
        return lists.bookmarks_now(backend.db, caller.id)
    try:
        version, *parts = base64.urlsafe_b64decode(cursor).decode().split(" ")
    except ValueError:
        version, parts = "", []
    matches = [match for part in parts if (match := _BOOKMARK.fullmatch(part))]
    if version != "1" or len(matches) != len(parts):
        raise invalid('finished_after must be "now", or the last finished_cursor.')
    return {match[1]: match[2] for match in matches}
