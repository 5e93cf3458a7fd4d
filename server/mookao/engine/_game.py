"""A game that a program can copy and play on."""

import json
import random
from collections.abc import Mapping
from typing import Any, Self

from msgspec.structs import replace

from mookao.bots.house import HOUSE_BOTS
from mookao.competition.scoring import game_scores
from mookao.json_values import Json, quote
from mookao.rules import game as stored
from mookao.rules.dice import Dice
from mookao.rules.engine import legal_moves
from mookao.rules.errors import InvalidInput
from mookao.rules.move import check_shape
from mookao.rules.position import Position
from mookao.rules.referee import Referee
from mookao.rules.views import show_hand, show_result
from mookao.rules.worlds import deal_world, recall, rules_of, seen_position, unseen_cards

Seed = str | int | None


class Game:
    """A game with every card known. With no `seed`, luck comes from Python's global `random`."""

    def __init__(
        self,
        ruleset: str,
        seats: int = 2,
        *,
        rules: Mapping[str, Any] | None = None,
        seed: Seed = None,
        setup: Json | None = None,
        first_seat: int | None = None,
    ) -> None:
        """The arguments are those of POST /v1/games, and a seed gives the same deal as there."""
        self._game = stored.new_game(
            "engine",
            ruleset,
            seats,
            _text(seed),
            0,
            rules=rules,
            setup=setup,
            first_seat=first_seat,
            fixed_deal=True,
        )
        referee = Referee(self._game, 0)
        for seat in range(seats):
            referee.seat(seat, stored.Seat(f"player-{seat}"))

    @classmethod
    def from_hand(cls, hand: Mapping[str, Any], seed: Seed = None) -> Self:
        """A random world that agrees with a Hand: the cards that its seat can't see are dealt anew."""
        try:
            rules = rules_of(hand)
            seen = seen_position(rules, hand)
            if (events := hand.get("events")) and events[0]["seq"] == 1:
                recall(rules, seen, hand["seat"], events)
            version = hand["version"]
        except (KeyError, IndexError, TypeError) as error:
            raise InvalidInput(f"This is not a whole Hand ({type(error).__name__}: {error}).") from None
        world = deal_world(seen, unseen_cards(rules, seen), random.Random(_text(seed)))
        settings = stored.Settings(
            rules.name, json.dumps(rules.options, separators=(",", ":")), world.seed, True
        )
        seats = [stored.Seat(f"player-{seat}") for seat in range(len(world.hands))]
        game = stored.Game("engine", settings, seats, 0, "playing", world, version, turn=1)
        game.deadline = settings.turn_ms
        return cls._around(game)

    def copy(self) -> Self:
        """A twin that plays on by itself, with the same cards to come."""
        seats = [replace(seat) for seat in self._game.seats]
        return self._around(replace(self._game, seats=seats, position=self._position.copy()))

    __copy__ = copy

    @property
    def to_move(self) -> int | None:
        """None once the game is over."""
        return self._game.to_move

    @property
    def result(self) -> Json | None:
        """`places`, `exits` and `reason`, once the game is over."""
        return show_result(self._game)

    @property
    def scores(self) -> list[float] | None:
        """From 0 for last to 1 for first, by seat, once the game is over."""
        if not self._game.is_over:
            return None
        return [float(score or 0) for score in game_scores(self._position.places)]

    def hand(self, seat: int | None = None) -> Json:
        """What a seat sees. Here and below, the seat is the one to move unless another is named."""
        return show_hand(self._game, self._seat(seat), 0)

    def legal_moves(self, seat: int | None = None) -> list[Json]:
        rules = self._game.rules
        return list(map(rules.write_move, legal_moves(rules, self._position, self._seat(seat))))

    def apply(self, move: Mapping[str, Any], seat: int | None = None) -> None:
        """Make a move, listed or not. IllegalMove or InvalidInput leaves the game as it was."""
        Referee(self._game, 0).move(self._seat(seat), self._game.rules.read_move(check_shape(move)))

    @classmethod
    def _around(cls, game: stored.Game) -> Self:
        made = cls.__new__(cls)
        made._game = game
        return made

    @property
    def _position(self) -> Position:
        assert self._game.position is not None
        return self._game.position

    def _seat(self, seat: int | None) -> int:
        if seat is None:
            return self._position.to_move
        if seat not in range(len(self._game.seats)):
            raise InvalidInput(f"The seats are 0 to {len(self._game.seats) - 1}, not {quote(seat)}.")
        return int(seat)


def house_move(bot: str, hand: Mapping[str, Any], seed: Seed = None) -> Json:
    """The move that a house bot would make with this Hand, on its turn."""
    if bot not in HOUSE_BOTS:
        raise InvalidInput(f"There is no house bot {quote(bot)}. There are: {', '.join(HOUSE_BOTS)}.")
    if hand["table"] is None or hand["table"]["to_move"] != hand["seat"]:
        raise InvalidInput("It is not this Hand's turn.")
    return HOUSE_BOTS[bot].choose(dict(hand), Dice(_text(seed), "choice"))


def _text(seed: Seed) -> str:
    return f"{random.getrandbits(64):x}" if seed is None else str(seed)
