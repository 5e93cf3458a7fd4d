"""Members hand bots in here, or admins do so for them, and take them back."""

import hashlib
from contextlib import suppress

from mookao.clock import now_ms
from mookao.json_values import Json, quote
from mookao.pacing import paced
from mookao.service import limits, membership
from mookao.service.backend import Backend, need_database
from mookao.service.caller import Caller
from mookao.service.clubs.changes import change
from mookao.service.clubs.views import find_member
from mookao.service.ladders import entrants
from mookao.service.ladders.changes import unfinished
from mookao.service.problems import Problem, not_found
from mookao.service.submissions import views
from mookao.service.submissions.host import release_seats
from mookao.store import players
from mookao.store.clubs import queries
from mookao.store.clubs.draft import ClubDraft
from mookao.store.clubs.state import Club, Submission
from mookao.store.errors import PlayerBarred
from mookao.store.files import StoredFile
from mookao.store.ids import make_id
from mookao.store.ladders import queries as ladders
from mookao.store.ladders.state import Ladder
from mookao.store.players import Player
from mookao.threads import in_thread
from mookao.uploads.bot_files import check_bot_files
from mookao_sdk.bots.python.errors import NoSuchBot

# These limit a member, together with those who share its limits.
SUBMISSIONS_PER_HOUR = 60
MAX_SUBMISSIONS = 1000
MAX_MEGABYTES = 300
# What admins hand in for a member is counted apart, so that the member can't use up the room for it.
HAND_INS_PER_HOUR = 1000  # by one admin


def submit(
    backend: Backend,
    sender: Caller,
    club_id: str,
    player_id: str,
    dedup_id: str,
    data: bytes,
    file_name: str | None = None,
) -> Json:
    """Takes in a bot of the member `player_id`. Its file is stored first, so that it never lacks one."""

    def edit(draft: ClubDraft) -> None:
        if queries.submission(draft.db, club_id, submission.id) is None:
            _check_may_submit(backend, draft.club, sender, author, submission)
            draft.refuse_if_barred(author.id, author.owner_id)
            draft.add_submission(submission)

    files, club = need_database(backend).files, membership.load_club(backend, club_id)
    author = _author(backend, club, sender, player_id)
    version = hashlib.sha256(data).hexdigest()[:8]
    submission = Submission(
        make_id("s", dedup_id), author.id, version, len(data), now_ms(), "checking", file_name=file_name
    )
    submission.handed_in_by = None if author.id == sender.id else sender.id
    if queries.submission(backend.db, club_id, submission.id) is None:
        _check_may_submit(backend, club, sender, author, submission)
        limits.check_room(backend)
        if submission.handed_in_by:
            limits.spend(backend, "submissions for others", sender.answerable_id, HAND_INS_PER_HOUR)
        else:
            limits.spend(backend, "submissions", membership.limits_holder(club, author), SUBMISSIONS_PER_HOUR)
        try:
            in_thread(lambda: check_bot_files(data))
        except NoSuchBot as refusal:
            raise Problem(422, "unreadable_bot", str(refusal)) from None
        files.add([StoredFile(submission.id, "submission", author.id, club_id, data)])
        try:
            change(backend, club_id, edit)
        except (Problem, PlayerBarred):
            files.delete_named(submission.id)
            raise
    warnings = [
        warning
        for ladder in unfinished(backend, club, now_ms())
        if (warning := _why_left_off(backend, club, ladder, author))
    ]
    return views.get_submission(backend, sender, club_id, submission.id) | {"warnings": warnings}


def delete(backend: Backend, caller: Caller, club_id: str, submission_id: str) -> None:
    """Deletes a submission, after its seats, so that a request which is sent again finishes the job."""

    def edit(draft: ClubDraft) -> None:
        if current := queries.submission(draft.db, club_id, submission_id):
            draft.remove_submission(current)
        member = queries.member(draft.db, club_id, submission.player_id)
        if member and member.submission_id == submission_id:
            member.submission_id = None
            draft.put(member, member.external_id)

    def release() -> None:
        release_seats(backend, club_id, author_id, None if is_active else submission_id, is_own_act)

    submission = views.load_own(backend, caller, club_id, submission_id)
    club = membership.load_club(backend, club_id)
    author_id, is_active = submission.player_id, submission.status == "active"
    membership.check_may_withdraw(backend, caller, club, author_id, "delete a bot of yours")
    is_own_act = membership.is_own_act(backend, caller, author_id)
    for ladder in unfinished(backend, club, now_ms()) if is_active else ():
        with suppress(Problem):  # it has ended meanwhile
            entrants.take_off(backend, ladder.id, author_id)
    release()
    change(backend, club_id, edit, allow_when_full=True)
    release()  # a game may have been dealt in between


def _author(backend: Backend, club: Club, sender: Caller, player_id: str) -> Player:
    if player_id in ("me", sender.id):
        return sender.player
    membership.check_admin(club, sender)
    if (author := players.load(backend.db, player_id)) is None:
        raise not_found("member", player_id)
    return author


def _why_left_off(backend: Backend, club: Club, ladder: Ladder, author: Player) -> Json | None:
    """Returns a warning if the host won't be able to enter the author's bot on this ladder."""
    everybody, name = ladders.entrants(backend.db, ladder.id, with_former=True), quote(ladder.name)
    if not entrants.has_room_for(everybody, author):
        return {"code": "ladder_full", "detail": f"The ladder {name} is full, so it must wait for a place."}
    if not entrants.may_enter(club, everybody, author):
        most = entrants.MAX_ENTRANTS_EACH
        detail = f"It won't play on the ladder {name}, where its owner has {most} entrants already."
        return {"code": "too_many_entrants", "detail": detail}
    return None


def _check_may_submit(backend: Backend, club: Club, sender: Caller, author: Player, new: Submission) -> None:
    if new.handed_in_by:
        membership.check_admin(club, sender)
        sharing = [find_member(backend, sender, club.id, author.id).player_id]
    else:
        member = membership.check_may_act(backend, sender, club.id)
        membership.check_before_deadline(club, member, "hand a bot in", new.created_at)
        sharing = membership.sharing_limits(backend, club, author)
    kept = (
        one for player_id in paced(sharing) for one in queries.submissions(backend.db, club.id, player_id)
    )
    own = [one for one in kept if bool(one.handed_in_by) == bool(new.handed_in_by)]
    if len(own) >= MAX_SUBMISSIONS or sum(one.size for one in (*own, new)) > MAX_MEGABYTES << 20:
        detail = f"A member keeps at most {MAX_SUBMISSIONS:,} submissions, of {MAX_MEGABYTES} MB in all."
        raise Problem(409, "submissions_full", f"{detail} Delete some old ones.")
    most = backend.config.max_submissions_mb
    if backend.config.rate_limits and club.submitted_bytes + new.size > most << 20:
        detail = f"A club keeps at most {most:,} MB of submissions. An admin can delete old ones."
        raise Problem(409, "submissions_full", detail)
    waiting = [one for one in own if one.status == "checking"]
    for ladder in unfinished(backend, club, new.created_at):
        entrants.check_may_hand_in(backend, club, ladder, author, new, waiting)
