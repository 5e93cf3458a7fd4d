"""Turn tokens. Each is derived from the seed, so none is stored."""

import hmac
import re
from functools import lru_cache
from typing import NamedTuple

from mookao.rules.dice import derive
from mookao.rules.game import Game

_TOKEN = re.compile(r"([1-9][0-9]{0,5})\.([0-9]{1,2})\.[0-9a-f]{20}")


class Claim(NamedTuple):
    turn: int
    seat: int


def turn_token(game: Game, turn: int, seat: int) -> str:
    return _signed(game.settings.seed, game.id, turn, seat)


@lru_cache(maxsize=8192)  # each is needed twice: to give it out, and when it comes back
def _signed(seed: str, game_id: str, turn: int, seat: int) -> str:
    # Seeded games share a seed, so the id is signed too.
    return f"{turn}.{seat}.{derive(seed, f'turn:{game_id}:{turn}:{seat}')[:10].hex()}"


def read_token(game: Game, token: str) -> Claim | None:
    """Which turn and seat a token is for, or None if this game never gave it out."""
    seat = game.to_move
    if seat is not None and token.isascii() and hmac.compare_digest(token, turn_token(game, game.turn, seat)):
        return Claim(game.turn, seat)
    match = _TOKEN.fullmatch(token)
    if match is None:
        return None
    turn, seat = int(match[1]), int(match[2])
    is_real = hmac.compare_digest(token, turn_token(game, turn, seat))
    return Claim(turn, seat) if is_real and turn <= game.turn and seat < len(game.seats) else None
