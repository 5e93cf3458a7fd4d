"""Finds out whether a bot can start. A program shows that only by answering."""

from mookao.lab.match import Match
from mookao.rules.game import Game
from mookao_sdk.bots.bot_process import BotProcess
from mookao_sdk.bots.faults import BotFailed


def try_out(process: BotProcess, game: Game) -> None:
    """Gives it one turn of a spare game. Raises BotFailed unless its process lives through that."""
    size = len(game.seats)
    match = Match(game, [process] * size, ["trial"] * size)
    assert match.game.to_move is not None
    try:
        process.play(match.hand(seat := match.game.to_move))
    except BotFailed as failure:
        if failure.has_ended:
            raise
    match.referee.abort()
    if not process.launch.is_python:
        process.finished(match.hand(seat))
