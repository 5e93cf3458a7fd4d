"""What a worker process tells the arena, in lines on a pipe."""

from msgspec import Struct

from mookao.rules.game import Game


class Played(Struct, array_like=True, tag=1):
    """One deal."""

    places: list[list[int]]  # by game, then by bot
    moves: int


class Failed(Struct, array_like=True, tag=2):
    """A bot that failed while it was being loaded has no game."""

    bot: int
    what: str
    trace: str
    game_number: int = 0
    seat: int = 0
    game: Game | None = None


class Refused(Struct, array_like=True, tag=3):
    """Something other than a bot's code is wrong: a name, say, or the disk."""

    why: str


Report = Played | Failed | Refused


class Stopped(Exception):
    """A bot failed, which ends the run."""

    def __init__(self, failed: Failed) -> None:
        super().__init__(failed.what)
        self.failed = failed
