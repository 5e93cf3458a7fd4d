"""Entering a ladder, starting a version, and leaving."""

from collections.abc import Collection

from mookao.clock import now_ms
from mookao.competition.ladder_seating import Progress
from mookao.json_values import Json, quote
from mookao.rules.times import write_time
from mookao.service import hosting, limits, membership
from mookao.service.backend import Backend
from mookao.service.ladders import views
from mookao.service.ladders.changes import change, load, load_as_member
from mookao.service.problems import Problem, not_found
from mookao.store import online, players
from mookao.store.clubs import queries as clubs
from mookao.store.keys import managed_by
from mookao.store.ladders import queries
from mookao.store.ladders.draft import LadderDraft
from mookao.store.ladders.state import Entrant, Ladder, Version
from mookao.store.players import Player
from mookao.store.redis.commit import even_if_full

MAX_ENTRANTS = 1000  # with house bots, and those who have left
MAX_VERSIONS = 2000  # of one entrant
_DAY_MS = 86_400_000


def enter(backend: Backend, player: Player, ladder_id: str, label: str) -> tuple[Json, bool]:
    """The caller's current version, and whether that has changed."""
    ladder, club = load(backend, ladder_id)
    member = membership.check_may_play(backend, club.id, [player.id])[player.id]
    handed_in = clubs.submission(backend.db, club.id, member.submission_id) if member.submission_id else None
    if handed_in and handed_in.version != label:
        detail = f"The club's host plays your submission {handed_in.id}. Delete it to run a bot yourself."
        raise Problem(409, "bot_handed_in", detail)
    online.follow(backend.db, [player.id, *([managed_by(player.owner_id)] if player.owner_id else [])])
    return _enter(backend, ladder, player, label, member.submission_id)


def enter_submission(backend: Backend, host: Player, ladder_id: str, submission_id: str) -> tuple[Json, bool]:
    ladder, club = load(backend, ladder_id)
    hosting.check_host(host, club.id)
    submission = clubs.submission(backend.db, club.id, submission_id)
    author = players.load(backend.db, submission.player_id) if submission else None
    if submission is None or author is None:
        raise not_found("submission", submission_id)
    if membership.check_may_play(backend, club.id, [author.id])[author.id].submission_id != submission_id:
        raise Problem(409, "submission_not_active", "Only a member's active submission can be entered.")
    return _enter(backend, ladder, author, submission.version, submission_id)


def leave(backend: Backend, caller: Player, ladder_id: str, player_id: str) -> None:
    """Its games that are under way go on."""
    wanted, (_, club) = (
        caller.id if player_id == "me" else player_id,
        load_as_member(backend, caller, ladder_id),
    )
    if wanted != caller.id:
        membership.check_admin(club, caller)
    if not take_off(backend, ladder_id, wanted):
        raise not_found("entrant", player_id)


def take_off(backend: Backend, ladder_id: str, player_id: str) -> bool:
    """False if it never entered."""

    def edit(draft: LadderDraft) -> bool:
        entrant = queries.entrant(draft.db, ladder_id, player_id)
        if entrant and entrant.player_id and not entrant.has_left:
            _refuse_if_finished(draft)
            entrant.has_left = True
            draft.put_entrant(entrant)
        return bool(entrant and entrant.player_id)

    with even_if_full():
        return change(backend, ladder_id, edit)


def check_may_hand_in(
    backend: Backend, ladder: Ladder, player_id: str, label: str, waiting: Collection[str]
) -> None:
    """Now, and not when the host enters it, so that its author hears. `waiting` are those being checked."""
    versions = queries.versions(backend.db, ladder.id, player_id)
    known = {version.label for version in versions if version.submission_id}
    if label not in known:
        _check_limits(ladder, versions, len(set(waiting) - known - {label}))


def _enter(
    backend: Backend, ladder: Ladder, player: Player, label: str, submission_id: str | None
) -> tuple[Json, bool]:
    def edit(draft: LadderDraft) -> bool:
        ladder, entrant = draft.ladder, queries.entrant(draft.db, draft.ladder.id, player.id)
        now_plays = (
            entrant and not entrant.has_left and (entrant.version.label, entrant.version.submission_id)
        )
        if now_plays == (label, submission_id):
            return False
        _refuse_if_finished(draft)
        versions = queries.versions(draft.db, ladder.id, player.id)
        # One that has played before goes on with its games: the same bot gets no second chance.
        version = next(filter(is_the_one, versions), None)
        if version is None:
            if submission_id is None:
                _check_limits(ladder, versions, 0)
            ladder.versions += 1
            versions.append(version := Version(ladder.versions, label, draft.now))
        version.submission_id = submission_id
        if entrant is None:
            ladder.entrants += 1
            entrant = Entrant(ladder.entrants, version, player.id, player.owner_id)
            _check_space(ladder.entrants)
        elif (retired := entrant.version.number) != version.number:
            draft.put_progress(
                retired, Progress(queries.progress(draft.db, ladder.id, [retired])[retired].games)
            )
        entrant.version, entrant.has_left = version, False
        draft.put_entrant(entrant)
        draft.put_versions(player.id, versions)
        return True

    def is_the_one(version: Version) -> bool:
        return version.label == label and bool(version.submission_id) == bool(submission_id)

    limits.check_room(backend)
    is_new = change(backend, ladder.id, edit)
    return next(one for one in views.versions_of(backend, ladder, player.id) if one["current"]), is_new


def _check_limits(ladder: Ladder, versions: list[Version], waiting: int) -> None:
    now = now_ms()
    if not versions:
        _check_space(ladder.entrants + 1)
    if len(versions) + waiting >= MAX_VERSIONS:
        detail = f"An entrant has at most {MAX_VERSIONS:,} versions on a ladder."
        raise Problem(409, "too_many_versions", detail)
    today = [one.created_at for one in versions if one.created_at > now - _DAY_MS] + [now] * waiting
    if len(today) >= ladder.versions_per_day:
        next_at = today[-ladder.versions_per_day] + _DAY_MS
        detail = (
            f"The ladder {quote(ladder.name)} takes {ladder.versions_per_day:,} new versions from you in 24 "
            f"hours. You can send the next at {write_time(next_at)}."
        )
        raise Problem(429, "too_many_versions", detail, retry_after=(next_at - now) / 1000)


def _check_space(entrants: int) -> None:
    if entrants > MAX_ENTRANTS:
        raise Problem(409, "ladder_full", f"A ladder has at most {MAX_ENTRANTS:,} entrants.")


def _refuse_if_finished(draft: LadderDraft) -> None:
    if draft.ladder.status_at(draft.now) == "finished":
        raise Problem(409, "ladder_finished", "This ladder is finished, so its entrants can't change.")
