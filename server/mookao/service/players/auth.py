"""Tokens, and who is calling."""

import hashlib
import hmac
import secrets
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from mookao.clock import now_ms
from mookao.service.backend import Backend
from mookao.service.problems import Problem, forbidden, unauthorized
from mookao.store import play_tokens, players
from mookao.store.clubs import queries as clubs
from mookao.store.errors import StoreError
from mookao.store.ids import is_id
from mookao.store.keys import host_of
from mookao.store.play_tokens import PlayToken
from mookao.store.players import OPERATOR, Player
from mookao.store.redis.piggyback import Revisions

SEEN_CLOSELY_EVERY_MS = 2000
_SEEN_EVERY_MS = 60_000
_CALLERS_REMEMBERED = 8192
PLAY_TOKEN_START = "play."


class Caller(NamedTuple):
    player: Player
    play_token: PlayToken | None = None  # if it came with one, it may only play


def new_token(holder_id: str) -> tuple[str, bytes]:
    """A token and the hash to store. It names its player or club, so checking it takes one read."""
    token = f"{holder_id}.{secrets.token_urlsafe(32)}"
    return token, _hash(token)


def authenticate(
    backend: Backend, token: str, act_as: str | None = None, revisions: Revisions | None = None
) -> Caller:
    """The documents on which a player's or a host's standing rests are noted among the `revisions`."""
    hashed, admin_token = _hash(token), backend.config.admin_token
    if admin_token and hmac.compare_digest(hashed, _hash_once(admin_token)):
        if act_as is not None:
            raise forbidden("The operator can't act as a player.")
        return Caller(OPERATOR)
    if token.startswith("c"):
        return Caller(_authenticate_host(backend, token.partition(".")[0], hashed, act_as, revisions))
    if token.startswith(PLAY_TOKEN_START):
        return _authenticate_play_token(backend, token.split(".", 2)[1], hashed, act_as)
    player = players.load(backend.db, token.partition(".")[0], revisions)
    if player is None or not hmac.compare_digest(hashed, player.token_hash):
        raise unauthorized("This token belongs to no player. It may have been replaced.")
    check_standing(backend, player, revisions)
    if act_as is not None and act_as != player.id:
        managed = players.load(backend.db, act_as, revisions)
        if managed is None or managed.owner_id != player.id:
            raise forbidden("Act-As must name one of your own managed players.")
        _refuse_if_banned(player := managed)
    note_seen(backend, player)
    return Caller(player)


def recall(backend: Backend, token: str, act_as: str | None) -> tuple[Player, Revisions] | None:
    """Whom `remember` last found. That is still so only if those documents are unchanged."""
    known = backend.recent_callers.get((_hash(token), act_as))
    return None if known is None or _is_due_to_be_noted(known[0], now_ms()) else known


def remember(backend: Backend, token: str, act_as: str | None) -> Caller:
    """Authenticates, and keeps the answer for `recall` if a game's commit could check it."""
    callers, key, revisions = backend.recent_callers, (_hash(token), act_as), Revisions()
    callers.pop(key, None)
    caller = authenticate(backend, token, act_as, revisions)
    if revisions and backend.db.is_one_node:
        if len(callers) >= _CALLERS_REMEMBERED:
            callers.clear()  # those who are playing are soon back
        callers[key] = caller.player, revisions
    return caller


def check_standing(backend: Backend, player: Player, revisions: Revisions | None = None) -> None:
    """An owner's ban covers its players."""
    _refuse_if_banned(player)
    if player.owner_id:
        _refuse_if_banned(players.load(backend.db, player.owner_id, revisions))


def note_seen(backend: Backend, player: Player) -> None:
    if _is_due_to_be_noted(player, now := now_ms()):
        player.last_seen_at = now
        with suppress(StoreError):  # a full Redis must still let people read
            players.change(backend.db, player.id, lambda stored: setattr(stored, "last_seen_at", now))


def _is_due_to_be_noted(player: Player, now: int) -> bool:
    every_ms = SEEN_CLOSELY_EVERY_MS if now < player.followed_closely_until else _SEEN_EVERY_MS
    return now - (player.last_seen_at or 0) >= every_ms


def _authenticate_play_token(backend: Backend, player_id: str, hashed: bytes, act_as: str | None) -> Caller:
    token = play_tokens.load(backend.db, player_id, hashed) if is_id(players.KIND, player_id) else None
    player = players.load(backend.db, player_id) if token and now_ms() < token.expires_at else None
    if not (token and player and token.player_token_hash == player.token_hash):
        raise unauthorized("This play token has run out, or its player's token was replaced. Get a new one.")
    check_standing(backend, player)
    if act_as is not None:
        raise forbidden("A play token can't be sent with Act-As.")
    note_seen(backend, player)
    return Caller(player, token)


def _authenticate_host(
    backend: Backend, club_id: str, hashed: bytes, act_as: str | None, revisions: Revisions | None
) -> Player:
    """Its token is good only while the admin who made it is one."""
    club = stored.value if (stored := clubs.load(backend.db, club_id)) else None
    if not (
        club and hmac.compare_digest(hashed, club.host_token_hash) and club.host_token_by in club.admin_ids
    ):
        raise unauthorized("This token belongs to no player and no club's host. It may have been replaced.")
    if act_as is not None:
        raise forbidden("A host can't act as a player.")
    if stored and revisions is not None:
        revisions[backend.db.keys.club(club.id)] = stored.revision
    now = now_ms()
    return Player(host_of(club.id), "host", "host", now, b"", last_seen_at=now, club_id=club.id)


def _hash(token: str) -> bytes:
    # 256 random bits need no slow hash.
    return hashlib.sha256(token.encode(errors="replace")).digest()


_hash_once = cache(_hash)  # for the operator's token alone


def _refuse_if_banned(player: Player | None) -> None:
    if player and player.banned:
        raise Problem(403, "banned", "The operator has banned this player.")
