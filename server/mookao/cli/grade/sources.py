"""Whose bots an exam has: those in a course site's download, or those that a club's members handed in."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from mookao.cli.lab.league import say_how_read
from mookao.cli.organiser.people import as_admin
from mookao.cli.organiser.target import Target
from mookao.json_values import Json
from mookao.lab.grading.frozen import freeze
from mookao.lab.grading.grades import Candidate
from mookao.lab.hosting.check import check
from mookao.lab.hosting.files import written
from mookao.lab.league.bots import LeagueBot, find_league_bots, tell_apart
from mookao.lab.processes.running import Running
from mookao.rules.errors import InvalidInput
from mookao.uploads.downloads.saved import NOTHING_HANDED_IN
from mookao_sdk.bots.launch import Launch
from mookao_sdk.bots.python.errors import NoSuchBot
from mookao_sdk.types import BotSubmission, Member


def from_download(place: str, scratch: Path, shelf: Path) -> list[Candidate]:
    entrants, downloads = find_league_bots([place], [], scratch)
    say_how_read(downloads, entrants)
    has_numbers = any(download.site == "MooKao" for download in downloads.values())
    return [_from_entrant(entrant, has_numbers, shelf) for entrant in entrants]


def _from_entrant(entrant: LeagueBot, has_number: bool, shelf: Path) -> Candidate:
    number, site_id = (entrant.site_id, None) if has_number else (None, entrant.site_id)
    one = Candidate(entrant.name, number, site_id, error=entrant.error, is_late=entrant.is_late)
    one.own_name, one.is_missing = entrant.own_name, entrant.is_missing
    if isinstance(entrant.bot, Launch):
        _freeze(one, entrant.bot, shelf)
    elif entrant.bot:
        raise InvalidInput(f"{entrant.name} is a house bot. Name a folder or zip of the students' bots.")
    return one


def from_club(club: Target, game: Json, running: Running, shelf: Path) -> tuple[list[Candidate], int]:
    """Also returns how many members could still hand in. `game` is for checking what no host has checked."""
    closes_at, members = as_admin(club)["submissions_close_at"], list(club.client.list_members(club.id))
    sent = defaultdict(list)
    for submission in club.client.list_submissions(club.id):
        sent[submission["player_id"]].append(submission)
    students, names = (
        [m for m in members if m["role"] != "admin"],
        {m["player_id"]: m["name"] for m in members},
    )
    rows = [LeagueBot(one["name"], "", None, site_id=one["external_id"]) for one in students]
    tell_apart(rows)
    candidates = []
    for member, row in zip(students, rows, strict=True):
        one = Candidate(row.name, member["external_id"], own_name=member["name"])
        one.extension = member["submissions_close_at"]
        if chosen := _choose(one, sent[member["player_id"]], club, game, running, shelf):
            one.version, one.sent_at, one.is_late = chosen["version"], chosen["created_at"], chosen["late"]
            one.handed_in_by = (admin := chosen["handed_in_by"]) and names.get(admin, admin)
        candidates.append(one)
    return candidates, sum(_may_still_hand_in(member, closes_at) for member in students)


def _choose(
    one: Candidate, sent: Sequence[BotSubmission], club: Target, game: Json, running: Running, shelf: Path
) -> BotSubmission | None:
    """Freezes the latest that counts and passes its check. If none passes, it only returns the latest."""
    counted = [submission for submission in sent if submission["handed_in_by"] or not submission["late"]]
    logs = []
    for submission in counted:
        if submission["status"] == "failed":
            logs.append(submission["log"])
            continue
        data = club.client.get_submission_file(club.id, submission["id"], to_run=True)
        try:
            launch = written(data, running.run.new_folder())
        except NoSuchBot as refusal:
            logs.append(str(refusal))
            continue
        failure, log = (
            check(running, running.confine(launch), [game]) if _is_unchecked(submission) else (0, "")
        )
        if not failure:
            _freeze(one, launch, shelf)
            return submission
        logs.append(log)
    if counted:
        one.error = f"No submission has passed the check.\n{logs[0]}".strip()
        return counted[0]
    one.is_missing, one.is_late = True, bool(sent)
    one.error = "Nothing was handed in by the deadline." if sent else NOTHING_HANDED_IN
    return None


def _is_unchecked(submission: BotSubmission) -> bool:
    return submission["status"] == "checking"


def _freeze(one: Candidate, launch: Launch, shelf: Path) -> None:
    try:
        one.bot = freeze(launch, shelf)
    except InvalidInput as refusal:
        one.error = str(refusal)


def _may_still_hand_in(member: Member, clubs_deadline: str | None) -> bool:
    deadline = member["submissions_close_at"] or clubs_deadline
    return deadline is None or datetime.fromisoformat(deadline) > datetime.now(UTC)
