"""`mookao-bot submit`, and what it shares with an admin's `mookao club hand-in`."""

import argparse
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mookao_sdk.bots.archives import BotArchive, is_zip
from mookao_sdk.bots.packing import pack
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.client import Client
from mookao_sdk.errors import MookaoError, printable
from mookao_sdk.routes.base import DEFAULT_URL
from mookao_sdk.types import BotSubmission, Member

_POLL_SECONDS = 0.3
_HOST_GRACE_SECONDS = 5
_UPLOAD_SECONDS = 120


def submit(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        "mookao-bot submit",
        description="Hand a bot in to a club, whose host checks it and then plays your seats with it.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("path", type=Path, help="a .py file; a folder with a bot.py or a run program; or a zip of one")
    add("--club", metavar="ID", help="needed only if you are in several")
    add("--url", help=f"the server (default: MOOKAO_URL, or {DEFAULT_URL})")
    add("--token", help="your token (default: MOOKAO_TOKEN, which other users can't see)")
    add("--no-wait", action="store_true", help="don't wait for the check")
    args = parser.parse_args(argv)
    try:
        client = Client(args.url, args.token or None, retry_seconds=5)
    except ValueError as error:
        parser.error(str(error))
    if not client.token:
        parser.error("give --token or set MOOKAO_TOKEN")
    return hand_in(client, args.club, args.path, waits=not args.no_wait)


def hand_in(
    client: Client, club_id: str | None, path: Path, waits: bool, author: Member | None = None
) -> int:
    """Sends a bot, prints what became of it, and returns the exit code. Only an admin names an `author`."""
    packed, club_id = pack(path), club_id or _only_club(client)
    author_id = author["player_id"] if author else None
    client = client._with(retry_seconds=client.retry_seconds, timeout=_UPLOAD_SECONDS)
    sent = client.create_submission(
        club_id, packed, player_id=author_id, file_name=printable(path.resolve().name)[:255] or None
    )
    for_whom = f" for {author['name']}" if author else ""
    when = ", after the deadline" * sent.get("late", False)
    print(printable(f"Handed in {path}{for_whom} as version {sent['version']}{when}."), flush=True)
    if note := _note_on(packed):
        print(note, file=sys.stderr, flush=True)
    for warning in sent.get("warnings", ()):
        print(printable(f"Warning: {warning['detail']}"), file=sys.stderr)
    if not waits:
        return 0
    checked = _wait_for_check(client._with(retry_seconds=60), club_id, sent)
    lines = checked["log"].expandtabs().splitlines()
    print("\n".join(printable(line) for line in lines if not note or line != note))
    its_bot = f"the bot of {author['name']}" if author else "your bot"
    if checked["status"] == "failed":
        active = next(client.list_submissions(club_id, player_id=sent["player_id"], status="active"), None)
        state = "in play" if active and active["ladder_ids"] else its_bot
        has_none = f"{author['name']} has no bot in play." if author else "You have no bot in play."
        rest = f"Version {active['version']} is still {state}." if active else has_none
        print(printable(f"It failed the check. {rest}"))
        return 1
    is_active = checked["status"] == "active"
    outcome = f"is now {its_bot}" if is_active else "passed, and a later one has replaced it"
    page = f"{client.url}/?bot={club_id}" + (f"&member={author_id}" if author else "")
    print(printable(f"Version {checked['version']} {outcome}. Follow it at {page}"))
    return 0


def _note_on(packed: bytes) -> str:
    with suppress(NoSuchBot):  # a server of another release may take what this one would refuse
        return BotArchive(packed).note if is_zip(packed) else ""
    return ""


def _only_club(client: Client) -> str:
    clubs = list(client.list_clubs())
    if len(clubs) == 1:
        return clubs[0]["id"]
    if not clubs:
        raise MookaoError(
            "This player is in no club. Use the token that your club gave you, or join it first."
        )
    lines = (printable(f"  --club {club['id']}  ({club['name']})") for club in clubs)
    raise MookaoError("\n".join(["You are in several clubs. Choose one:", *lines]))


def _wait_for_check(client: Client, club_id: str, submission: BotSubmission) -> BotSubmission:
    ask_at: float | None = time.monotonic() + _HOST_GRACE_SECONDS
    while submission["status"] == "checking":
        if ask_at and time.monotonic() > ask_at:
            ask_at = time.monotonic() + _HOST_GRACE_SECONDS
            if not client.get_club(club_id)["host_online"]:
                print(
                    "The club's host isn't running, so the check must wait. Ctrl-C leaves the bot handed in.",
                    file=sys.stderr,
                )
                ask_at = None
        time.sleep(_POLL_SECONDS if ask_at else 5 * _POLL_SECONDS)
        submission = client.get_submission(club_id, submission["id"])
    return submission
