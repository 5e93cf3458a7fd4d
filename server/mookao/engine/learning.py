"""Between Hands and what a learner sees. docs/engine.md describes it.

Only `gym_env` needs the extra `pettingzoo`, so a trained bot plays wherever mookao is installed.

The environments pass Gymnasium's `check_env`, and PettingZoo's `api_test` and `seed_test`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from mookao.engine._actions import names_of_actions
from mookao.engine._turn import Observation, Turn
from mookao.json_values import Json, quote
from mookao.rules.errors import InvalidInput
from mookao.rules.registry import RULESETS, choose_rules

__all__ = ["Observation", "Policy", "action_names", "as_bot", "gym_env", "observe"]

Policy = Callable[[Observation], Any]


def observe(hand: Mapping[str, Any], actions: Iterable[Any] = ()) -> Observation:
    """What the environments show this Hand's seat, after these `actions` of a play that is not yet sent."""
    turn = Turn.of_hand(hand)
    for action in actions:
        if turn.take(action):
            raise InvalidInput(f"Action {quote(action)} sends the move, so what follows is another Hand.")
    return turn.observe()


def as_bot(policy: Policy) -> Callable[[Mapping[str, Any]], Json]:
    """A bot that asks the policy for actions until they make a move."""
    if not callable(policy):
        raise InvalidInput(f"A policy is a function from an observation to an action, not {quote(policy)}.")

    def play(hand: Mapping[str, Any]) -> Json:
        turn, move = Turn.of_hand(hand), None
        if hand["table"]["to_move"] != hand["seat"]:
            raise InvalidInput("It is not this Hand's turn.")
        while move is None:
            move = turn.take(policy(turn.observe()))
        return turn.rules.write_move(move)

    return play


def action_names(ruleset: str, rules: Mapping[str, Any] | None = None) -> tuple[str, ...]:
    """Returns each action's name. They are the same at any number of seats."""
    seats = RULESETS[ruleset].min_seats if ruleset in RULESETS else 0
    return names_of_actions(choose_rules(ruleset, rules or {}, seats))


def gym_env(
    ruleset: str,
    opponents: Sequence[str | Callable[..., Any]] = ("greedy",),
    *,
    seat: int = 0,
    rules: Mapping[str, Any] | None = None,
    turn_seconds: float = 10,
    render_mode: str | None = None,
) -> Any:
    """A Gymnasium environment with the learner in `seat`, and the opponents in the others, in order.

    An opponent is named as for `mookao arena`, or is a bot's function or class.

    A function or class runs in this process; `turn_seconds` is for the others, and if one fails, InvalidInput
    has its traceback. `render_mode` is "ansi" or "human", with all hands open.

    `reset(seed=1)` deals what the seed "1" deals on the server, and `reset(options={"deal": "7/1"})` takes
    any seed: this one is the first game of `arena --seed 7`. If an opponent wins before the learner's first
    turn, the cards are dealt again, and `info["deal"]` has the seed that was used. At the end, `info` has the
    `result`, and `illegal_action` if a masked action lost the game. `env.unwrapped` has the `game`, and then
    its `record()`.
    """
    from mookao.engine._gym import LearnerEnv

    return LearnerEnv(ruleset, opponents, seat, dict(rules or {}), turn_seconds, render_mode)
