"""What comes of a deal in the arena."""

from dataclasses import dataclass

from mookao.rules.game import Game
from mookao_sdk.bots.faults import BotFailed


@dataclass
class Played:
    places: list[list[int]]  # by game, then by bot
    moves: int


@dataclass
class Stopped(Exception):
    """A bot failed, which ends the run. One that failed while it was being loaded has no game."""

    bot: int
    failure: BotFailed
    game_number: int = 0
    seat: int = 0
    game: Game | None = None
