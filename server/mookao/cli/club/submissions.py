"""A club's bots: listing and saving them, their deadlines, handing one in, and their host's token."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import click

from mookao.cli.club.copies import identical_files
from mookao.cli.files import make_room, save_file
from mookao.cli.organiser.people import as_admin, described, find_member
from mookao.cli.organiser.target import Target, with_club
from mookao.cli.organiser.times import local_time, read_deadline
from mookao.cli.terminal import printable, show, table_of, warn
from mookao.uploads.downloads.saved import LIST_NAME, NOTHING_HANDED_IN, SavedAuthor, write_list
from mookao_sdk.bots.archives import is_zip
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.submit import hand_in
from mookao_sdk.types import BotSubmission, Member

_AS_THE_CLUB = "club"
_ONLY_EVIDENCE = "That is evidence for a person to look at, not proof: they may have sent the same starter."


@click.command()
@with_club
@click.option("--member", help="Every submission of this member, with the log of its latest check.")
@click.option(
    "--save",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save the active ones, or all of --member's, in this new folder, named after their authors.",
)
def submissions(club: Target, member: str | None, folder: Path | None) -> None:
    """List each member's active submission, or else its latest, and who has handed in none.

    It also says who was late, who has a deadline of their own, and which files are identical.
    """
    as_admin(club)
    everybody = {who["player_id"]: who for who in club.client.list_members(club.id)}
    members = [find_member(club, member)] if member else list(everybody.values())
    sent = [one for one in club.client.list_submissions(club.id) if one["player_id"] in everybody]
    found = (
        [one for one in sent if one["player_id"] == members[0]["player_id"]] if member else _one_each(sent)
    )
    listed = [(who, one) for who in members for one in found if one["player_id"] == who["player_id"]]
    rows = [
        (
            who["name"],
            who["external_id"],
            one["version"],
            one["file_name"],
            _status(one),
            _sending(one, everybody),
        )
        for who, one in listed
    ]
    show(table_of(("Name", "External id", "Version", "File", "Status", "Sent"), rows))
    authors = {one["player_id"] for one in found}
    if lacking := [
        who["name"] for who in members if who["player_id"] not in authors and who["role"] != "admin"
    ]:
        click.echo(printable(f"With none ({len(lacking):,}): {', '.join(lacking)}"))
    _say_own_deadlines(members)
    _say_copies(identical_files(club, sent, {one["id"] for one in found}), everybody)
    for who, one in listed:
        for warning in one["warnings"]:
            warn(f"{who['name']}: {warning['detail']}")
    if member and found:
        click.echo("\n".join(map(printable, found[0]["log"].splitlines())))
    if folder:
        make_room(folder, "submissions", "*.py", "*.zip", LIST_NAME)
        saved = [(who, one) for who, one in listed if member or one["status"] == "active"]
        students = [who for who in members if who["role"] != "admin" or who["player_id"] in authors]
        entries = {who["player_id"]: _entry(who, who["player_id"] in authors) for who in students}
        # The one that plays comes first: the active one, or else the latest.
        for who, one in sorted(saved, key=lambda pair: pair[1]["status"] != "active"):
            _save(club, entries[who["player_id"]], one, folder)
        save_file(folder / LIST_NAME, write_list(list(entries.values())))
        click.echo(f"Saved {len(saved):,} in {printable(folder)}")


@click.command()
@with_club
@click.argument("time", type=lambda given: given if given == _AS_THE_CLUB else read_deadline(given))
@click.option("--member", help="Set this member's own deadline, which replaces the club's.")
def deadline(club: Target, time: str, member: str | None) -> None:
    """Take no submissions after TIME: "2027-01-31 20:00", a date for the end of that day, or never.

    With --member, TIME is a time, a date, or `club`, which takes the member's own deadline back.
    """
    if member is None:
        if time == _AS_THE_CLUB:
            raise click.UsageError("`club` takes one member's own deadline back, so give --member.")
        closes_at = club.client.update_club(club.id, submissions_close_at=time)["submissions_close_at"]
        click.echo(
            f"Submissions close at {local_time(closes_at)}." if closes_at else "Submissions don't close."
        )
        _say_own_deadlines(club.client.list_members(club.id))
        return
    if not time:
        raise click.UsageError("A member's own deadline is a time or a date. To take it back, say `club`.")
    usual, player_id = as_admin(club)["submissions_close_at"], find_member(club, member)["player_id"]
    wanted = "" if time == _AS_THE_CLUB else time
    changed = club.client.update_member(club.id, player_id, submissions_close_at=wanted)
    own, clubs = changed["submissions_close_at"], local_time(usual) if usual else "none"
    its = f"a deadline of their own: {local_time(own)}" if own else "no deadline of their own"
    click.echo(f"{described(changed)} has {its}. The club's: {clubs}.")


@click.command("hand-in")
@with_club
@click.argument("member")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--no-wait", is_flag=True, help="Don't wait for the check.")
def hand_in_for(club: Target, member: str, path: Path, no_wait: bool) -> None:
    """Hand in a bot for MEMBER, even after the deadline. PATH is a .py file, a bot's folder, or a zip.

    The member sees that an admin sent it. If a host is running, the command waits for the bot's check.
    """
    waits = as_admin(club)["host_online"] and not no_wait
    try:
        status = hand_in(club.client, club.id, path, waits, find_member(club, member))
    except NoSuchBot as refusal:
        raise click.ClickException(printable(str(refusal))) from None
    if status:
        raise click.exceptions.Exit(status)


@click.command("host-token")
@with_club
@click.option(
    "--end", is_flag=True, help="Make no new one. Members then play their own seats in tournaments."
)
def host_token(club: Target, end: bool) -> None:
    """Print a token for `mookao host` on another machine. The one before stops working."""
    if end:
        club.client.delete_host_token(club.id)
        click.echo("The club has no host now.")
    else:
        click.echo(printable(club.client.create_host_token(club.id)["token"]))


def _one_each(newest_first: Sequence[BotSubmission]) -> list[BotSubmission]:
    chosen: dict[str, BotSubmission] = {}
    for status in ("active", "checking", "failed"):
        for one in (one for one in newest_first if one["status"] == status):
            chosen.setdefault(one["player_id"], one)
    return list(chosen.values())


def _sending(submission: BotSubmission, members: Mapping[str, Member]) -> str:
    words = [local_time(submission["created_at"]), *["late"] * submission["late"]]
    if admin_id := submission["handed_in_by"]:
        words.append(f"by {members[admin_id]['name'] if admin_id in members else 'a former admin'}")
    return ", ".join(words)


def _say_own_deadlines(members: Iterable[Member]) -> None:
    lines = [
        f"  {described(who)}: {local_time(at)}" for who in members if (at := who["submissions_close_at"])
    ]
    if lines:
        click.echo("\n".join([f"With a deadline of their own ({len(lines):,}):", *lines]))


def _say_copies(groups: Iterable[list[BotSubmission]], members: Mapping[str, Member]) -> None:
    lines = []
    for same in groups:
        lines.append(printable(f"Identical files, version {same[0]['version']}, in the order of sending:"))
        lines += [
            printable(f"  {described(members[one['player_id']])}: {_sending(one, members)}") for one in same
        ]
    if lines:
        click.echo("\n".join([*lines, _ONLY_EVIDENCE]))


def _status(submission: BotSubmission) -> str:
    if submission["warnings"]:
        return "active, but can't be started"
    is_idle = submission["status"] == "active" and not submission["ladder_ids"]
    return "active, on no running ladder" if is_idle else submission["status"]


def _entry(member: Member, has_sent_any: bool) -> SavedAuthor:
    problem = "None of its submissions has passed the check." if has_sent_any else NOTHING_HANDED_IN
    return SavedAuthor(member["name"], member["player_id"], member["external_id"], problem=problem)


def _save(club: Target, author: SavedAuthor, submission: BotSubmission, folder: Path) -> None:
    """If the host runs a copy of what was sent, both are saved, and the copy plays."""
    words = (author.external_id or "", author.name, submission["id"][-6:])
    stem = "-".join(filter(None, (re.sub(r"\W+", "_", word).strip("_")[:30] for word in words)))
    to_run = club.client.get_submission_file(club.id, submission["id"], to_run=True)
    files = {stem: to_run}
    if not hashlib.sha256(to_run).hexdigest().startswith(submission["version"]):
        files = {f"{stem}-to-run": to_run, stem: club.client.get_submission_file(club.id, submission["id"])}
    for name, content in files.items():
        path = folder / f"{name}.{'zip' if is_zip(content) else 'py'}"
        save_file(path, content)
        if author.plays:
            author.others.append(path.name)
        else:
            author.plays, author.problem = path.name, ""


COMMANDS = [submissions, deadline, hand_in_for, host_token]
