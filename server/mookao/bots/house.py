"""The house bots that there are, and how one takes its turn."""

from collections.abc import Callable
from dataclasses import dataclass

from mookao.bots import chance, greedy, ismcts
from mookao.json_values import Json
from mookao.rules.dice import Dice, derive
from mookao.rules.game import Game
from mookao.rules.move import Move, check_shape
from mookao.rules.position import Position
from mookao.rules.referee import Referee
from mookao.rules.ruleset import Rules
from mookao.rules.views import show_hand
from mookao.rules.worlds import seen_by


@dataclass(frozen=True)
class HouseBot:
    name: str
    description: str
    choose: Callable[[Json, Dice], Json]
    slow: bool = False  # thinks in a process of its own on the server
    rolls_dice: bool = True
    # The same choice with no JSON. At a real table, the position has the hidden cards face down.
    choose_in: Callable[[Rules, Position, Dice], Move] | None = None


HOUSE_BOTS = {
    bot.name: bot
    for bot in (
        HouseBot("random", "Any listed move, at random.", chance.choose, choose_in=chance.choose_in),
        HouseBot(
            "greedy",
            "Sheds what it can, defends, calls and catches.",
            greedy.choose,
            rolls_dice=False,
            choose_in=greedy.choose_in,
        ),
        HouseBot(
            "ismcts", "Searches the ways in which the hidden cards could lie.", ismcts.choose, slow=True
        ),
    )
}
UNUSED_DICE = Dice("", "")  # for a bot that rolls none


def dice_for(game: Game) -> Dice:
    """Luck for the next move. It is derived one way, so a bot can't get at the seed through it."""
    return Dice(derive(game.settings.seed, f"bot:{game.moves + 1}").hex(), "choice")


def bot_to_move(game: Game) -> HouseBot | None:
    """The house bot whose turn it is. A stand-in acts for the clock, so it waits while that is stopped."""
    number = game.to_move
    if number is None:
        return None
    seat = game.seats[number]
    name = game.settings.stand_in if seat.standing_in and not game.clock_stopped_at else seat.bot
    return HOUSE_BOTS.get(name or "")


def bot_due_at(game: Game) -> int:
    """When the house bot to move has paused for long enough."""
    return game.clock_started_at + game.settings.pace_ms


def bot_move(referee: Referee, bot: HouseBot) -> Json:
    """What the bot chooses for the seat to move."""
    game = referee.game
    assert game.to_move is not None
    return bot.choose(show_hand(game, game.to_move, referee.now), dice_for(game))


def play_bot_move(referee: Referee, bot: HouseBot) -> None:
    game, rules = referee.game, referee.game.rules
    if bot.choose_in and game.position:
        dice = dice_for(game) if bot.rolls_dice else UNUSED_DICE
        move = bot.choose_in(rules, seen_by(game.position, game.position.to_move), dice)
    else:
        move = rules.read_move(check_shape(bot_move(referee, bot)))
    referee.house_move(move)
