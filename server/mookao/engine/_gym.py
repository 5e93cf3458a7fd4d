"""The Gymnasium environment: one learner, in a game that the arena's own `Match` plays on."""

import itertools
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from msgspec.structs import replace
from numpy.typing import NDArray

from mookao.engine._actions import names_of_actions
from mookao.engine._environments import RENDER_MODES, check_render_mode, named_deal, new_spaces, render
from mookao.engine._game import Game
from mookao.engine._opponents import Opponent, blame, load_opponents, name_of
from mookao.engine._turn import Observation, Turn, action_number
from mookao.json_values import Json, quote
from mookao.lab.match import Bot, Match
from mookao.rules.errors import InvalidInput
from mookao.rules.game import Game as StoredGame
from mookao.rules.game import Seat, new_game
from mookao_sdk.bots.faults import BotFailed

# isort: split
# After `_environments`, which says how to install it.
import gymnasium
from gymnasium.envs.registration import EnvSpec

_MOST_DEALS = 1000
_LONGEST_TURN = 7 * 24 * 3600


class LearnerEnv(gymnasium.Env[Observation, Any]):
    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        ruleset: str,
        opponents: Sequence[Opponent],
        seat: int,
        rules: Json,
        turn_seconds: float,
        render_mode: str | None = None,
    ) -> None:
        if isinstance(opponents, str) or not isinstance(opponents, Sequence):
            raise InvalidInput(f'opponents is a list, such as ["greedy"], not {quote(opponents)}.')
        if not 0 < turn_seconds <= _LONGEST_TURN:
            raise InvalidInput(
                f"turn_seconds must be above 0, and a week at most, not {quote(turn_seconds)}."
            )
        seats = len(opponents) + 1
        blank = new_game(
            "", ruleset, seats, "", 0, rules=rules, fixed_deal=True, turn_ms=round(turn_seconds * 1000)
        )
        self._settings = blank.settings
        if seat not in range(seats):
            raise InvalidInput(f"The seats are 0 to {seats - 1}, not {quote(seat)}.")
        self.seat = int(seat)
        self.render_mode = check_render_mode(render_mode)
        self.observation_space, self.action_space = new_spaces(blank.rules, seats)
        self.action_names = names_of_actions(blank.rules)
        settings = {"ruleset": ruleset, "opponents": opponents, "seat": seat, "rules": rules}
        settings |= {"turn_seconds": turn_seconds, "render_mode": render_mode}
        self.spec = EnvSpec(f"{ruleset}-v0", f"{__name__}:LearnerEnv", kwargs=settings)
        processes = ExitStack()
        self._end_processes = weakref.finalize(self, processes.close)
        self._bots: list[Bot | None] = [*load_opponents(opponents, turn_seconds, processes)]
        self._names = list(map(name_of, opponents))
        self._bots.insert(self.seat, None)
        self._names.insert(self.seat, "learner")
        self._numbers = itertools.count(1)
        self._match: Match | None = None

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Observation, Json]:
        super().reset(seed=seed)
        self._give_up()
        named = named_deal(options)
        first = [] if seed is None else [str(seed)]
        others = (str(self.np_random.integers(2**63)) for _ in range(_MOST_DEALS))
        # An episode can't begin with its end, so a game that an opponent wins at once is dealt again.
        for deal in [named] if named else itertools.chain(first, others):
            if self._deal(deal):
                return self._turn.observe(), {"deal": deal}
        raise InvalidInput("The game is over before the learner's first turn.")

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Json]:
        match, action = self._dealt(), action_number(action)
        if match.game.is_over:
            raise gymnasium.error.ResetNeeded("The game is over. Call reset() for the next.")
        try:
            move = self._turn.take(action)
        except InvalidInput as refusal:  # Gymnasium wants every action of the space to be taken
            self._give_up()
            return self._turn.observe(), -1.0, True, False, {"illegal_action": str(refusal)}
        if move:
            match.referee.move(self.seat, move)
            self._play_on()
            if self.render_mode == "human":
                self.render()
        if not match.game.is_over:
            return self._turn.observe(), 0.0, False, False, {}
        game = self.game
        scores = game.scores
        assert scores is not None
        return self._turn.observe(), 2 * scores[self.seat] - 1, True, False, {"result": game.result}

    def action_masks(self) -> NDArray[Any]:
        """sb3-contrib asks for it by this name."""
        self._dealt()
        return self._turn.observe()["action_mask"].astype(bool)

    @property
    def game(self) -> Game:
        """The game is only to be read: move only through `step`."""
        return Game._around(self._dealt().referee)

    def record(self) -> Json:
        """Returns the record of a game that is over, for `mookao replay`."""
        if not self._dealt().game.is_over:
            raise InvalidInput("A game has no record until it is over.")
        return self._dealt().record()

    def render(self) -> Any:
        return render(self.game, self.render_mode)

    def close(self) -> None:
        self._end_processes()

    def _dealt(self) -> Match:
        if self._match is None:
            raise gymnasium.error.ResetNeeded("Call reset() first.")
        return self._match

    def _deal(self, seed: str) -> bool:
        """Says whether the learner has a turn."""
        settings, seats = replace(self._settings, seed=seed), [Seat() for _ in self._bots]
        game = StoredGame(f"gym-{next(self._numbers)}", settings, seats, 0)
        self._match = Match(game, self._bots, self._names)
        self._match.sit_down()
        self._play_on()
        return not game.is_over

    def _play_on(self) -> None:
        match = self._dealt()

        def stop(seat: int, failure: BotFailed) -> None:
            if not match.game.is_over:
                match.referee.abort()
            raise blame(self._names[seat], failure) from None

        match.play_on(stop)
        self._turn = Turn.at(match.game, self.seat)

    def _give_up(self) -> None:
        """The opponents hear of it, and so forget the game."""
        if self._match and not self._match.game.is_over:
            self._match.referee.abort()
            self._play_on()
