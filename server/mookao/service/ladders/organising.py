"""Creates, changes and deletes a ladder."""

from typing import Any

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.rules.registry import settle_options
from mookao.service import limits, membership
from mookao.service.backend import Backend, need_database
from mookao.service.caller import Caller
from mookao.service.games.house_bots import check_bot_name
from mookao.service.games.live import abort_live_games, has_ended_games_in_redis
from mookao.service.ladders import views
from mookao.service.ladders.changes import change, load
from mookao.service.problems import Problem, invalid, refusing_invalid_input
from mookao.store.backup.running import is_backup_running
from mookao.store.clubs import draft as clubs
from mookao.store.clubs.draft import ClubDraft
from mookao.store.ids import LADDER, make_id_beside
from mookao.store.ladders.draft import LadderDraft, delete_ladder
from mookao.store.ladders.state import Ladder, LadderEntrant, Version

MAX_LADDERS = 50  # of one club
HOUSE_VERSION = "house"


def create(
    backend: Backend,
    admin: Caller,
    dedup_id: str,
    *,
    club_id: str,
    ruleset: str,
    table_size: int,
    turn_seconds: float,
    house_bots: list[str],
    rules: Json | None = None,
    game_seconds: float | None = None,
    **settings: Any,
) -> Json:
    def add_house_bots(draft: LadderDraft) -> None:
        for number, name in enumerate(house_bots, 1):
            draft.put_entrant(LadderEntrant(number, Version(number, HOUSE_VERSION, draft.now), bot=name))
        draft.ladder.entrants = draft.ladder.versions = len(house_bots)

    def edit(draft: ClubDraft) -> None:
        if ladder.id not in membership.check_admin(draft.club, admin).ladder_ids:
            if len(draft.club.ladder_ids) >= MAX_LADDERS:
                raise Problem(
                    409, "too_many_ladders", f"A club has at most {MAX_LADDERS} ladders. Delete one."
                )
            draft.add_ladder(ladder, add_house_bots)

    club = membership.load_as_admin(backend, admin, club_id)
    if len(set(map(check_bot_name, house_bots))) < len(house_bots):
        raise invalid("house_bots: Name each one once.")
    _check_end(settings.get("ends_at"))
    with refusing_invalid_input():
        options = settle_options(ruleset, rules or {}, table_size)
    ladder = Ladder(
        id=make_id_beside(club.id, LADDER, dedup_id),
        club_id=club.id,
        created_at=now_ms(),
        ruleset=ruleset,
        rules=options,
        table_size=table_size,
        turn_ms=round(turn_seconds * 1000),
        game_ms=None if game_seconds is None else round(game_seconds * 1000),
        house_bots=house_bots,
        status="running",
        **settings,
    )
    limits.check_room(backend)
    limits.spend(backend, "new ladders", admin.answerable_id, backend.config.tournaments_per_hour)
    clubs.change_club(backend.db, club.id, edit)
    return views.get_ladder(backend, admin, ladder.id)


def update(backend: Backend, caller: Caller, ladder_id: str, changes: Json) -> Json:
    """`changes` has fields of a Ladder."""

    def edit(draft: LadderDraft) -> Json:
        ladder, was_finished, needed = draft.ladder, draft.is_finished, draft.ladder.games_per_version
        for field, value in changes.items():
            setattr(ladder, field, value)
        if not draft.is_finished:
            ladder.final_at, ladder.ranks_members_alone = None, True
        elif was_finished and ladder.games_per_version != needed:
            detail = "This ladder is finished, and games_per_version would change its ranks. Pause it first."
            raise Problem(409, "ladder_finished", detail)
        if changes.get("status", ladder.status_at(draft.now)) != ladder.status_at(draft.now):
            raise Problem(
                409, "ladder_finished", "Its ends_at has passed. Send a later one too, or an empty one."
            )
        return views.show_ladder(ladder)

    membership.check_admin(load(backend, ladder_id)[1], caller)
    _check_end(changes.get("ends_at"))
    return change(backend, ladder_id, edit, allow_when_full=True)


def delete(backend: Backend, caller: Caller, ladder_id: str) -> None:
    """Hides a ladder at once. A worker then calls `finish_deletion`."""
    membership.check_admin(load(backend, ladder_id)[1], caller)
    change(backend, ladder_id, lambda draft: setattr(draft.ladder, "is_deleted", True), allow_when_full=True)
    abort_live_games(backend, ladder_id)


def finish_deletion(backend: Backend, ladder: Ladder) -> bool:
    """Deletes a ladder and its games, or returns False if it must be called again."""

    def unlist(draft: ClubDraft) -> None:
        draft.club.ladder_ids = [other for other in draft.club.ladder_ids if other != ladder.id]

    abort_live_games(backend, ladder.id)
    if has_ended_games_in_redis(backend, ladder.id) or is_backup_running(backend.db):
        return False
    need_database(backend).expire_list(ladder.id, now_ms())
    clubs.change_club(backend.db, ladder.club_id, unlist, allow_when_full=True)
    delete_ladder(backend.db, ladder.id)
    return True


def _check_end(ends_at: int | None) -> None:
    if ends_at is not None and ends_at <= now_ms():
        raise invalid("ends_at: That time has passed.")
