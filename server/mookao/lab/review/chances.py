"""Each move's chance of winning, and how sure the loss is. docs/lab.md gives the method."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from mookao.bots import greedy
from mookao.bots.evaluation import evaluate
from mookao.bots.house import UNUSED_DICE
from mookao.bots.rollouts import play_on
from mookao.lab.review.decisions import Decision
from mookao.rules.engine import carry_out

EFFORT = 750  # rollouts for a decision, which its moves share
TURNS = 8  # of a rollout, or two for each seat if that is more
# The standard error of a difference between two moves, when `evaluate` stands in for the rest of the game.
# `./run bench mistakes` measures it.
ESTIMATE_ERROR = 0.02
_FEWEST_WORLDS = 30
_WRONG = 0.05  # the most that the chance may be, over all of a decision's moves, that its interval misses


@dataclass(frozen=True)
class Weighed:
    """The moves are the decision's, by their index. The played one is 0."""

    worlds: int
    chances: list[float]
    best: int
    loss_interval: tuple[float, float]
    # The best move of each half of the worlds, and its gain in the other half, where its luck is not.
    fair_losses: list[tuple[int, float]]

    @property
    def loss(self) -> float:
        return self.chances[self.best] - self.chances[0]

    @property
    def is_mistake(self) -> bool:
        return self.loss_interval[0] > 0


def weigh_all(effort: int, seed: str, decisions: Sequence[Decision]) -> Generator[Weighed]:
    for decision in decisions:
        yield weigh(decision, effort, seed)


def weigh(decision: Decision, effort: int = EFFORT, seed: str = "") -> Weighed:
    """A forced move gets a twentieth of the effort, for the graph."""
    count = max(_FEWEST_WORLDS, effort // (len(decision.moves) if len(decision.moves) > 1 else 20))
    turns = max(TURNS, 2 * len(decision.worlds.seen.hands))
    scores, estimated = try_moves(decision, count, turns, seed)
    gains = scores - scores[:, :1]
    halves = gains[::2].mean(axis=0), gains[1::2].mean(axis=0)
    picks = [int(half.argmax()) for half in halves]
    return Weighed(
        count,
        scores.mean(axis=0).tolist(),
        int(gains.mean(axis=0).argmax()),
        _loss_interval(gains[:, 1:], estimated),
        [(pick, float(other[pick]) / 2) for pick, other in zip(picks, reversed(halves), strict=True)],
    )


def try_moves(
    decision: Decision, count: int, turns: int | None, seed: str
) -> tuple[NDArray[np.float64], float]:
    """Returns a score for each world and move, and the share of them that are estimates."""
    rules, seen = decision.worlds.rules, decision.worlds.seen
    seat, scores, estimates = seen.to_move, np.empty((count, len(decision.moves))), 0
    # The luck comes from what the seat sees, so nothing hidden can change the review.
    rng = Random(f"{seed!a} {decision.number} {seen.hands[seat].hex()} {seen.pile.hex()}")
    choose = partial(greedy.choose_in, rules, dice=UNUSED_DICE)
    for row in scores:
        dealt = decision.worlds.deal(rng)
        for index, move in enumerate(decision.moves):
            world = dealt.copy()
            carry_out(rules, world, seat, move)
            play_on(rules, world, choose, turns)
            row[index] = evaluate(rules, world, seat)
            estimates += not world.places[seat]
    return scores, estimates / scores.size


def _loss_interval(gains: NDArray[np.float64], estimated: float) -> tuple[float, float]:
    """`gains` are the other moves' over the played one. The more there are, the wider each one's bounds."""
    worlds, others = gains.shape
    if not others:
        return 0.0, 0.0
    # One imagined world where the move wins the game, and one where it loses it, stand for rare deals.
    variances = (gains.var(axis=0) * worlds + 2) / worlds**2 + (ESTIMATE_ERROR * estimated) ** 2
    margins = NormalDist().inv_cdf(1 - _WRONG / 2 / others) * np.sqrt(variances)
    low, high = (float(np.clip((gains.mean(axis=0) + sign * margins).max(), 0, 1)) for sign in (-1, 1))
    return low, high
