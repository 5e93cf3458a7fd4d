"""Deletes a club. It is gone at once; a worker then deletes what goes with it, in repeatable steps."""

import math
from contextlib import suppress

from mookao.clock import now_ms
from mookao.pacing import paced
from mookao.service import membership, moderation
from mookao.service.backend import Backend, need_database
from mookao.service.caller import OPERATOR, Caller
from mookao.service.clubs.changes import change
from mookao.service.games.live import abort_live_games, has_ended_games_in_redis
from mookao.service.pools import seasons
from mookao.service.problems import Problem
from mookao.service.tournaments import changes as tournament_changes
from mookao.service.tournaments import organising
from mookao.store import players, pools
from mookao.store.backup.running import is_backup_running
from mookao.store.clubs import queries
from mookao.store.clubs.draft import ClubDraft, delete_club
from mookao.store.keys import Schedule
from mookao.store.ladders.draft import delete_ladder
from mookao.store.redis import schedules
from mookao.store.tournaments import queries as tournaments
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Stage

_LEASE_MS = 1000


def delete(backend: Backend, caller: Caller, club_id: str) -> None:
    def edit(draft: ClubDraft) -> None:
        membership.check_admin(draft.club, caller).is_deleted = True

    change(backend, club_id, edit, allow_when_full=True)
    _stop_play(backend, club_id)


def finish_deletions(backend: Backend) -> float:
    """Carries on deleting clubs. One that must wait for something comes back when its lease ends."""
    due = schedules.claim_due(
        backend.db, Schedule.DELETED_CLUBS, now_ms(), 10, _LEASE_MS, allow_when_full=True
    )
    for _, club_ids in due:
        for club_id in club_ids:
            _finish(backend, club_id)
    return math.inf


def _finish(backend: Backend, club_id: str) -> None:
    """Deletes what goes with a club. Tournaments go first, since their archives need their games."""
    _stop_play(backend, club_id)
    if _expire_tournaments(backend, club_id) or has_ended_games_in_redis(backend, club_id):
        return
    if is_backup_running(backend.db):
        return
    need_database(backend).expire_list(club_id, now_ms())
    need_database(backend).files.delete_all(club_id)
    club = queries.load(backend.db, club_id, even_if_deleted=True)
    for ladder_id in club.value.ladder_ids if club else ():
        delete_ladder(backend.db, ladder_id)
    db = backend.db
    for pool in pools.all_of(db, club_id, even_if_deleted=True):
        seasons.purge(backend, pool)
    everyone = [member.player_id for member in queries.all_members(db, club_id, with_former=True)]
    for player in paced(players.load_many(db, everyone).values()):
        if player.club_id == club_id and not queries.memberships(db, player.id):
            with suppress(Problem):  # it is playing elsewhere, and stays
                moderation.erase(backend, OPERATOR, player.id)
    delete_club(db, club_id, everyone)


def _stop_play(backend: Backend, club_id: str) -> None:
    players.bar(backend.db, club_id)
    for tournament in paced(tournaments.all_followed_by(backend.db, club_id)):
        if tournament.is_open:
            with suppress(Problem):  # it has ended meanwhile
                organising.cancel(backend, OPERATOR, tournament.id, wait=False)
    abort_live_games(backend, club_id)


def _expire_tournaments(backend: Backend, club_id: str) -> bool:
    """Has the club's finished tournaments expire now, and returns whether any tournament is left."""

    def expire(draft: TournamentDraft) -> None:
        draft.tournament.expires_at = draft.now

    left = list(tournaments.all_followed_by(backend.db, club_id))
    for tournament in left:
        if tournament.stage == Stage.ANNOUNCED and tournament.expires_at is None:
            with suppress(Problem):  # another worker was quicker
                tournament_changes.change(backend, tournament.id, expire, allow_when_full=True)
    return bool(left)
