"""The `ismcts` house bot: information-set Monte Carlo tree search, from a Hand alone.

An iteration plays one move in a random world that agrees with the Hand. The tree's nodes are the seat's own
later turns, told apart only by what it would see there; the other seats play as `greedy` does. A few moves
beyond the tree, `evaluate` stands in for the rest of the game.
"""

from collections.abc import Hashable
from math import sqrt
from random import Random

from mookao.bots.evaluation import evaluate
from mookao.bots.greedy import best_move, cheering
from mookao.bots.tactics import tactics_for
from mookao.json_values import Json
from mookao.rules.dice import Dice
from mookao.rules.engine import advance, call_or_catch
from mookao.rules.move import Move
from mookao.rules.position import Position
from mookao.rules.ruleset import Rules
from mookao.rules.worlds import deal_world, rules_of, seen_position, unseen_cards

ITERATIONS = 700
_HORIZON = 2  # turns played beyond the tree
_VISITS_TO_EXPAND = 8  # trying other moves at a node that is seldom reached would only add noise
_EXPLORATION = 0.15


def choose(hand: Json, dice: Dice, iterations: int = ITERATIONS) -> Json:
    rules = rules_of(hand)
    seen = seen_position(rules, hand)
    if seen.catchable is not None:
        return rules.write_move(call_or_catch(seen, seen.to_move))
    move = _sure_move(rules, seen) or _Search(rules, seen, Random(dice.below(1 << 32))).run(iterations)
    return rules.write_move(cheering(seen, move))


def _plain_move(rules: Rules, position: Position) -> Move:
    return tactics_for(rules).unlisted_way_out(rules, position) or best_move(rules, position)


def _sure_move(rules: Rules, position: Position) -> Move | None:
    """A way out, or the only move."""
    move = _plain_move(rules, position)
    goes_out = len(move.cards) == len(position.hands[position.to_move])
    return move if goes_out or len(rules.turn_moves(position)) == 1 else None


def _likeliest_first(rules: Rules, position: Position) -> list[Move]:
    worth = tactics_for(rules).worth
    return sorted(
        rules.turn_moves(position), key=lambda move: -worth(rules, position, move) if move.cards else 0
    )


class _Node:
    """A later turn of the searching seat. All its worlds offer the same moves."""

    def __init__(self, first: Move) -> None:
        self.moves = [first]
        self.visits = [0]
        self.totals = [0.0]

    def select(self, rules: Rules, world: Position) -> int:
        """Chooses by upper confidence bound, among a number of moves that grows with the visits."""
        visits = sum(self.visits)
        if visits == _VISITS_TO_EXPAND and not _sure_move(rules, world):
            self.moves += [move for move in _likeliest_first(rules, world) if move != self.moves[0]]
        if len(self.visits) < len(self.moves) and visits >= _VISITS_TO_EXPAND * len(self.visits):
            self.visits.append(0)
            self.totals.append(0.0)
        if not self.visits[-1]:
            return len(self.visits) - 1
        bonus = _EXPLORATION * visits**0.25
        bounds = [total / n + bonus / sqrt(n) for total, n in zip(self.totals, self.visits, strict=True)]
        return bounds.index(max(bounds))


class _Search:
    def __init__(self, rules: Rules, seen: Position, rng: Random) -> None:
        self.rules, self.seen, self.rng = rules, seen, rng
        self.seat = seen.to_move
        self.tree: dict[Hashable, _Node] = {}

    def run(self, iterations: int) -> Move:
        """Sequential halving. The moves of a round meet the same worlds, so luck cancels out between them."""
        unseen = unseen_cards(self.rules, self.seen)
        totals = dict.fromkeys(_likeliest_first(self.rules, self.seen)[: max(2, iterations // 8)], 0.0)
        while len(totals) > 1:
            rounds_left = (len(totals) - 1).bit_length()
            for _ in range(max(1, iterations // rounds_left // len(totals))):
                world = deal_world(self.seen, unseen, self.rng)
                for move in totals:
                    totals[move] += self._iterate(world.copy(), move)
                iterations -= len(totals)
            ranked = sorted(totals.items(), key=lambda item: -item[1])
            totals = dict(ranked[: (len(ranked) + 1) // 2])
        return next(iter(totals))

    def _iterate(self, world: Position, move: Move) -> float:
        rules, seat = self.rules, self.seat
        path: list[tuple[_Node, int]] = []
        turns_left = _HORIZON
        advance(rules, world, seat, move)
        while not world.end and not world.exits[seat] and (turns_left or world.drawn is not None):
            turns_left -= turns_left > 0
            if world.to_move == seat:
                node = self._node(world)
                index = node.select(rules, world)
                path.append((node, index))
                move = node.moves[index]
                if len(node.visits) > 1:
                    turns_left = max(turns_left, 1)
            else:
                move = best_move(rules, world)
            advance(rules, world, world.to_move, move)
        score = evaluate(rules, world, seat)
        for node, index in path:
            node.visits[index] += 1
            node.totals[index] += score
        return score

    def _node(self, world: Position) -> _Node:
        sizes = tuple(map(len, world.hands))
        sight = (world.turn_moves, world.hands[self.seat], world.pile[-1], world.pending, world.drawn, sizes)
        if sight not in self.tree:
            self.tree[sight] = _Node(_plain_move(self.rules, world))
        return self.tree[sight]
