"""A guess at the score that a seat will end with, so that a search need not play every game out."""

from math import tanh
from operator import mul

from mookao.bots.tactics import tactics_for
from mookao.rules.position import Position
from mookao.rules.ruleset import Rules


def evaluate(rules: Rules, world: Position, seat: int) -> float:
    """The mean chance of ending ahead of each other seat, which is what a game's score counts."""
    places = world.places
    mine = 0.0 if places[seat] else _strength(rules, world, seat)
    ahead = 0.0
    for other, place in enumerate(places):
        if other == seat:
            continue
        if places[seat] and place:
            ahead += 0.5 if place == places[seat] else place > places[seat]
        elif places[seat]:
            ahead += world.exits[seat] == "went_out"
        elif place:
            ahead += world.exits[other] != "went_out"
        else:
            ahead += 0.5 + 0.5 * tanh((mine - _strength(rules, world, other)) / 2)  # the logistic curve
    return ahead / (len(places) - 1)


def _strength(rules: Rules, world: Position, seat: int) -> float:
    tactics = tactics_for(rules)
    strength: float = sum(map(mul, tactics.weights, tactics.traits(rules, world, seat)))
    return strength
