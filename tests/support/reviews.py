"""Decisions whose right verdict is known."""

import random
from statistics import mean

from mookao.engine import Game, house_move
from mookao.lab.review.decisions import Decision, decisions_in
from mookao.rules.engine import legal_moves
from mookao.rules.record import make_record
from mookao.rules.sampling import Worlds

# Renaming digits, or exchanging diamonds and clubs, turns each of a position's moves into the others.
EQUAL_MOVES = {
    "two in MooKao": (
        "mookao",
        "red-0-heart",
        "red-1-star red-2-star blue-3-square",
        "red-1-star red-2-star",
    ),
    "four in MooKao": (
        "mookao",
        "red-0-heart",
        "red-1-star red-2-star red-3-star red-4-star",
        "red-1-star red-2-star red-3-star red-4-star",
    ),
    "two in Makao": ("makao", "7H", "7D 7C 9S 5H", "7D 7C"),
}


def between_equal_moves(name):
    ruleset, top, held, equal = EQUAL_MOVES[name]
    others = ["blue-0-star", "green-0-star", "yellow-0-star"] if ruleset == "mookao" else ["5S", "6S", "8S"]
    rules = {"effects": {}} if ruleset == "mookao" else {}
    game = Game(ruleset, rules=rules, setup={"top": top, "hands": [held.split(), others]})
    worlds = Worlds(game.hand(events="all"), infer=True)
    wanted = [worlds.rules.read_cards([card]) for card in equal.split()]
    moves = [move for move in legal_moves(worlds.rules, worlds.seen, 0) if move.cards in wanted]
    assert len(moves) == len(wanted)
    return Decision(1, worlds, moves)


def positions_with_a_choice(ruleset, seats=2):
    """Yields games of `greedy` at a random turn with a choice, for ever."""
    rng = random.Random(1)
    while True:
        game = Game(ruleset, seats, seed=rng.getrandbits(32))
        for _ in range(rng.randrange(10 if ruleset == "mookao" else 25)):
            if game.to_move is not None:
                game.apply(house_move("greedy", game.hand()))
        if len(game.legal_moves()) > 1:
            yield game


def record_of(referee):
    if not referee.game.is_over:
        referee.abort()
    return make_record(referee.game, referee.moves, referee.events, {})


def planted_blunders(ruleset, least, worlds=200):
    """Yields a loss of at least `least`, and the decision in which the worst move was played.

    A few games played to the end find the best move and the worst, and many others measure the loss.
    """
    for game in positions_with_a_choice(ruleset):
        view = game.hand(events="all")

        def chance(move, seeds, view=view):
            return mean(Game.from_hand(view, seed, infer=True).rollout(move)[view["seat"]] for seed in seeds)

        chances = [(chance(move, range(12)), move) for move in view["legal_moves"][:12]]
        (low, worst), *_, (high, best) = sorted(chances, key=lambda pair: pair[0])
        if high - low < least:
            continue
        if (
            loss := chance(best, range(100, 100 + worlds)) - chance(worst, range(100, 100 + worlds))
        ) >= least:
            game.apply(worst)
            *_, decision = decisions_in(record_of(game._referee), view["seat"])
            yield loss, decision
