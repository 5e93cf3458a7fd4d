"""Members hand bots in here, and take them back."""

import hashlib
from contextlib import suppress

from mookao.clock import now_ms
from mookao.json_values import Json, quote
from mookao.pacing import paced
from mookao.service import limits, membership
from mookao.service.backend import Backend, need_database
from mookao.service.caller import Caller
from mookao.service.clubs.changes import change
from mookao.service.ladders import entrants
from mookao.service.ladders.changes import unfinished
from mookao.service.problems import Problem
from mookao.service.submissions import views
from mookao.service.submissions.host import release_seats
from mookao.store.clubs import queries
from mookao.store.clubs.draft import ClubDraft
from mookao.store.clubs.state import Club, Submission
from mookao.store.errors import PlayerBarred
from mookao.store.files import StoredFile
from mookao.store.ids import make_id
from mookao.store.ladders import queries as ladders
from mookao.threads import in_thread
from mookao.uploads.bot_files import check_bot_files
from mookao_sdk.bots.python.errors import NoSuchBot

# These limit a member, together with those who share its limits.
SUBMISSIONS_PER_HOUR = 60
MAX_SUBMISSIONS = 1000
MAX_MEGABYTES = 300


def submit(backend: Backend, author: Caller, club_id: str, dedup_id: str, data: bytes) -> Json:
    """Takes a bot in. Its file is stored first, so that a submission never lacks one."""

    def edit(draft: ClubDraft) -> None:
        if queries.submission(draft.db, club_id, submission.id) is None:
            _check_may_submit(backend, draft.club, author, submission)
            draft.refuse_if_barred(author.id, author.player.owner_id)
            draft.add_submission(submission)

    files, club = need_database(backend).files, membership.load_club(backend, club_id)
    version = hashlib.sha256(data).hexdigest()[:8]
    submission = Submission(make_id("s", dedup_id), author.id, version, len(data), now_ms(), "checking")
    if queries.submission(backend.db, club_id, submission.id) is None:
        _check_may_submit(backend, club, author, submission)
        limits.check_room(backend)
        who = membership.limits_holder(club, author.player)
        limits.spend(backend, "submissions", who, SUBMISSIONS_PER_HOUR)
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
        {
            "code": "ladder_full",
            "detail": f"The ladder {quote(one.name)} is full, so it must wait for a place.",
        }
        for one in unfinished(backend, club, now_ms())
        if not entrants.has_room_for(ladders.entrants(backend.db, one.id), author.player)
    ]
    return views.get_submission(backend, author, club_id, submission.id) | {"warnings": warnings}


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
    membership.check_may_withdraw(backend, caller, club, author_id, "delete their own")
    is_own_act = membership.is_own_act(backend, caller, author_id)
    for ladder in unfinished(backend, club, now_ms()) if is_active else ():
        with suppress(Problem):  # it has ended meanwhile
            entrants.take_off(backend, ladder.id, author_id)
    release()
    change(backend, club_id, edit, allow_when_full=True)
    release()  # a game may have been dealt in between


def _check_may_submit(backend: Backend, club: Club, author: Caller, new: Submission) -> None:
    membership.check_may_act(backend, author, club.id)
    membership.check_before_deadline(club, "hand a bot in", new.created_at)
    sharing = membership.sharing_limits(backend, club, author.player)
    own = [one for player_id in paced(sharing) for one in queries.submissions(backend.db, club.id, player_id)]
    if len(own) >= MAX_SUBMISSIONS or sum(one.size for one in (*own, new)) > MAX_MEGABYTES << 20:
        detail = f"A member keeps at most {MAX_SUBMISSIONS:,} submissions, of {MAX_MEGABYTES} MB in all."
        raise Problem(409, "submissions_full", f"{detail} Delete some old ones.")
    most = backend.config.max_submissions_mb
    if backend.config.rate_limits and club.submitted_bytes + new.size > most << 20:
        detail = f"A club keeps at most {most:,} MB of submissions. An admin can delete old ones."
        raise Problem(409, "submissions_full", detail)
    waiting = [one for one in own if one.status == "checking"]
    for ladder in unfinished(backend, club, new.created_at):
        entrants.check_may_hand_in(backend, club, ladder, author.player, new, waiting)
