"""A play token is short-lived, and good only for playing, or with the scope `lobby` for finding games too."""

from contextlib import suppress

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.times import write_time
from mookao.service import limits
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.players import accounts, auth
from mookao.service.problems import Problem, forbidden, invalid, not_found
from mookao.store import play_tokens
from mookao.store.errors import StoreFull
from mookao.store.play_tokens import PlayToken

SCOPES = ("play", "lobby")
DEFAULT_SECONDS = 3600
MAX_SECONDS = 86_400
PER_HOUR = 20_000
SEATS_PER_HOUR = 300
MAX_REMATCHES = 1000


def create(
    backend: Backend, caller: Caller, player_id: str, seconds: int, scope: str, game_id: str | None = None
) -> Json:
    player = accounts.find(backend, caller, player_id)
    if caller.id not in (player.id, player.owner_id):
        raise forbidden("Only a player or its owner can make a play token for it.")
    auth.check_standing(backend, player)
    if game_id is not None and scope == "lobby":
        raise invalid("game_id: A lobby token is for all of its player's games.")
    if game_id is not None and backend.games.load(game_id) is None:
        raise not_found("game", game_id)
    limits.check_room(backend)
    limits.spend(backend, "play tokens", player.answerable_id, PER_HOUR)
    text, hashed = auth.new_token(auth.PLAY_TOKEN_START + player.id)
    # The caller's copy is the one that its token was checked against, so a replacement since then counts.
    its_own = caller.player.token_hash if caller.id == player.id else player.token_hash
    game_ids = [game_id] if game_id else []
    token = PlayToken(player.id, hashed, its_own, now_ms() + seconds * 1000, game_ids, scope)
    play_tokens.create(backend.db, token)
    return {"token": text, **show(token)}


def spend(backend: Backend, caller: Caller) -> None:
    """Keeps one of a site's users from using up the hourly limits that they all share with their owner."""
    limits.spend(backend, "games and entries by play tokens", caller.id, SEATS_PER_HOUR)


def show(token: PlayToken) -> Json:
    game_id = next(iter(token.game_ids), None)
    return {"scope": token.scope, "expires_at": write_time(token.expires_at), "game_id": game_id}


def games_of(backend: Backend, token: PlayToken | None) -> list[str] | None:
    """Returns the token's game and that game's rematches, in order, or None if it is for any game."""
    if token is None or not token.game_ids:
        return None
    game_ids, known = token.game_ids, len(token.game_ids)
    for _ in paced(range(known, MAX_REMATCHES + 1)):
        last = backend.games.load(game_ids[-1])
        if last is None or last.next_game_id is None:
            break
        game_ids.append(last.next_game_id)
    if len(game_ids) > known:
        with suppress(StoreFull):  # it only saves later requests from reading games that have ended
            play_tokens.save_games(backend.db, token)
    return game_ids


def covers(backend: Backend, token: PlayToken | None, game_id: str) -> bool:
    if token is None or not token.game_ids or game_id in token.game_ids:
        return True
    return game_id in (games_of(backend, token) or ())


def only_for_playing(what: str) -> Problem:
    return forbidden(f"A play token is only for its own player's games, so it can't {what}.")


def other_game() -> Problem:
    return forbidden("This play token is for another game.")
