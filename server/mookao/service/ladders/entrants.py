"""Players enter a ladder here, start versions, and leave."""

from mookao.clock import now_ms
from mookao.competition.ladder_seating import Progress
from mookao.json_values import Json, quote
from mookao.rules.times import write_time
from mookao.service import hosting, limits, membership
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.ladders import views
from mookao.service.ladders.changes import change, load, load_as_member
from mookao.service.problems import Problem, not_found
from mookao.store import players
from mookao.store.clubs import queries as clubs
from mookao.store.clubs.state import Club, Submission
from mookao.store.ladders import queries
from mookao.store.ladders.draft import LadderDraft
from mookao.store.ladders.state import Ladder, LadderEntrant, Version
from mookao.store.players import Player

MAX_ENTRANTS = 1000  # at once, with house bots
MAX_ENTRANTS_EACH = 10  # of a member and its managed players, with those who have left
MAX_VERSIONS = 2000  # of one entrant
SPARE_VERSIONS = 100  # beyond those, which only an admin can hand in
_DAY_MS = 86_400_000


def enter(backend: Backend, caller: Caller, ladder_id: str, label: str) -> tuple[Json, bool]:
    """Enters the caller's bot. Returns its current version, and whether that has changed."""
    (ladder, club), player = load(backend, ladder_id), caller.player
    member = membership.check_may_act(backend, caller, club.id)
    membership.check_before_deadline(club, member, "enter a bot")
    handed_in = clubs.submission(backend.db, club.id, member.submission_id) if member.submission_id else None
    if ladder.hosted_only and not (handed_in and handed_in.version == label):
        raise Problem(409, "hosted_only", "This ladder seats only bots that were handed in. Submit yours.")
    if handed_in and handed_in.version != label:
        detail = f"The club's host plays your submission {handed_in.id}. Delete it to run a bot yourself."
        raise Problem(409, "bot_handed_in", detail)
    return _enter(backend, club, ladder, player, label, member.submission_id)


def enter_submission(
    backend: Backend, caller: Caller, ladder_id: str, submission_id: str
) -> tuple[Json, bool]:
    """The host enters a new submission. Whoever may take one off a ladder may put it back."""
    ladder, club = load(backend, ladder_id)
    submission = clubs.submission(backend.db, club.id, submission_id)
    if caller.is_host:
        hosting.check_host(caller, club.id)
    else:
        author_id = submission.player_id if submission else ""
        membership.check_may_withdraw(backend, caller, club, author_id, "enter a bot")
    author = players.load(backend.db, submission.player_id) if submission else None
    if submission is None or author is None:
        raise not_found("submission", submission_id)
    if membership.check_may_play(backend, club.id, [author.id])[author.id].submission_id != submission_id:
        raise Problem(409, "submission_not_active", "Only a member's active submission can be entered.")
    return _enter(backend, club, ladder, author, submission.version, submission_id)


def leave(backend: Backend, caller: Caller, ladder_id: str, player_id: str) -> None:
    """Takes an entrant off a ladder. Its games that are under way go on."""
    _, club = load_as_member(backend, caller, ladder_id)
    wanted = caller.id if player_id == "me" else player_id
    membership.check_may_withdraw(backend, caller, club, wanted, "take your bot off a ladder")
    if not take_off(backend, ladder_id, wanted):
        raise not_found("entrant", player_id)


def take_off(backend: Backend, ladder_id: str, player_id: str) -> bool:
    """Marks a player's entrant as having left, or returns False if it never entered."""

    def edit(draft: LadderDraft) -> bool:
        entrant = queries.entrant(draft.db, ladder_id, player_id)
        if entrant and entrant.player_id and not entrant.has_left:
            _refuse_if_finished(draft)
            entrant.has_left = True
            draft.put_entrant(entrant)
        return bool(entrant and entrant.player_id)

    return change(backend, ladder_id, edit, allow_when_full=True)


def check_may_hand_in(
    backend: Backend, club: Club, ladder: Ladder, author: Player, new: Submission, waiting: list[Submission]
) -> None:
    """Refuses a submission that the host couldn't enter. `waiting` are those that are being checked."""

    def is_new(submission: Submission) -> bool:
        versions = queries.versions(backend.db, ladder.id, submission.player_id)
        return not any(one.submission_id and one.label == submission.version for one in versions)

    if new.handed_in_by:  # no allowance that the author can use up stands in an admin's way
        count = len(queries.versions(backend.db, ladder.id, author.id)) + len(waiting)
        _check_version_count(count, MAX_VERSIONS + SPARE_VERSIONS)
    elif is_new(new):
        others = {(one.player_id, one.version) for one in waiting if is_new(one)}
        everybody = queries.entrants(backend.db, ladder.id, with_former=True)
        own = _entered_with(club, everybody, author) | {player_id for player_id, _ in others}
        _refuse_one_too_many(everybody, author, own)
        _check_versions(backend, ladder, author, own, len(others - {(new.player_id, new.version)}))


def has_room_for(entrants: list[LadderEntrant], player: Player) -> bool:
    return sum(not one.has_left and one.player_id != player.id for one in entrants) < MAX_ENTRANTS


def may_enter(club: Club, everybody: list[LadderEntrant], player: Player) -> bool:
    """Says whether the player fits in. `everybody` is all the entrants, with those who have left."""
    own = _entered_with(club, everybody, player)
    return has_room_for(everybody, player) and not _is_one_too_many(everybody, player, own)


def _entered_with(club: Club, everybody: list[LadderEntrant], player: Player) -> set[str]:
    """Returns the ids of the player, and of the entrants who share its limits, even if they have left."""
    who = membership.limits_holder(club, player)
    sharing = () if who in club.admin_ids else everybody
    return {player.id, *(one.key for one in sharing if who in (one.player_id, one.owner_id))}


def _enter(
    backend: Backend, club: Club, ladder: Ladder, player: Player, label: str, submission_id: str | None
) -> tuple[Json, bool]:
    def edit(draft: LadderDraft) -> bool:
        ladder, entrant = draft.ladder, queries.entrant(draft.db, draft.ladder.id, player.id)
        now_plays = (
            entrant and not entrant.has_left and (entrant.version.label, entrant.version.submission_id)
        )
        if now_plays == (label, submission_id):
            return False
        _refuse_if_finished(draft)
        everybody = queries.entrants(draft.db, ladder.id, with_former=True)
        own = _entered_with(club, everybody, player)
        _refuse_one_too_many(everybody, player, own)
        if not has_room_for(everybody, player):
            raise Problem(409, "ladder_full", f"A ladder has at most {MAX_ENTRANTS:,} entrants at once.")
        versions = queries.versions(draft.db, ladder.id, player.id)
        # One that has played before goes on with its games: the same bot gets no second chance.
        version = next(filter(is_the_one, versions), None)
        if version is None:
            if submission_id is None:
                _check_versions(backend, ladder, player, own, 0)
            ladder.versions += 1
            versions.append(version := Version(ladder.versions, label, draft.now))
        version.submission_id = submission_id
        if entrant is None:
            ladder.entrants += 1
            entrant = LadderEntrant(ladder.entrants, version, player.id, player.owner_id)
        elif (retired := entrant.version.number) != version.number:
            draft.put_progress(
                retired, Progress(queries.progress(draft.db, ladder.id, [retired])[retired].games)
            )
        entrant.version, entrant.has_left, entrant.former_member = version, False, None
        draft.put_entrant(entrant)
        draft.put_versions(player.id, versions)
        return True

    def is_the_one(version: Version) -> bool:
        return version.label == label and bool(version.submission_id) == bool(submission_id)

    limits.check_room(backend)
    is_new = change(backend, ladder.id, edit)
    return next(one for one in views.versions_of(backend, ladder, player.id) if one["current"]), is_new


def _is_one_too_many(everybody: list[LadderEntrant], player: Player, own: set[str]) -> bool:
    return len(own) > MAX_ENTRANTS_EACH and all(one.player_id != player.id for one in everybody)


def _refuse_one_too_many(everybody: list[LadderEntrant], player: Player, own: set[str]) -> None:
    if _is_one_too_many(everybody, player, own):
        detail = f"A member and its managed players enter a ladder as at most {MAX_ENTRANTS_EACH} entrants."
        raise Problem(409, "too_many_entrants", detail)


def _check_versions(backend: Backend, ladder: Ladder, player: Player, own: set[str], waiting: int) -> None:
    """Refuses one version too many. `own` share the player's limits, and `waiting` await the host."""
    now, versions = now_ms(), {who: queries.versions(backend.db, ladder.id, who) for who in own}
    _check_version_count(len(versions[player.id]) + waiting, MAX_VERSIONS)
    made_at = sorted(one.created_at for its in versions.values() for one in its)
    today = [at for at in made_at if at > now - _DAY_MS] + [now] * waiting
    if len(today) >= ladder.versions_per_day:
        next_at = today[-ladder.versions_per_day] + _DAY_MS
        detail = (
            f"The ladder {quote(ladder.name)} takes {ladder.versions_per_day:,} new versions from you in 24 "
            f"hours. You can send the next at {write_time(next_at)}."
        )
        raise Problem(429, "too_many_versions", detail, retry_after=(next_at - now) / 1000)


def _check_version_count(count: int, most: int) -> None:
    if count >= most:
        raise Problem(409, "too_many_versions", f"An entrant has at most {most:,} versions on a ladder.")


def _refuse_if_finished(draft: LadderDraft) -> None:
    if draft.is_finished:
        raise Problem(409, "ladder_finished", "This ladder is finished, so its entrants can't change.")
