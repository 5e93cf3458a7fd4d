"""What a game must say for itself. The engine does the rest: calls, catches, resigning and places."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from mookao.json_values import Json, quote
from mookao.rules.dice import Dice
from mookao.rules.errors import IllegalMove
from mookao.rules.events import Drew, Event, Played, Reshuffled
from mookao.rules.move import Move
from mookao.rules.options import Option, resolve
from mookao.rules.position import CARD, Pending, Position
from mookao.rules.vocabulary import Vocabulary


class Rules(ABC):
    """One game under one set of options. Instances are shared between games, and never change."""

    name: ClassVar[str]
    title: ClassVar[str]
    min_seats: ClassVar[int] = 2
    max_seats: ClassVar[int]
    catch_penalty: ClassVar[int]
    known_options: ClassVar[tuple[Option, ...]]
    presets: ClassVar[dict[str, Json]] = {}
    vocabulary: ClassVar[Vocabulary]
    play_fields: ClassVar[frozenset[str]]
    longest_moo_starts: ClassVar[bool] = False
    starter_extra_cards: ClassVar[int] = 0
    # A `bytes.translate` table from a card as played to the card as held.
    as_held: ClassVar[bytes] = bytes(range(256))

    deck: bytes  # in the order that the shuffle starts from
    card_names: Sequence[str]
    must_call_out = False  # whether a last card goes out only with the call

    def __init__(self, options: Json) -> None:
        self.options = options
        self.hand_size: int = options["hand_size"]
        self.play_on: bool = options["play_on"]
        self.max_moves: int = options["max_moves"]
        self.stalemate: bool = options["stalemate"]
        self._codes = {name: code for code, name in enumerate(self.card_names)}

    @classmethod
    def resolve_options(cls, asked: Mapping[str, Any], seats: int) -> Json:
        return resolve(cls.known_options, cls.presets, asked)

    # Notation

    @abstractmethod
    def tidy_card(self, text: str) -> str:
        """A card as somebody typed it, in the one written form."""

    def read_card(self, text: str) -> int:
        code = self._codes.get(text)
        if code is None:
            code = self._codes.get(self.tidy_card(text))
        if code is None:
            example = self.vocabulary.example_card
            raise IllegalMove("unknown_card", f"{quote(text)} is not a {self.title} card, such as {example}.")
        return code

    def read_cards(self, names: Iterable[str]) -> bytes:
        return bytes(map(self.read_card, names))

    def traits(self, card: int) -> Sequence[str]:
        """The words that a card shares with others, such as its rank and its suit."""
        return ()

    def cards_named(self, text: str) -> bytes:
        """The deck's card of this name, or all its cards with this trait."""
        return self._by_word.get(self.tidy_card(text), b"")

    @cached_property
    def _by_word(self) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        for card in dict.fromkeys(self.deck):
            for word in (self.card_names[card], *self.traits(card)):
                found[word] = found.get(word, b"") + CARD[card]
        return found

    def colour_of(self, card: str) -> str | None:
        """Red, green, yellow or blue, for a card that is printed in one."""
        return None

    def read_demand(self, text: str) -> str:
        return text

    def write_cards(self, cards: bytes) -> list[str]:
        names = self.card_names
        return [names[card] for card in cards]

    def read_move(self, fields: Json) -> Move:
        """The move that `check_shape` let through."""
        kind = fields["type"]
        allowed = self.play_fields if kind == "play" else ("target",) if kind == "catch" else ()
        for name, value in fields.items():
            if name not in allowed and name != "type" and value != []:
                raise IllegalMove("field_not_allowed", f"In {self.title}, a {kind} has no {name}.")
        return Move(
            kind,
            self.read_cards(fields.get("cards", ())),
            "call" in fields,
            self.read_demand(fields["demand"]) if "demand" in fields else None,
            "moo" in fields,
            fields.get("target"),
        )

    def write_move(self, move: Move) -> Json:
        return self.write_moves((move,))[0]

    def write_moves(self, moves: Iterable[Move]) -> list[Json]:
        """Every Hand needs this, and plain loops take two thirds of the time of a call for each move."""
        names, all_written = self.card_names, []
        for move in moves:
            written: Json = {"type": move.type}
            if move.cards:
                cards = written["cards"] = []
                for card in move.cards:
                    cards.append(names[card])
            if move.demand is not None:
                written["demand"] = move.demand
            if move.moo:
                written["moo"] = True
            if move.target is not None:
                written["target"] = move.target
            if move.call:
                written["call"] = True
            all_written.append(written)
        return all_written

    def forms(self, card: int) -> bytes:
        """What a card in the hand can be played as."""
        return CARD[card]

    # The deal

    def opening_index(self, shuffled: bytes) -> int:
        """Which card of the shuffled deck is turned up."""
        return 0

    def opening_pending(self, top: int) -> Pending | None:
        return None

    # What the seat to move may do

    @abstractmethod
    def turn_moves(self, position: Position) -> list[Move]:
        """The listed plays, with each card that can open one by itself among them; then `draw` or `pass`."""

    @abstractmethod
    def check_cards(self, position: Position, cards: bytes) -> None:
        """Refuse held cards that can't go down in this order, from the top, `pending` and `drawn` alone."""

    @abstractmethod
    def check_declaration(self, position: Position, move: Move) -> None:
        """Refuse a play's demand or target."""

    @abstractmethod
    def check_draw(self, position: Position) -> None: ...

    @abstractmethod
    def check_pass(self, position: Position) -> None: ...

    def could_follow(self, position: Position, cards: bytes, held: bytes) -> bytes:
        """The held cards that are worth trying after these. It only saves asking `check_cards` about all."""
        return held

    def demands(self, position: Position, cards: bytes) -> Sequence[str]:
        return ()

    def targets(self, position: Position, cards: bytes) -> Sequence[int]:
        return ()

    # What a legal move does

    @abstractmethod
    def announce(self, position: Position, move: Move) -> Played:
        """The event for cards that have just gone down."""

    @abstractmethod
    def take_effect(self, position: Position, played: Played, events: list[Event]) -> None: ...

    @abstractmethod
    def draw(self, position: Position, events: list[Event]) -> None: ...

    def decline(self, position: Position, events: list[Event]) -> None:
        """What a `pass` costs."""
        self.end_turn(position, events)

    @abstractmethod
    def end_turn(self, position: Position, events: list[Event], after_play: bool = False) -> None: ...

    def give_cards(self, position: Position, seat: int, count: int, why: str, events: list[Event]) -> bytes:
        """Draw for a seat, reshuffling if need be. What isn't there is forgiven."""
        cards = b""
        if count > len(position.draw_pile) and len(position.pile) > 1:
            cards = position.draw_pile
            if cards:
                events.append(Drew(seat, cards, why))
            position.reshuffles += 1
            dice = Dice(position.seed, f"reshuffle:{position.reshuffles}")
            position.draw_pile = dice.shuffled(position.pile[:-1].translate(self.as_held))
            position.pile = position.pile[-1:]
            events.append(Reshuffled(len(position.draw_pile)))
        more = position.draw_pile[: count - len(cards)]
        position.draw_pile = position.draw_pile[len(more) :]
        events.append(Drew(seat, more, why))
        cards += more
        position.hands[seat] += cards
        return cards
