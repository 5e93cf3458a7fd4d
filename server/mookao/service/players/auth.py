"""Makes and checks tokens. Requests, streams and live connections all ask `authenticate` who is calling."""

import hashlib
import hmac
import secrets
import time
from contextlib import suppress
from functools import cache

from mookao.clock import now_ms
from mookao.service.backend import Backend
from mookao.service.caller import OPERATOR, Caller, CallerKind
from mookao.service.problems import Problem, forbidden, unauthorized
from mookao.store import play_tokens, players
from mookao.store.clubs import queries as clubs
from mookao.store.errors import StoreError
from mookao.store.ids import CLUB, partition_of
from mookao.store.players import Player

SEEN_CLOSELY_EVERY_MS = 2000
_SEEN_EVERY_MS = 60_000
_CALLERS_REMEMBERED = 8192
PLAY_TOKEN_START = "play."


def new_token(holder_id: str) -> tuple[str, bytes]:
    """Returns a token and the hash to store. It names its player or club, so checking it takes one read."""
    token = f"{holder_id}.{secrets.token_urlsafe(32)}"
    return token, _hash(token)


def authenticate(backend: Backend, token: str, act_as: str | None = None) -> Caller:
    """Finds who holds a token, or refuses."""
    caller = _identify(backend, token)
    if act_as is not None:
        caller = _act_as(backend, caller, act_as)
    _note_seen(backend, caller)
    return caller


def recall(backend: Backend, token: str, act_as: str | None) -> tuple[Caller, float]:
    """Returns whom `authenticate` found in the last two seconds, and when. The token may have ended since.

    With a read of the token in every request, `/v1/turns` cost a tenth more at 16 tables.
    """
    callers, key, now = backend.recent_callers, (_hash(token), act_as), time.monotonic()
    if key not in callers or now > callers[key][1] + SEEN_CLOSELY_EVERY_MS / 1000:
        caller = authenticate(backend, token, act_as)
        if len(callers) >= _CALLERS_REMEMBERED:
            callers.clear()
        callers[key] = caller, now
    return callers[key]


def check_standing(backend: Backend, player: Player) -> list[Player]:
    """Refuses a player who is banned, or whose owner is. Returns the player and its owner."""
    owner = players.load(backend.db, player.owner_id) if player.owner_id else None
    _refuse_if_banned(player)
    _refuse_if_banned(owner)
    return [player, owner] if owner else [player]


def tokens_behind(backend: Backend, caller: Caller) -> bytes:
    """Returns the hashes of the tokens that can act as the caller. Its host token ends with any of them."""
    return _token_hashes(check_standing(backend, caller.player))


def _note_seen(backend: Backend, caller: Caller) -> None:
    if (player := caller.own_player) is None:
        return
    now = now_ms()
    every_ms = SEEN_CLOSELY_EVERY_MS if now < player.followed_closely_until else _SEEN_EVERY_MS
    if abs(now - (player.last_seen_at or 0)) >= every_ms:  # the clock may have been put back
        player.last_seen_at = now
        with suppress(StoreError):  # a full Redis must still let people read
            players.change(backend.db, caller.id, lambda stored: setattr(stored, "last_seen_at", now))


def _identify(backend: Backend, token: str) -> Caller:
    hashed, admin_token = _hash(token), backend.config.admin_token
    if admin_token and hmac.compare_digest(hashed, _hash_of_setting(admin_token)):
        return OPERATOR
    holder_id = token.removeprefix(PLAY_TOKEN_START).partition(".")[0]
    if partition_of(holder_id, CLUB) is not None:
        return _find_host(backend, holder_id, hashed)
    player, play_token = players.load(backend.db, holder_id), None
    if token.startswith(PLAY_TOKEN_START):
        play_token = play_tokens.load(backend.db, player.id, hashed) if player else None
        if not (player and play_token and play_token.is_good(player.token_hash, now_ms())):
            raise unauthorized(
                "This play token has run out, or its player's token was replaced. Get a new one."
            )
    elif player is None or not hmac.compare_digest(hashed, player.token_hash):
        raise unauthorized("This token belongs to no player. It may have been replaced.")
    check_standing(backend, player)
    return Caller.of_player(player, play_token)


def _find_host(backend: Backend, club_id: str, hashed: bytes) -> Caller:
    """An admin's host token is good only while its maker is one, and has the token that it was made with."""
    stored = clubs.load(backend.db, club_id)
    if stored is None or not hmac.compare_digest(hashed, stored.value.host_token_hash):
        raise unauthorized("This token belongs to no player and no club's host. It may have been replaced.")
    club = stored.value
    if club.host_here:  # The token is the server's own, and rests on no admin.
        return Caller.of_host(club.id)
    maker = players.load(backend.db, club.host_token_by)
    if maker is None or maker.id not in club.admin_ids:
        raise unauthorized("This host token has ended, since its maker is no admin now. Make a new one.")
    behind = check_standing(backend, maker)
    # An earlier release didn't note which tokens made it, so any replacement may have come later.
    is_surely_current = not club.host_token_made_with and not any(one.token_replaced_at for one in behind)
    if not (is_surely_current or club.host_token_made_with == _token_hashes(behind)):
        raise unauthorized("This host token has ended, since its maker's token was replaced. Make a new one.")
    return Caller.of_host(club.id, maker)


def _act_as(backend: Backend, caller: Caller, player_id: str) -> Caller:
    if caller.kind is not CallerKind.PLAYER:
        raise forbidden("Only a player's own token can be sent with Act-As.")
    if player_id == caller.id:
        return caller
    managed = players.load(backend.db, player_id)
    if managed is None or managed.owner_id != caller.id:
        raise forbidden("Act-As must name one of your own managed players.")
    _refuse_if_banned(managed)
    return Caller.of_player(managed)


def _token_hashes(some: list[Player]) -> bytes:
    return b"".join(one.token_hash for one in some)


def _hash(token: str) -> bytes:
    # 256 random bits need no slow hash.
    return hashlib.sha256(token.encode(errors="replace")).digest()


_hash_of_setting = cache(_hash)


def _refuse_if_banned(player: Player | None) -> None:
    if player and player.banned:
        raise Problem(403, "banned", "The operator has banned this player.")
