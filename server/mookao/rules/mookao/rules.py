"""The rules of MooKao."""

from collections.abc import Mapping, Sequence
from typing import Any

from mookao.json_values import Json, quote
from mookao.rules.errors import IllegalMove, InvalidInput
from mookao.rules.events import Event, Played, Swapped
from mookao.rules.mookao.cards import (
    ATTRIBUTE_INDEX,
    ATTRIBUTES,
    DEFAULT_EFFECTS,
    DIGITS,
    EFFECTS,
    LACKING,
    PLAIN_NAMES,
    SYMBOLS,
)
from mookao.rules.move import DRAW, Move
from mookao.rules.options import Option, common_options
from mookao.rules.position import CARD, Pending, Position
from mookao.rules.ruleset import Rules
from mookao.rules.sets import listed_sets
from mookao.rules.vocabulary import Vocabulary

_ONE_CARD = Pending("one_card")
_DEMANDED = {"demand_symbol": "symbol", "demand_digit": "digit"}


class MooKao(Rules):
    name = "mookao"
    title = "MooKao"
    max_seats = 6
    catch_penalty = 3
    known_options = (
        *common_options(hand_size=6),
        Option("voluntary_draw", "boolean", False, "A seat may draw while it is able to play."),
        Option("effects", "card_map", None, "Replaces the list of special cards.", choices=EFFECTS),
    )
    vocabulary = Vocabulary(
        example_card="green-3-triangle",
        pending_types={"symbol": "symbol", "digit": "digit", "one_card": "one card only"},
        pending_fields={"symbol": {"value": SYMBOLS}, "digit": {"value": DIGITS}, "one_card": {}},
        demands={value: value for value in (*SYMBOLS, *DIGITS)},
        action_words={"moo": Move("play", moo=True)}
        | {f"swap +{n}": Move("play", moo=True, target=n) for n in range(1, max_seats)},
    )
    play_fields = frozenset({"cards", "call", "moo", "target"})
    longest_moo_starts = True
    starter_extra_cards = 1
    deck = bytes(range(len(PLAIN_NAMES)))

    def __init__(self, options: Json) -> None:
        effects = DEFAULT_EFFECTS if options["effects"] is None else options["effects"]
        self._effects: list[str | None] = [effects.get(name) for name in PLAIN_NAMES]
        self.card_names = [f"{name}:{effects[name]}" if name in effects else name for name in PLAIN_NAMES]
        self._full_names = dict(zip(PLAIN_NAMES, self.card_names, strict=True))
        self._voluntary_draw: bool = options["voluntary_draw"]
        super().__init__(options)

    @classmethod
    def resolve_options(cls, asked: Mapping[str, Any], seats: int) -> Json:
        options = super().resolve_options(asked, seats)
        if options["effects"] is not None:
            options["effects"] = _read_effects(options["effects"])
        return options

    def tidy_card(self, text: str) -> str:
        name = text.strip().lower()
        return self._full_names.get(name, name)

    def traits(self, card: int) -> Sequence[str]:
        return ATTRIBUTES[card]

    def colour_of(self, card: str) -> str | None:
        return card.partition("-")[0]

    def opening_pending(self, top: int) -> Pending | None:
        attribute = _DEMANDED.get(self._effects[top] or "")
        return Pending(attribute, 0, ATTRIBUTES[top][ATTRIBUTE_INDEX[attribute]]) if attribute else None

    def turn_moves(self, position: Position) -> list[Move]:
        hand, is_one_card = position.hands[position.to_move], position.pending == _ONE_CARD
        orders: list[bytes] = []
        for group in _groups(position, hand):
            if len(group) == 1:
                orders.append(group)
            elif group:
                orders += [CARD[card] for card in group]
                orders += () if is_one_card else listed_sets(group)
        moves, effects, all_but_one = [], self._effects, len(hand) - 1
        for cards in dict.fromkeys(orders):
            call = len(cards) == all_but_one
            if effect := effects[cards[-1]]:
                if effect == "swap" and len(cards) <= all_but_one:
                    for target in self.targets(position, cards):
                        owes_call = call or len(position.hands[target]) == 1
                        moves.append(Move("play", cards, owes_call, None, True, target))
                else:
                    moves.append(Move("play", cards, call, None, True))
            moves.append(Move("play", cards, call))
        if self._voluntary_draw or not moves:
            moves.append(DRAW)
        return moves

    def check_cards(self, position: Position, cards: bytes) -> None:
        pending = position.pending
        if len(cards) > 1 and pending == _ONE_CARD:
            raise IllegalMove("one_card_only", "You may play only one card this turn.")
        groups = _groups(position, cards)
        if cards in groups:
            return
        top = self.card_names[position.pile[-1]]
        misfits = cards.translate(None, b"".join(groups))
        if not misfits:
            raise IllegalMove(
                "no_shared_attribute",
                f"The cards must all share one thing with {top}: colour, digit or symbol.",
            )
        name = self.card_names[misfits[0]]
        if pending and pending.value:
            raise IllegalMove(
                "demand_not_met",
                f"The demand is for the {pending.type} {pending.value}, so {name} doesn't fit.",
            )
        raise IllegalMove("does_not_fit", f"{name} has neither the colour, digit nor symbol of {top}.")

    def could_follow(self, position: Position, cards: bytes, held: bytes) -> bytes:
        matching = b"".join([group for group in _groups(position, cards + held) if group.startswith(cards)])
        return held.translate(None, held.translate(None, matching))

    def targets(self, position: Position, cards: bytes) -> Sequence[int]:
        if self._effects[cards[-1]] != "swap" or len(cards) == len(position.hands[position.to_move]):
            return ()
        return [seat for seat in position.active_seats() if seat != position.to_move]

    def check_declaration(self, position: Position, move: Move) -> None:
        if self._effects[move.cards[-1]] != "swap":
            if move.target is not None:
                raise IllegalMove("target_not_allowed", "Only a swap card on top takes a target.")
        elif move.moo and (targets := self.targets(position, move.cards)):
            if move.target is None:
                raise IllegalMove("target_required", "Name the seat to swap hands with as the target.")
            if move.target not in targets:
                raise IllegalMove("invalid_target", f"Seat {move.target} is not another seat still playing.")

    def check_draw(self, position: Position) -> None:
        if not self._voluntary_draw and any(_groups(position, position.hands[position.to_move])):
            raise IllegalMove("must_play", "You hold a card that fits, so you can't draw.")

    def check_pass(self, position: Position) -> None:
        raise IllegalMove("cannot_pass", "Nobody passes in MooKao: play, or draw if you can't.")

    def announce(self, position: Position, move: Move) -> Played:
        effect = self._effects[move.cards[-1]] if move.moo else None
        swaps = effect == "swap" and position.hands[position.to_move]
        return Played(position.to_move, move.cards, None, effect, move.target if swaps else None)

    def take_effect(self, position: Position, played: Played, events: list[Event]) -> None:
        seat, target, hands = played.seat, played.target, position.hands
        position.pending = None
        if played.effect is None:
            return
        if played.effect == "one_card":
            position.pending = _ONE_CARD
        elif played.effect == "draw_two":
            self.give_cards(position, position.neighbour(seat), 2, "penalty", events)
        elif target is not None:
            hands[seat], hands[target] = hands[target], hands[seat]
            events += (Swapped(seat, target, hands[seat]), Swapped(target, seat, hands[target]))
        else:
            position.pending = self.opening_pending(played.cards[-1])

    def draw(self, position: Position, events: list[Event]) -> None:
        self.give_cards(position, position.to_move, 1, "turn", events)
        self.end_turn(position, events)

    def end_turn(self, position: Position, events: list[Event], after_play: bool = False) -> None:
        if not after_play and position.pending == _ONE_CARD:
            position.pending = None
        position.to_move = position.neighbour(position.to_move)


def _groups(position: Position, cards: bytes) -> tuple[bytes, ...]:
    """For each attribute that may be matched now, those of the cards that share it with the top card."""
    lacking, pending = LACKING[position.pile[-1]], position.pending
    if pending and pending.value:
        return (cards.translate(None, lacking[ATTRIBUTE_INDEX[pending.type]]),)
    colour, digit, symbol = lacking
    return cards.translate(None, colour), cards.translate(None, digit), cards.translate(None, symbol)


def _read_effects(asked: Mapping[Any, Any]) -> dict[str, str]:
    effects: dict[str, str] = {}
    for card, effect in asked.items():
        name = str(card).partition(":")[0].strip().lower()
        if name not in PLAIN_NAMES:
            raise InvalidInput(f"The option effects names {quote(card)}, which is not a MooKao card.")
        if effect not in EFFECTS:
            raise InvalidInput(f"{name}'s effect must be one of {', '.join(EFFECTS)}, not {quote(effect)}.")
        if effects.setdefault(name, effect) != effect:
            raise InvalidInput(f"The option effects gives {name} two effects.")
    return effects
