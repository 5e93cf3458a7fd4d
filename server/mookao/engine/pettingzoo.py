"""Each game as a PettingZoo AEC environment. docs/engine.md describes the actions and observations."""

import random
from collections.abc import Mapping
from typing import Any

try:
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError("This needs PettingZoo: pip install pettingzoo") from error

from mookao.engine._actions import names_of_actions
from mookao.engine._environments import RENDER_MODES, check_render_mode, named_deal, new_spaces, render
from mookao.engine._game import Game
from mookao.engine._turn import Observation, Turn
from mookao.json_values import Json
from mookao.rules.registry import choose_rules

__all__ = ["env"]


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
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,
        }
        self.render_mode = check_render_mode(render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self.action_names = names_of_actions(self._rules)
        self._seeds = random.Random()
        self._deal("0")
        self.observation_spaces, self.action_spaces = {}, {}
        for agent in self.possible_agents:
            self.observation_spaces[agent], self.action_spaces[agent] = new_spaces(self._rules, seats)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Json | None = None) -> None:
        if seed is not None:
            self._seeds.seed(int(seed))
        self._deal(named_deal(options) or str(self._seeds.getrandbits(64) if seed is None else seed))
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
        if move := self._turn.take(action):
            self.game._referee.move(self.possible_agents.index(self.agent_selection), move)
            self._begin_turn()
        if scores := self.game.scores:
            self.rewards = {agent: 2 * score - 1 for agent, score in zip(self.agents, scores, strict=True)}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if move and self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        return (self._turn if seat == self.game.to_move else Turn.at(self.game._game, seat)).observe()

    def render(self) -> str | None:
        return render(self.game, self.render_mode)

    def close(self) -> None:
        """It holds nothing that needs closing."""

    def _deal(self, seed: str) -> None:
        self.game = Game(self._rules.name, len(self.possible_agents), rules=self._rules.options, seed=seed)
        self._begin_turn()

    def _begin_turn(self) -> None:
        seat = self.game._position.to_move
        self._turn, self.agent_selection = Turn.at(self.game._game, seat), self.possible_agents[seat]
