"""Registering and renaming players, and replacing their tokens."""

from collections.abc import Callable
from itertools import islice

from mookao.clock import now_ms
from mookao.competition.names import search_key
from mookao.json_values import Json
from mookao.pacing import paced, paced_chunks
from mookao.rules.times import write_time
from mookao.service import limits, ratings
from mookao.service.backend import Backend
from mookao.service.players.auth import new_token
from mookao.service.problems import Problem, forbidden, not_found, unauthorized
from mookao.store import players, scans
from mookao.store.errors import PlayerBarred
from mookao.store.ids import make_id
from mookao.store.players import OPERATOR, Player

_INTERVENTIONS_KEPT = 100
_SEARCHED_AT_ONCE = 250


def register(
    backend: Backend, caller: Player | None, address: str, dedup_id: str, name: str, kind: str, managed: bool
) -> Json:
    db, config = backend.db, backend.config
    limits.check_room(backend)
    owner_id = None
    if managed:
        if caller is None:
            raise unauthorized("A managed player needs an owner: send the owner's token.")
        if caller is OPERATOR or caller.owner_id or caller.organiser_id:
            raise forbidden("Only a player who answers for itself can own managed players.")
        owner_id = caller.id
        most = config.max_managed_players
        limits.check_quota(backend, "managed players", most, lambda: players.count_managed(db, caller.id))
        limits.spend(backend, "new managed players", owner_id, config.managed_players_per_hour)
    elif caller is not OPERATOR:
        if not config.registration:
            raise Problem(403, "registration_closed", "Only the operator can add players to this server.")
        limits.spend(backend, "registrations", address, config.registrations_per_hour)
    player, token = make_player(backend, dedup_id, name, kind, owner_id=owner_id)
    if owner_id:
        players.add_managed(db, owner_id, player.id)
        if players.is_barred(db, owner_id):  # else whoever erases the owner will see this player
            players.erase(db, player.id)
            players.remove_managed(db, owner_id, player.id)
            raise PlayerBarred
    return _show(player, {}) | {"token": token}


def make_player(
    backend: Backend,
    dedup_id: str,
    name: str,
    kind: str,
    *,
    owner_id: str | None = None,
    organiser_id: str | None = None,
) -> tuple[Player, str | None]:
    """The player and its token, which is None if this `dedup_id` has made the player before."""
    player_id = make_id(players.KIND, dedup_id)
    token, hashed = new_token(player_id)
    player = Player(player_id, name, kind, now_ms(), hashed, owner_id, organiser_id)
    if players.create(backend.db, player):
        return player, token
    return find(backend, None, player_id), None


def find(backend: Backend, caller: Player | None, player_id: str) -> Player:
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


def list_managed(backend: Backend, owner: Player, after: str | None, limit: int) -> Json:
    ids = [player_id for player_id in players.managed_ids(backend.db, owner.id) if player_id > (after or "")]
    found = players.load_many(backend.db, ids[:limit])
    items = [profile(backend, found[player_id]) for player_id in paced(sorted(found))]
    return {"items": items, "next_cursor": ids[limit - 1] if len(ids) > limit else None}


def list_all(backend: Backend, name: str | None, after: str | None, limit: int) -> Json:
    """For the operator: every player, or those whose name holds this text."""
    wanted = search_key(name or "")
    ids = [player_id for player_id in scans.all_player_ids(backend.db) if player_id > (after or "")]
    loaded = (players.load_many(backend.db, some) for some in paced_chunks(ids, _SEARCHED_AT_ONCE))
    matching = (some[key] for some in loaded for key in sorted(some) if wanted in search_key(some[key].name))
    found = list(islice(matching, limit + 1))
    items = [profile(backend, player) for player in paced(found[:limit])]
    return {"items": items, "next_cursor": found[limit - 1].id if len(found) > limit else None}


def update(backend: Backend, caller: Player, player_id: str, name: str | None, banned: bool | None) -> Player:
    if banned is not None and caller is not OPERATOR:
        raise forbidden("Only the operator can ban a player.")

    def edit(player: Player) -> None:
        if name is not None and name != player.name:
            player.name = name
            _note_intervention(caller, player, "renamed")
        if banned is not None:
            player.banned = banned

    return _change(backend, caller, player_id, edit)


def replace_token(backend: Backend, caller: Player, player_id: str) -> Json:
    token, hashed = new_token(find(backend, caller, player_id).id)

    def edit(player: Player) -> None:
        player.token_hash = hashed
        _note_intervention(caller, player, "token_replaced")

    return profile(backend, _change(backend, caller, player_id, edit)) | {"token": token}


def find_own(backend: Backend, caller: Player, player_id: str) -> Player:
    player = find(backend, caller, player_id)
    if caller is not OPERATOR and caller.id not in (player.id, player.owner_id, player.organiser_id):
        raise forbidden("Only the player, its owner, its organiser or the operator can do that.")
    return player


def may_see_games_of(caller: Player, player: Player) -> bool:
    return caller is OPERATOR or caller.id in (player.id, player.owner_id)


def find_private(backend: Backend, caller: Player, player_id: str) -> Player:
    """A player whose games, tournaments and stats the caller may see."""
    player = find(backend, caller, player_id)
    if not may_see_games_of(caller, player):
        raise forbidden("A player's games are only for the player, its owner and the operator.")
    return player


def id_of_owner(caller: Player) -> str:
    if caller is OPERATOR:
        raise forbidden("The operator's token belongs to no player, so it manages none.")
    return caller.id


def _change(backend: Backend, caller: Player, player_id: str, edit: Callable[[Player], None]) -> Player:
    changed = players.change(backend.db, find_own(backend, caller, player_id).id, edit)
    if changed is None:
        raise not_found("player", player_id)
    return changed


def _note_intervention(caller: Player, player: Player, what: str) -> None:
    if caller.id != player.organiser_id:
        return
    # Only an older note of the same kind makes way, so renaming can't bury a replaced token.
    alike = [note for note in player.interventions if note[1] == what]
    if len(alike) >= _INTERVENTIONS_KEPT:
        player.interventions.remove(alike[1])
    player.interventions.append((now_ms(), what))


def _show(player: Player, its_ratings: Json) -> Json:
    return {
        "id": player.id,
        "name": player.name,
        "kind": player.kind,
        "owner_id": player.owner_id,
        "organiser_id": player.organiser_id,
        "banned": player.banned,
        "created_at": write_time(player.created_at),
        "ratings": its_ratings,
    }
