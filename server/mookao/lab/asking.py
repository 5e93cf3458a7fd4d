"""Asks a bot what it would have done at each of one seat's turns in a record."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from mookao.bots.house import HouseBot, bot_move
from mookao.json_values import Json, encode_json
from mookao.lab.match import Bot, blaming, hand_for, player_seed
from mookao.rules.engine import carry_out, judge
from mookao.rules.game import Game
from mookao.rules.move import Move, check_shape
from mookao.rules.position import Position
from mookao.rules.replay import names_in, positions
from mookao.rules.ruleset import Rules
from mookao_sdk.bots.faults import MAX_FAULTS, BotFailed


@dataclass(frozen=True)
class Answer:
    made: Json  # the record's move, with its number
    hand: Json
    move: Json | None  # the bot's, unless it failed
    failure: BotFailed | None
    differs: bool


def lab_seed(record: Json) -> str:
    """The `--seed` of the command that played this game, with which it loaded its bots."""
    seed: str = record["seed"]
    return seed.rpartition("/")[0] if record["game_id"].startswith(("arena-", "league-")) else seed


def ask(record: Json, seat: int, bot: Bot) -> Iterator[Answer]:
    """The record must have been checked. The answers stop at the bot's last allowed fault.

    The bot isn't told of the end, where one that learns would save what it never played.
    """
    moves, names, faults, was_restarted = record["moves"], names_in(record), 0, False
    for referee in positions(record):
        game = referee.game
        if not game.moves and not isinstance(bot, HouseBot):
            bot.sit_down(player_seed(game, seat))
        if game.to_move != seat or not _is_decision(moves, game, seat):
            continue
        made = moves[game.moves]
        hand = hand_for(
            referee, seat, "none" if isinstance(bot, HouseBot) else bot.events, names, was_restarted
        )
        try:
            chosen = bot_move(referee, bot) if isinstance(bot, HouseBot) else bot.play(hand)
            was_restarted = False
            with blaming(chosen):
                move = game.rules.read_move(check_shape(chosen))
                assert game.position is not None
                after = partial(outcome, game.rules, game.position)
                is_same = after(move) == after(game.rules.read_move(check_shape(made["move"])))
        except BotFailed as failure:
            was_restarted |= failure.has_ended
            yield Answer(made, hand, None, failure, differs=not made["auto"])
            if (faults := faults + 1) == MAX_FAULTS:
                return
        else:
            # At a time-out, or while it was away, the seat chose nothing to differ from.
            differs = not is_same and made["auto"] not in ("timeout", "stand_in")
            yield Answer(made, hand, game.rules.write_move(move), None, differs)


def _is_decision(moves: list[Json], game: Game, seat: int) -> bool:
    """Whether the next move is the seat's, and more than the `pass` that ends a time-out."""
    if game.moves == len(moves) or moves[game.moves]["seat"] != seat:
        return False
    assert game.position is not None
    return not (game.position.drawn is not None and moves[game.moves - 1]["auto"] == "timeout")


def outcome(rules: Rules, position: Position, move: Move) -> bytes:
    """Moves that do the same have the same outcome. Raises IllegalMove.

    A call or a moo that does nothing is no difference, nor is the order of cards under the top one.
    """
    judge(rules, position, position.to_move, move)
    after, in_order = position.copy(), bytes(sorted(move.cards[:-1])) + move.cards[-1:]
    carry_out(rules, after, after.to_move, replace(move, cards=in_order))
    return encode_json(after)
