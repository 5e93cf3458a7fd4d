"""Each game as a PettingZoo AEC environment. docs/engine.md describes the actions and observations."""

import random
from collections.abc import Iterable, Mapping
from typing import Any

from mookao.engine._actions import ActionEncoder
from mookao.engine._game import Game
from mookao.json_values import Json, quote
from mookao.rules.errors import InvalidInput
from mookao.rules.registry import RULESETS, choose_rules, pending_types

try:
    import numpy as np
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError("This needs PettingZoo. In the checkout: pip install '.[pettingzoo]'") from error

__all__ = ["env"]

_MOST = 1000  # no count is shown as more than this
# These were released with one layout, which has columns for the words of both. Any other has only its own.
_ONE_LAYOUT = ("makao", "mookao")


def env(
    ruleset: str, seats: int = 2, *, rules: Mapping[str, Any] | None = None, render_mode: str | None = None
) -> Any:
    """An AEC environment whose agents are `player_0`, `player_1`, … by seat."""
    return OrderEnforcingWrapper(_Env(ruleset, seats, dict(rules or {}), render_mode))


class _Env(AECEnv):
    def __init__(self, ruleset: str, seats: int, options: Json, render_mode: str | None) -> None:
        super().__init__()
        self._rules = choose_rules(ruleset, options, seats)
        self.metadata = {
            "name": f"{ruleset}_v0",
            "render_modes": ["ansi", "human"],
            "is_parallelizable": False,
        }
        if render_mode not in (None, "ansi", "human"):
            raise InvalidInput(f"render_mode must be ansi or human, not {quote(render_mode)}.")
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self._encoder = ActionEncoder(self._rules, seats)
        self.action_names = self._encoder.names
        games = _ONE_LAYOUT if ruleset in _ONE_LAYOUT else (ruleset,)
        self._pending_types = pending_types(games)
        self._demands = [value for game in games for value in RULESETS[game].vocabulary.demands]
        self._seeds = random.Random()
        self._deal("0")
        size, actions = len(self._observation(0)), len(self.action_names)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, _MOST, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Json | None = None) -> None:
        if seed is not None:
            self._seeds.seed(int(seed))
        self._deal(str(self._seeds.getrandbits(64) if seed is None else seed))
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, Json] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action not in self._allowed:
            raise InvalidInput(f"Action {quote(action)} is not in {self.agent_selection}'s action mask.")
        if move := self._encoder.take(self.game._position, int(action)):
            self.game.apply(self._rules.write_move(move))
        self._offer()
        if scores := self.game.scores:
            self.rewards = {agent: 2 * score - 1 for agent, score in zip(self.agents, scores, strict=True)}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if move and self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seat = self.possible_agents.index(agent)
        mask = np.zeros(len(self.action_names), np.int8)
        if seat == self.game.to_move:
            mask[self._allowed] = 1
        return {"observation": self._observation(seat), "action_mask": mask}

    def render(self) -> str | None:
        if self.render_mode is None:
            return None
        table = self.game.hand(0)["table"]
        lines = [f"top: {table['top']}, pending: {table['pending']}, to move: {table['to_move']}"]
        for seat, agent in enumerate(self.possible_agents):
            lines.append(f"{agent}: {' '.join(self.game.hand(seat)['cards'])}")
        if self.render_mode == "ansi":
            return "\n".join(lines)
        print(*lines, sep="\n", end="\n\n")
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""

    def _deal(self, seed: str) -> None:
        self.game = Game(self._rules.name, len(self.possible_agents), rules=self._rules.options, seed=seed)
        self._encoder.clear()
        self._offer()

    def _offer(self) -> None:
        position = self.game._position
        self._allowed = [] if position.end else self._encoder.allowed(position)
        self.agent_selection = self.possible_agents[position.to_move]

    def _observation(self, seat: int) -> NDArray[np.float32]:
        """Made from the seat's Hand and its own unfinished play, so it can leak nothing."""
        hand, rules = self.game.hand(seat), self._rules
        table, is_mine = hand["table"], seat == self.game.to_move
        chosen = rules.write_cards(self._encoder.cards) if is_mine else []
        drawn = [hand["drawn"]] if hand["drawn"] else []
        piles = (hand["cards"], chosen, chosen[-1:], drawn, [table["top"]], table["discards"])
        pending = table["pending"] or {}
        numbers = [
            *(pending.get("type") == kind for kind in self._pending_types),
            *(pending.get("value") == value for value in self._demands),
            pending.get("count", 0),
            table["draw_pile_size"],
            table["has_drawn"],
            is_mine and not self._encoder.calls,
        ]
        seats = len(self.possible_agents)
        for other in (*range(seat, seats), *range(seat)):
            numbers += (table["hand_sizes"][other], table["active"][other], table["waits"][other])
            numbers += (table["to_move"] == other, table["catchable"] == other, pending.get("by") == other)
        shown: NDArray[np.float32] = np.concatenate([*map(self._counts, piles), numbers], dtype=np.float32)
        return shown.clip(0, _MOST)

    def _counts(self, cards: Iterable[str]) -> NDArray[Any]:
        codes = np.fromiter(map(self._rules.read_card, cards), np.intp)
        return np.bincount(codes, minlength=len(self._rules.card_names))
