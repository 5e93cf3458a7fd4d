"""Registering, renaming, banning and erasing players."""

from collections.abc import Callable

from mookao.rules.errors import Json
from mookao.rules.times import write_time
from mookao.service import limits, ratings, webhooks
from mookao.service.auth import OPERATOR, new_token
from mookao.service.backend import Backend, now_ms
from mookao.service.problems import Problem, forbidden, not_found, unauthorized
from mookao.store import lists, players
from mookao.store.ids import make_id
from mookao.store.players import Player

_INTERVENTIONS_KEPT = 100


def register(
    backend: Backend, caller: Player | None, address: str, ticket: str, name: str, kind: str, managed: bool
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
        limits.check_quota(
            backend, "managed players", most, lambda: players.count_ties(db, caller.id, "managed")
        )
        limits.spend(backend, "new managed players", owner_id, config.managed_players_per_hour)
    elif caller is not OPERATOR:
        if not config.registration:
            raise Problem(403, "registration_closed", "Only the operator can add players to this server.")
        limits.spend(backend, "registrations", address, config.registrations_per_hour)
    player, token = make_player(backend, ticket, name, kind, owner_id=owner_id)
    if owner_id:
        players.tie(db, owner_id, "managed", player.id)
    return _show(player, {}) | {"token": token}


def make_player(
    backend: Backend,
    ticket: str,
    name: str,
    kind: str,
    *,
    owner_id: str | None = None,
    organiser_id: str | None = None,
) -> tuple[Player, str | None]:
    """The player and its token, which is None if this ticket has made the player before."""
    player_id = make_id(players.KIND, ticket)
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
    ids = [
        player_id for player_id in players.ties(backend.db, owner.id, "managed") if player_id > (after or "")
    ]
    found = players.load_many(backend.db, ids[:limit])
    items = [profile(backend, found[player_id]) for player_id in sorted(found)]
    return {"items": items, "next_cursor": ids[limit - 1] if len(ids) > limit else None}


def update(backend: Backend, caller: Player, player_id: str, name: str | None, banned: bool | None) -> Json:
    if banned is not None and caller is not OPERATOR:
        raise forbidden("Only the operator can ban a player.")

    def edit(player: Player) -> None:
        if name is not None and name != player.name:
            player.name = name
            _note_intervention(caller, player, "renamed")
        if banned is not None:
            player.banned = banned

    return profile(backend, _change(backend, caller, player_id, edit))


def replace_token(backend: Backend, caller: Player, player_id: str) -> Json:
    token, hashed = new_token(find(backend, caller, player_id).id)

    def edit(player: Player) -> None:
        player.token_hash = hashed
        _note_intervention(caller, player, "token_replaced")

    return profile(backend, _change(backend, caller, player_id, edit)) | {"token": token}


def erase(backend: Backend, caller: Player, player_id: str) -> None:
    db, player = backend.db, _find_own(backend, caller, player_id)
    in_the_way = {
        "live games": lists.count_live(db, player.id),
        "tournaments that aren't over": players.count_ties(db, player.id, "tournaments"),
        "managed players": players.count_ties(db, player.id, "managed"),
    }
    if any(in_the_way.values()):
        causes = ", ".join(f"{what} ({count})" for what, count in in_the_way.items() if count)
        raise Problem(409, "player_in_use", f"This player can't be erased while it has {causes}.")
    # The player goes last, so that after a crash the request can be repeated.
    ratings.forget_player(backend, player.id)
    webhooks.forget_player(backend, player.id)
    if player.owner_id:
        players.untie(db, player.owner_id, "managed", player.id)
    players.erase(db, player.id)


def _find_own(backend: Backend, caller: Player, player_id: str) -> Player:
    player = find(backend, caller, player_id)
    if caller is not OPERATOR and caller.id not in (player.id, player.owner_id, player.organiser_id):
        raise forbidden("Only the player, its owner, its organiser or the operator can do that.")
    return player


def _change(backend: Backend, caller: Player, player_id: str, edit: Callable[[Player], None]) -> Player:
    changed = players.change(backend.db, _find_own(backend, caller, player_id).id, edit)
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
