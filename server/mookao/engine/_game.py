"""A game that a program can copy and play on."""

import json
import random
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from functools import lru_cache
from os import PathLike
from typing import Any, Self

from msgspec.structs import replace

from mookao.bots.evaluation import evaluate
from mookao.bots.rollouts import play_on
from mookao.competition.scoring import game_scores
from mookao.engine._policies import Bot, chooser, house_bot
from mookao.json_values import Json, encode_json, quote
from mookao.lab.record_file import read_record
from mookao.rules import game as stored
from mookao.rules.dice import Dice
from mookao.rules.engine import advance, legal_moves
from mookao.rules.errors import InvalidInput
from mookao.rules.move import check_shape
from mookao.rules.position import Position
from mookao.rules.referee import Referee
from mookao.rules.replay import check_record, names_in, positions
from mookao.rules.sampling import Worlds, read_lacks
from mookao.rules.views import Names, show_hand, show_hand_events, show_result
from mookao.rules.worlds import reading_hand, rules_of

Seed = str | int | None

_KNOWN = ("ruleset", "rules", "status", "version", "seat", "cards", "drawn", "table", "events")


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
        game = stored.new_game(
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
        self._hold(Referee(game, 0))
        for seat in range(seats):
            self._referee.seat(seat, stored.Seat(f"player-{seat}"))

    @classmethod
    def from_hand(
        cls,
        hand: Mapping[str, Any],
        seed: Seed = None,
        *,
        lacks: Mapping[int, Iterable[str]] | None = None,
        infer: bool = False,
    ) -> Self:
        """A random world that agrees with a Hand: the cards that its seat can't see are dealt anew.

        `lacks` names, by seat, the cards, colours, digits, symbols, ranks or suits that it doesn't hold.
        `infer` rules out what the Hand's events prove impossible. If no world is left, it raises NoWorldFits.

        The worlds are about equally likely. `lacks` holds for the seat's whole hand as it is now. Of a card
        with several copies, `infer` knows only where one may be.

        With all its events, even without `infer`, cards that the seat gave away in a swap stay with their
        holder, seats that have left have their real exits, and `max_moves` counts from the start. Without
        them, those seats are taken to have gone out in seat order, and `max_moves` counts from here. It never
        knows which cards a `setup` removed, and the other seats don't see what they drew before it was dealt.
        """
        with reading_hand():
            told = encode_json({field: hand[field] for field in _KNOWN if field in hand})
            beliefs = {} if lacks is None else read_lacks(rules_of(hand), len(hand["table"]["active"]), lacks)
            worlds, version = _worlds(told, tuple(beliefs.items()), bool(infer)), hand["version"]
        rules, world = worlds.rules, worlds.deal(random.Random(_text(seed)))
        settings = stored.Settings(
            rules.name, json.dumps(rules.options, separators=(",", ":")), world.seed, True
        )
        seats = [stored.Seat(f"player-{seat}") for seat in range(len(world.hands))]
        game = stored.Game("engine", settings, seats, 0, "playing", world, version, turn=1)
        game.deadline = settings.turn_ms
        return cls._around(Referee(game, 0), earlier=tuple(hand.get("events") or ()))

    @classmethod
    def from_record(cls, record: Mapping[str, Any] | str | PathLike[str], moves: int | None = None) -> Self:
        """A record's game after so many of its moves, or after all. `record` may be the path of its file.

        The record is checked first. An aborted game is given as it stood before the abort, so it can be
        played on.
        """
        if isinstance(record, str | PathLike):
            with open(record, "rb") as file:
                record = read_record(file)
        document: Any = dict(record) if isinstance(record, Mapping) else record
        ended = check_record(document)
        if ended.position is None:
            raise InvalidInput("This game was aborted before its deal.")
        if moves is not None and moves not in range(ended.moves + 1):
            raise InvalidInput(
                f"The record has {ended.moves} moves, so there is no position after {quote(moves)}."
            )
        wanted = ended.moves if moves is None else moves
        then = next(referee for referee in positions(document) if referee.game.moves == wanted)
        return cls._around(then, names_in(document))

    def copy(self) -> Self:
        """A twin that plays on by itself, with the same cards to come."""
        seats = [replace(seat) for seat in self._game.seats]
        game = replace(self._game, seats=seats, position=self._position.copy())
        referee = Referee(game, self._referee.now)
        referee.events += self._referee.events
        return self._around(referee, self._names, self._earlier)

    __copy__ = copy

    @property
    def to_move(self) -> int | None:
        """This is None once the game is over."""
        return self._game.to_move

    @property
    def result(self) -> Json | None:
        """`places`, `exits` and `reason`, once the game is over."""
        return show_result(self._game)

    @property
    def scores(self) -> list[float] | None:
        """Once the game is over, each seat has a score, from 0 for last to 1 for first."""
        return (
            [float(score or 0) for score in game_scores(self._position.places)]
            if self._game.is_over
            else None
        )

    def hand(self, seat: int | None = None, events: str | None = None) -> Json:
        """What a seat sees, with its "new" or "all" `events` as from POST /v1/turns.

        Here and below, the seat is the one to move unless another is named.
        """
        game, seat = self._game, self._seat(seat)
        hand = show_hand(game, seat, self._referee.now)
        if events in ("new", "all"):
            first = game.seats[seat].last_move_seq if events == "new" else 1
            hand["events"] = [_as_seen(event, seat) for event in self._earlier if event["seq"] >= first]
            hand["events"] += show_hand_events(game, self._referee.events, seat, events, self._names)
        elif events not in (None, "none"):
            raise InvalidInput(f'events must be "none", "new" or "all", not {quote(events)}.')
        return hand

    def legal_moves(self, seat: int | None = None) -> list[Json]:
        """The Hand's `legal_moves`, without the cost of the rest."""
        rules = self._game.rules
        return rules.write_moves(legal_moves(rules, self._position, self._seat(seat)))

    def apply(self, move: Mapping[str, Any], seat: int | None = None) -> None:
        """Make a move, listed or not. IllegalMove or InvalidInput leaves the game as it was.

        IllegalMove has the API's `reason` and `detail`. InvalidInput, a ValueError, is for a malformed move.
        """
        self._referee.move(self._seat(seat), self._game.rules.read_move(check_shape(move)))

    def rollout(
        self,
        move: Mapping[str, Any] | None = None,
        bot: Bot | Sequence[Bot] = "greedy",
        seed: Seed = None,
        *,
        turns: int | None = None,
    ) -> list[float]:
        """The scores if this move were made, and `bot` then played every seat. Nothing changes.

        A bot is "greedy", "random" or a function of a Hand, and a list has one for each seat. With `turns`,
        play stops after that many, and the scores are estimates.

        A function's Hand has no events, and its `version` and `player_id` aren't kept up. Play a class, or a
        bot that reads events, in a loop on a `copy`.
        """
        if turns is not None and (type(turns) is not int or turns < 0):
            raise InvalidInput(f"turns must be a whole number from 0 up, not {quote(turns)}.")
        rules, world = self._game.rules, self._position.copy()
        choose = chooser(self._game, bot, Dice(_text(seed), "choice"))
        if move is not None:
            advance(rules, world, world.to_move, rules.read_move(check_shape(move)))
        play_on(rules, world, choose, turns)
        return [evaluate(rules, world, seat) for seat in range(len(world.hands))]

    @classmethod
    def _around(cls, referee: Referee, names: Names | None = None, earlier: Sequence[Json] = ()) -> Self:
        made = cls.__new__(cls)
        made._hold(referee, names, earlier)
        return made

    def _hold(self, referee: Referee, names: Names | None = None, earlier: Sequence[Json] = ()) -> None:
        """`earlier` are a world's events from before it was dealt, as its Hand had them."""
        self._referee, self._names, self._earlier = referee, names or {}, earlier

    @property
    def _game(self) -> stored.Game:
        return self._referee.game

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
    choose = house_bot(bot).choose
    if hand["table"] is None or hand["table"]["to_move"] != hand["seat"]:
        raise InvalidInput("It is not this Hand's turn.")
    return choose(dict(hand), Dice(_text(seed), "choice"))


@lru_cache(maxsize=8)
def _worlds(hand: bytes, lacks: tuple[tuple[int, int], ...], infer: bool) -> Worlds:
    """A search asks for many worlds of one Hand, whose events need reading only once."""
    return Worlds(json.loads(hand), dict(lacks), infer)


def _as_seen(event: Json, seat: int) -> Json:
    """Of one Hand's events, another seat sees no cards that were drawn or swapped."""
    is_hidden = event["type"] in ("drew", "swapped") and event["seat"] != seat
    return {field: deepcopy(value) for field, value in event.items() if not (is_hidden and field == "cards")}


def _text(seed: Seed) -> str:
    return f"{random.getrandbits(64):x}" if seed is None else str(seed)
