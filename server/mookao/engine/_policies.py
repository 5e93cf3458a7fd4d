"""The bots that play a rollout: house bots, and the author's own functions."""

from collections.abc import Callable, Sequence
from typing import Any

from mookao.bots.house import HOUSE_BOTS, HouseBot
from mookao.json_values import Json, quote
from mookao.rules.dice import Dice
from mookao.rules.engine import judge, legal_moves
from mookao.rules.errors import InvalidInput
from mookao.rules.game import Game
from mookao.rules.move import Move, check_shape
from mookao.rules.position import Position
from mookao.rules.views import show_hand, show_position

Bot = str | Callable[[Json], object]
Choose = Callable[[Position], Move]


def chooser(game: Game, bot: Bot | Sequence[Bot], dice: Dice) -> Choose:
    """Returns what gives the next move in any position that follows from this game's."""
    if isinstance(bot, str):
        rules, choose = game.rules, house_bot(bot).choose_in
        if choose is None:
            raise InvalidInput(f"{bot} is too slow for rollouts. Use greedy or random.")
        return lambda world: choose(rules, world, dice)
    if isinstance(bot, list | tuple):
        if len(bot) != len(game.seats):
            raise InvalidInput(
                f"A list of bots has one for each of the {len(game.seats)} seats, not {len(bot)}."
            )
        by_seat = [chooser(game, each, dice) for each in bot]
        return lambda world: by_seat[world.to_move](world)
    if not callable(bot):
        raise InvalidInput(f'A rollout\'s bot is "greedy", "random" or a function, not {quote(bot)}.')
    if isinstance(bot, type) or getattr(bot, "events", None) not in (None, "none"):
        raise InvalidInput(
            "A rollout keeps no events, so its bot is a function with no memory. "
            "Play a class or a reader of events in a loop on game.copy()."
        )
    return _asking(game, bot)


def house_bot(name: str) -> HouseBot:
    if name not in HOUSE_BOTS:
        raise InvalidInput(f"There is no house bot {quote(name)}. There are: {', '.join(HOUSE_BOTS)}.")
    return HOUSE_BOTS[name]


def _asking(game: Game, play: Callable[[Json], Any]) -> Choose:
    """Only what a move changes is written anew in each Hand. Its ids, token and times mean nothing."""
    rules, first = game.rules, show_hand(game, game.to_move or 0, 0, read_only=True)
    first["rules"], deadline = dict(rules.options), first["table"]["deadline"]

    def choose(world: Position) -> Move:
        seat, hand = world.to_move, first.copy()
        hand["seat"] = seat
        hand["cards"] = rules.write_cards(world.hands[seat])
        hand["drawn"] = None if world.drawn is None else rules.card_names[world.drawn]
        hand["table"] = table = show_position(rules, world)
        table["deadline"], table["clock_stopped"] = deadline, False
        moves = legal_moves(rules, world, seat)
        hand["legal_moves"] = listed = rules.write_moves(moves)
        chosen = play(hand)
        # A listed move needs no reading or judging, unless the bot has changed it.
        for written, move in zip(listed, moves, strict=False):
            if written is chosen and rules.write_moves((move,)) == [chosen]:
                return move
        move = rules.read_move(check_shape(chosen))
        judge(rules, world, seat, move)
        return move

    return choose
