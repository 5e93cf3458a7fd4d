"""Makes all that anybody is shown of a pool and its leaderboard."""

from collections.abc import Iterable, Sequence

from mookao.json_values import Json, quote
from mookao.pacing import paced
from mookao.rules.registry import RULESETS
from mookao.rules.times import write_optional_time, write_time
from mookao.service import membership, pool_access
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.paging import offset_of, page
from mookao.service.problems import Problem, no_token, not_found
from mookao.service.ratings import show as show_rating
from mookao.store import players, pool_seats, pools, ratings
from mookao.store.clubs import queries as clubs
from mookao.store.ids import is_id
from mookao.store.pools import Pool


def show_pools(backend: Backend, some: Sequence[Pool]) -> list[Json]:
    ids = [pool.id for pool in some]
    waiting, playing = (pool_seats.count(backend.db, ids, stage) for stage in ("waiting", "playing"))
    return [
        {
            "id": pool.id,
            "name": pool.name,
            "club_id": pool.club_id,
            "built_in": pool.is_built_in,
            "status": pool.status,
            "final": pool.is_final,
            "ruleset": pool.ruleset,
            "rules": pool_access.rules_of(pool),
            "table_size": pool.table_size,
            "turn_seconds": pool.turn_ms / 1000,
            "stand_in": pool.stand_in,
            "players": pool.players,
            "waiting": waiting[pool.id],
            "playing": playing[pool.id],
            "created_at": write_optional_time(pool.created_at),
            "starts_at": write_optional_time(pool.starts_at),
            "ends_at": write_optional_time(pool.ends_at),
        }
        for pool in paced(some)
    ]


def get_pool(backend: Backend, viewer: Caller | None, pool_id: str) -> Json:
    return show_pools(backend, [pool_access.load_for_viewer(backend, viewer, pool_id)])[0]


def list_pools(
    backend: Backend,
    viewer: Caller | None,
    limit: int,
    club_id: str | None = None,
    status: str | None = None,
    cursor: str | None = None,
) -> Json:
    pool_access.check_may_read(backend, viewer, club_id)
    found = [pool for pool in pools.all_of(backend.db, club_id) if status in (None, pool.status)]
    start = offset_of(cursor)
    return page(show_pools(backend, found[start : start + limit]), start + limit, len(found))


def leaderboard(
    backend: Backend, viewer: Caller | None, pool_id: str, limit: int, cursor: str | None = None
) -> Json:
    return _leaderboard(backend, viewer, pool_access.load_for_viewer(backend, viewer, pool_id), limit, cursor)


def ruleset_leaderboard(
    backend: Backend,
    viewer: Caller | None,
    ruleset: str,
    limit: int,
    club_id: str | None = None,
    cursor: str | None = None,
) -> Json:
    pool_access.check_may_read(backend, viewer, club_id)
    if ruleset not in RULESETS:
        raise not_found("ruleset", ruleset)
    return _leaderboard(backend, viewer, pools.default_pool(ruleset, club_id), limit, cursor)


def standing(backend: Backend, viewer: Caller | None, pool_id: str, player_id: str) -> Json:
    """Returns one player's row of the leaderboard, with its rating over time."""
    db, pool = backend.db, pool_access.load_for_viewer(backend, viewer, pool_id)
    if player_id == "me":
        if viewer is None:
            raise no_token()
        player_id = viewer.player.id
    rank = ratings.rank_of(db, pool.id, player_id) if is_id(players.KIND, player_id) else None
    for row in _rows(backend, viewer, pool, {player_id: rank} if rank else {}):
        history = [
            {"at": write_time(point.at), "rating": point.rating, "games": point.games}
            for point in ratings.history_of(db, pool.id, player_id)
        ]
        return row | {"history": history, "final": pool.is_final}
    raise Problem(404, "not_found", f"The player {quote(player_id)} isn't on this pool's leaderboard.")


def _leaderboard(backend: Backend, viewer: Caller | None, pool: Pool, limit: int, cursor: str | None) -> Json:
    start = offset_of(cursor)
    leaders = ratings.leaders(backend.db, pool.id, start, limit + 1)
    ranks = {who: rank for rank, who in enumerate(leaders[:limit], start + 1)}
    found = page(list(_rows(backend, viewer, pool, ranks)), start + limit, start + len(leaders))
    return found | {"final": pool.is_final}


def _rows(backend: Backend, viewer: Caller | None, pool: Pool, ranks: dict[str, int]) -> Iterable[Json]:
    """Leaves out the banned and the erased. A member who has left stays only on a final leaderboard."""
    db, club_id = backend.db, pool.club_id
    people, rated = players.load_many(db, ranks), ratings.of_players(db, pool.id, list(ranks))
    members = clubs.members(db, club_id, ranks) if club_id else {}
    is_admin = club_id and viewer and membership.may_manage(membership.load_club(backend, club_id), viewer)
    for who, rank in paced(ranks.items()):
        player, member = people.get(who), members.get(who)
        if player and who in rated and not player.banned and (member or not club_id or pool.is_final):
            row = {"rank": rank, "player_id": who, "name": (member or player).name, "kind": player.kind}
            row |= show_rating(rated[who].value)
            yield row | {"external_id": member and member.external_id} if is_admin else row
