"""Plays house bots' moves on the server."""

import logging

from mookao.bots.house import HOUSE_BOTS, HouseBot, bot_due_at, bot_to_move, play_bot_move
from mookao.json_values import quote
from mookao.rules.engine import mildest_move
from mookao.rules.referee import Referee
from mookao.service.problems import invalid

INLINE_MOVES = 8

log = logging.getLogger(__name__)


def check_bot_name(name: str) -> str:
    if name not in HOUSE_BOTS:
        raise invalid(f"There is no house bot {quote(name)}. There are: {', '.join(HOUSE_BOTS)}.")
    return name


def answer_inline(referee: Referee) -> None:
    """Has house bots reply within a player's own commit. A table of only bots is left to the worker."""
    game = referee.game
    if bot_to_move(game) and any(seat.player_id for seat in game.seats):
        play_quick_bots(referee, INLINE_MOVES)


def play_quick_bots(referee: Referee, most: int) -> None:
    for _ in range(most):
        bot = bot_to_move(referee.game)
        if bot is None or bot.slow or bot_due_at(referee.game) > referee.now:
            return
        play_safely(referee, bot)


def play_safely(referee: Referee, bot: HouseBot) -> None:
    """Plays a house bot's move, or the mildest move if the bot fails, so that its table doesn't stall."""
    game = referee.game
    try:
        play_bot_move(referee, bot)
    except Exception as error:
        # The error's own text may name cards.
        log.error(
            "A house bot failed", extra={"bot": bot.name, "game": game.id, "error": type(error).__name__}
        )
        assert game.position is not None
        referee.house_move(mildest_move(game.rules, game.position))
