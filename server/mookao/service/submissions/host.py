"""Handles a club's host: its token, its check-ins, and its reports of checks."""

from functools import partial

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.draft import Draft
from mookao.service import hosting, membership
from mookao.service.backend import Backend, need_database
from mookao.service.caller import Caller
from mookao.service.clubs.changes import change
from mookao.service.games.live import change_live_games
from mookao.service.ladders.changes import unfinished
from mookao.service.ladders.entrants import may_enter
from mookao.service.ladders.views import show_ladder
from mookao.service.players import auth
from mookao.service.problems import Problem
from mookao.service.submissions import views
from mookao.store import players
from mookao.store.clubs import queries
from mookao.store.clubs.draft import ClubDraft, save_host
from mookao.store.clubs.state import Club, Host, Submission
from mookao.store.files import StoredFile
from mookao.store.keys import host_of
from mookao.store.ladders import queries as ladders
from mookao.store.ladders.state import Ladder
from mookao.store.redis.commit import NEW
from mookao.store.redis.retries import attempts


def create_token(backend: Backend, admin: Caller, club_id: str) -> Json:
    def edit(draft: ClubDraft) -> None:
        club = membership.check_admin(draft.club, admin)
        club.host_token_hash, club.host_token_by, club.host_token_made_with = hashed, admin.id, made_with

    token, hashed = auth.new_token(club_id)
    made_with = auth.tokens_behind(backend, admin)
    change(backend, club_id, edit)
    return {"token": token}


def delete_token(backend: Backend, caller: Caller, club_id: str) -> None:
    def edit(draft: ClubDraft) -> None:
        club = membership.check_admin(draft.club, caller)
        club.host_token_hash, club.host_token_by, club.host_token_made_with = b"", "", b""
        draft.forget_host()

    change(backend, club_id, edit, allow_when_full=True)
    release_seats(backend, club_id)


def release_seats(
    backend: Backend,
    club_id: str,
    player_id: str | None = None,
    submission_id: str | None = None,
    is_own_act: bool = False,
) -> None:
    """Takes away the seats that the host plays: all of them, one member's, or one submission's.

    A ladder's game is that bot's: it is lost if its author took the bot away, and otherwise aborted. In a
    tournament's, the member takes over.
    """

    def release(draft: Draft) -> None:
        game = draft.game
        for number, seat in enumerate(game.seats):
            is_meant = player_id in (None, seat.player_id) and submission_id in (None, seat.submission_id)
            if game.is_over or seat.host_id != host_of(club_id) or not is_meant:
                continue
            if not game.settings.ladder_id:
                draft.hand_back(number)
                if game.to_move == number and not game.clock_stopped_at:
                    draft.reset_clock(draft.now + game.settings.turn_ms)
            elif is_own_act:
                draft.resign(number)
            elif draft.is_still_in(number):
                draft.abort()

    change_live_games(backend, player_id or host_of(club_id), release)


def check_in(
    backend: Backend,
    caller: Caller,
    club_id: str,
    *,
    run_id: str,
    takes_over: bool,
    max_games: int,
    ready: Json,
    cannot_start: Json,
) -> Json:
    """Notes what the host can play, and returns all that it has to do."""
    hosting.check_host(caller, club_id)
    db, club = backend.db, membership.load_club(backend, club_id)
    for _ in attempts("the club's host"):
        before = queries.host(db, club_id)
        if before and before.value.run_id != run_id and not takes_over:
            raise Problem(409, "host_replaced", "Another host has taken this club over.")
        said = Host(run_id, now_ms(), max_games, ready, cannot_start)
        is_news = before is None or _as_shown(before.value) != _as_shown(said)
        if save_host(db, club_id, said, before.revision if before else NEW, is_news):
            break
    to_check = queries.submissions(db, club_id, "checking")  # read first, so one that passes isn't missed
    active = queries.submissions(db, club_id, "active")
    members = queries.members(db, club_id, (one.player_id for one in active))
    active = [one for one in active if (member := members.get(one.player_id)) and member.may_play]
    its_ladders = unfinished(backend, club, now_ms())
    return {
        "to_check": [one.id for one in reversed(to_check)],
        "active": [one.id for one in active],
        "ladders": list(map(show_ladder, its_ladders)),
        "to_enter": {
            ladder.id: ids
            for ladder in paced(its_ladders)
            if (ids := _not_entered(backend, club, ladder, active))
        },
    }


def _as_shown(host: Host) -> tuple[object, ...]:
    return hosting.is_online(host), host.ready.keys(), host.cannot_start


def report_check(
    backend: Backend, caller: Caller, club_id: str, submission_id: str, passed: bool, log: str
) -> None:
    """Stores the result of a submission's check. A later report can't change it."""
    hosting.check_host(caller, club_id)
    submission = views.load(backend, club_id, submission_id)
    if submission.status == "checking":
        its_log = StoredFile(submission.id, "check-log", submission.player_id, club_id, log.encode())
        need_database(backend).files.add([its_log])
    change(backend, club_id, partial(_settle, backend, submission_id, passed))


def _settle(backend: Backend, submission_id: str, passed: bool, draft: ClubDraft) -> None:
    club_id = draft.club.id
    submission = views.load(backend, club_id, submission_id)
    if submission.status != "checking":
        if passed == (submission.status == "failed"):
            raise Problem(
                409, "already_checked", f"Its check was reported before, and it is {submission.status}."
            )
        return
    submission.checked_at = draft.now
    member = queries.member(draft.db, club_id, submission.player_id)
    earlier = queries.submissions(draft.db, club_id, submission.player_id)
    active = next((one for one in earlier if one.status == "active"), None)
    if not passed:
        draft.set_status(submission, "failed")
    elif member is None or (active and active.number > submission.number):
        draft.set_status(submission, "replaced")
    else:
        if active:
            draft.set_status(active, "replaced")
        draft.set_status(submission, "active")
        member.submission_id = submission.id
        draft.put(member, member.external_id)


def _not_entered(backend: Backend, club: Club, ladder: Ladder, active: list[Submission]) -> list[str]:
    """Lists the submissions to enter. One that its author took off stays off; a new one waits for room."""
    everybody = ladders.entrants(backend.db, ladder.id, with_former=True)
    entered = {one.version.submission_id for one in everybody}
    lacking = [one for one in active if one.id not in entered]
    authors = players.load_many(backend.db, (one.player_id for one in lacking))
    return [
        one.id
        for one in paced(lacking)
        if (author := authors.get(one.player_id)) and may_enter(club, everybody, author)
    ]
