"""Games played straight on the rules, with no server."""

import json
import random
from pathlib import Path

from mookao.rules.engine import legal_moves
from mookao.rules.game import Seat, new_game
from mookao.rules.makao.rules import Makao
from mookao.rules.mookao.cards import EFFECTS, PLAIN_NAMES
from mookao.rules.move import RESIGN, TURN_MOVES, check_shape
from mookao.rules.referee import Referee
from mookao.rules.views import show_events, show_hand, show_table

CASES = json.loads((Path(__file__).parents[1] / "rules" / "cases.json").read_text())["cases"]


def start(ruleset, seats, seed="seed", **settings):
    referee = Referee(new_game("g", ruleset, seats, seed, 0, **settings), 0)
    for number in range(seats):
        referee.seat(number, Seat(f"p{number}"))
    return referee


def lay_out(ruleset, top, *hands, draw_pile="", rest=None, max_timeouts=3, **rules):
    """A game from a position written as text, with seat 0 to move."""
    setup = {
        "top": top,
        "hands": [hand.split() for hand in hands],
        "draw_pile": draw_pile.split(),
        "rest": rest,
    }
    return start(ruleset, len(hands), rules=rules, setup=setup, max_timeouts=max_timeouts)


def send(referee, seat, move):
    referee.move(seat, referee.game.rules.read_move(check_shape(move)))


def play(referee, cards, **declared):
    send(referee, referee.game.to_move, {"type": "play", "cards": cards.split(), **declared})


def do(referee, kind, seat=None):
    send(referee, referee.game.to_move if seat is None else seat, {"type": kind})


def table(referee):
    return show_table(referee.game)


def hand(referee, seat=None):
    return show_hand(referee.game, referee.game.to_move if seat is None else seat, referee.now)


def with_events(referee, seat):
    return hand(referee, seat) | {"events": show_events(referee.game, referee.events, 1, (seat,), {})}


def random_options(rng, ruleset):
    def coin():
        return rng.random() < 0.5

    options = {"hand_size": rng.randint(1, 10), "play_on": coin(), "max_moves": rng.choice([7, 60, 300, 300])}
    if ruleset == "mookao":
        dense = {name: rng.choice(EFFECTS) for name in rng.sample(PLAIN_NAMES, 60)}
        return options | {"voluntary_draw": coin(), "effects": rng.choice([None, None, dense])}
    flags = {option.name: coin() for option in Makao.known_options if option.type == "boolean"}
    queen = rng.choice(["cancel", "wild", "plain", "wild_cancel"])
    return (
        options | flags | {"jokers": rng.randint(0, 3), "decks": rng.choice([None, None, 8]), "queen": queen}
    )


def random_game(number):
    """Yields one referee at the start and after each step, with time-outs, missed calls and resignations."""
    rng = random.Random(number)
    ruleset = ("mookao", "makao")[number % 2]
    seats = rng.randint(2, 6) if ruleset == "mookao" or rng.random() < 0.9 else rng.randint(7, 32)
    referee = start(ruleset, seats, f"seed {number}", rules=random_options(rng, ruleset))
    game = referee.game
    yield referee
    while not game.is_over:
        referee.now += rng.randint(0, 2000)
        luck, anybody = rng.random(), rng.choice(game.position.active_seats())
        out_of_turn = [m for m in legal_moves(game.rules, game.position, anybody) if m.type not in TURN_MOVES]
        if luck < 0.01:
            referee.move(anybody, RESIGN)
        elif luck < 0.06:
            referee.time_out()
        elif luck < 0.07:
            referee.reset_clock(referee.now + 5000)
        elif out_of_turn and luck < 0.7:
            referee.move(anybody, out_of_turn[0])
        else:
            move = rng.choice(hand(referee)["legal_moves"])
            send(referee, game.to_move, move | {"call": move.get("call") and rng.random() < 0.5})
        yield referee
