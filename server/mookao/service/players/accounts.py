"""Registers and finds players, and replaces their tokens."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.names import search_key
from mookao.pacing import paced, paced_chunks
from mookao.rules.times import write_optional_time, write_time
from mookao.service import limits, membership, ratings
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.players.auth import new_token
from mookao.service.problems import Problem, forbidden, not_found, unauthorized
from mookao.store import players, scans
from mookao.store.clubs import queries as clubs
from mookao.store.errors import PlayerBarred
from mookao.store.ids import make_id
from mookao.store.players import Player
from mookao.store.tournaments import queries as tournaments

T = TypeVar("T")
R = TypeVar("R")
Made = tuple[Player, str | None]

_INTERVENTIONS_KEPT = 100
_SEARCHED_AT_ONCE = 250
_MOST_RECOVERERS = 100  # the earliest is forgotten


def register(
    backend: Backend, caller: Caller | None, address: str, dedup_id: str, name: str, kind: str, managed: bool
) -> Json:
    config = backend.config
    limits.check_room(backend)
    owner_id = None
    if managed:
        if caller is None:
            raise unauthorized("A managed player needs an owner: send the owner's token.")
        owner_id = allow_managed(backend, caller)
    elif not (caller and caller.is_operator):
        if not config.registration:
            raise Problem(403, "registration_closed", "Only the operator can add players to this server.")
        limits.spend(backend, "registrations", address, config.registrations_per_hour)
    player, token = make_player(backend, dedup_id, name, kind, owner_id=owner_id)
    return _show(player, {}) | {"token": token}


def allow_managed(backend: Backend, caller: Caller) -> str:
    """Checks that the caller may make one more managed player, and returns the owner's id."""
    db, config = backend.db, backend.config
    if caller.is_operator or caller.player.owner_id or caller.player.was_made_by_another:
        raise forbidden("Only a player who answers for itself can own managed players.")
    most = config.max_managed_players
    limits.check_quota(backend, "managed players", most, lambda: players.count_managed(db, caller.id))
    limits.spend(backend, "new managed players", caller.id, config.managed_players_per_hour)
    return caller.id


def make_player(
    backend: Backend,
    dedup_id: str,
    name: str,
    kind: str,
    *,
    owner_id: str | None = None,
    organiser_id: str | None = None,
    club_id: str | None = None,
) -> Made:
    """Returns the player and its token, which is None if this `dedup_id` has made the player before."""
    db, player_id = backend.db, make_id(players.KIND, dedup_id)
    token, hashed = new_token(player_id)
    player = Player(player_id, name, kind, now_ms(), hashed, owner_id, organiser_id, club_id=club_id)
    made: Made = (player, token) if players.create(db, player) else (find(backend, None, player_id), None)
    if owner_id:
        players.add_managed(db, owner_id, player_id)
        if players.is_barred(db, owner_id):  # else whoever erases the owner will see this player
            unmake_players(backend, [player])
            raise PlayerBarred
    return made


def make_players(
    backend: Backend, named: Sequence[tuple[str, str]], kind: str, **made_for: str | None
) -> list[Made]:
    """Makes a player from each pair of a `dedup_id` and a name."""
    return _concurrently(lambda pair: make_player(backend, pair[0], pair[1], kind, **made_for), named)


def unmake_players(backend: Backend, made: Sequence[Player]) -> None:
    """Erases new players whose request was refused after all."""

    def unmake(player: Player) -> None:
        players.erase(backend.db, player.id)
        if player.owner_id:
            players.remove_managed(backend.db, player.owner_id, player.id)

    _concurrently(unmake, made)


def find(backend: Backend, caller: Caller | None, player_id: str) -> Player:
    if player_id == "me":
        if caller is None:
            raise unauthorized("Send a token to say who `me` is.")
        player_id = caller.id
    player = players.load(backend.db, player_id)
    if player is None:
        raise not_found("player", player_id)
    return player


def profile(backend: Backend, player: Player) -> Json:
    return _show(player, ratings.ratings_of(backend, player.id))


def list_managed(backend: Backend, owner: Caller, after: str | None, limit: int) -> Json:
    ids = [player_id for player_id in players.managed_ids(backend.db, owner.id) if player_id > (after or "")]
    found = players.load_many(backend.db, ids[:limit])
    items = [profile(backend, found[player_id]) for player_id in paced(sorted(found))]
    return {"items": items, "next_cursor": ids[limit - 1] if len(ids) > limit else None}


def list_all(backend: Backend, name: str | None, after: str | None, limit: int) -> Json:
    """Lists for the operator every player, or those whose name holds this text."""
    wanted = search_key(name or "")
    ids = [player_id for player_id in scans.all_player_ids(backend.db) if player_id > (after or "")]
    loaded = (players.load_many(backend.db, some) for some in paced_chunks(ids, _SEARCHED_AT_ONCE))
    matching = (some[key] for some in loaded for key in sorted(some) if wanted in search_key(some[key].name))
    found = list(islice(matching, limit + 1))
    items = [profile(backend, player) for player in paced(found[:limit])]
    return {"items": items, "next_cursor": found[limit - 1].id if len(found) > limit else None}


def check_may_allow_recovery(caller: Caller) -> None:
    if caller.play_token or caller.player.owner_id:
        raise forbidden("recoverable: Only a player who has no owner can allow that, with its own token.")


def allow_recovery(backend: Backend, player: Player, place_id: str, is_allowed: bool) -> None:
    """Notes whether whoever runs this tournament or club may replace the player's token."""

    def edit(now: Player) -> None:
        others = [one for one in now.recoverable_by if one != place_id]
        now.recoverable_by = (others + [place_id] * is_allowed)[-_MOST_RECOVERERS:]

    if is_allowed != (place_id in player.recoverable_by):
        players.change(backend.db, player.id, edit, allow_when_full=True)


def _may_recover(backend: Backend, caller: Caller, player: Player) -> bool:
    """A tournament's organiser may until its end, and a club's admins while the player is a member."""

    def runs(place_id: str) -> bool:
        if membership.is_admin(backend, place_id, caller):
            return membership.find(backend, place_id, player.id) is not None
        stored = tournaments.load(backend.db, place_id)
        return stored is not None and stored.value.is_open and caller.has_rights_of(stored.value.organiser_id)

    return any(map(runs, player.recoverable_by))


def replace_token(backend: Backend, caller: Caller, player_id: str) -> Json:
    def edit(player: Player) -> None:
        player.token_hash, player.token_replaced_at = hashed, now_ms()
        if not answers_for(caller, player):
            # The first stays, so that replacing it again and again buries nothing.
            del player.interventions[1 : 1 + (len(player.interventions) >= _INTERVENTIONS_KEPT)]
            player.interventions.append((player.token_replaced_at, "token_replaced"))

    player = find_own(backend, caller, player_id, to_recover=True)
    if (
        not answers_for(caller, player)
        and player.club_id
        and not membership.find(backend, player.club_id, player.id)
    ):
        raise forbidden("This player has left the club, so only it or the operator can replace its token.")
    token, hashed = new_token(player.id)
    player = change(backend, caller, player_id, edit, to_recover=True)
    return profile(backend, player) | {"token": token}


def find_own(backend: Backend, caller: Caller, player_id: str, to_recover: bool = False) -> Player:
    """Finds a player whom the caller may change. Its maker may not, if it is in somebody else's club."""
    player = find(backend, caller, player_id)
    if answers_for(caller, player):
        return player
    is_maker = caller.has_rights_of(player.organiser_id) or membership.is_admin(
        backend, player.club_id, caller
    )
    if not (is_maker or (to_recover and _may_recover(backend, caller, player))):
        raise forbidden(
            "Only the player, its owner, the operator, or the organiser or club that made it can do that."
        )
    if not all(membership.may_manage(club, caller) for club, _ in clubs.memberships(backend.db, player.id)):
        raise forbidden(
            "This player is in a club that you don't run, so only it or the operator can do that."
        )
    return player


def answers_for(caller: Caller, player: Player) -> bool:
    """Says whether the caller is the player, its owner or the operator, and not merely its maker."""
    return caller.is_operator or caller.id == player.id or caller.has_rights_of(player.owner_id)


def find_private(backend: Backend, caller: Caller, player_id: str) -> Player:
    """Finds a player whose games, tournaments and stats the caller may see."""
    player = find(backend, caller, player_id)
    if not answers_for(caller, player):
        raise forbidden("A player's games are only for the player, its owner and the operator.")
    return player


def change(
    backend: Backend, caller: Caller, player_id: str, edit: Callable[[Player], None], to_recover: bool = False
) -> Player:
    player = find_own(backend, caller, player_id, to_recover)
    changed = players.change(backend.db, player.id, edit, allow_when_full=True)
    if changed is None:
        raise not_found("player", player_id)
    return changed


def _concurrently(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Does one write for each item, many at once, so that they share a disk flush."""
    with ThreadPoolExecutor(16) as pool:
        return [result for some in paced_chunks(items, 64) for result in pool.map(work, some)]


def _show(player: Player, its_ratings: Json) -> Json:
    return {
        "id": player.id,
        "name": player.name,
        "kind": player.kind,
        "owner_id": player.owner_id,
        "organiser_id": player.organiser_id,
        "club_id": player.club_id,
        "banned": player.banned,
        "max_games": player.max_games,
        "token_replaced_at": write_optional_time(player.token_replaced_at),
        "created_at": write_time(player.created_at),
        "ratings": its_ratings,
    }
