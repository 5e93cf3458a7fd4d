"""Deals the worlds that agree with a Hand, with its events, and with what its bot believes.

`ismcts` doesn't use this, since ladders' ratings are anchored on it.
"""

from collections.abc import Iterable, Mapping
from itertools import combinations
from random import Random
from typing import Any

from mookao.json_values import quote
from mookao.rules.errors import InvalidInput, NoWorldFits
from mookao.rules.hidden import ANY_CARD, CardSet, HiddenCards, card_set
from mookao.rules.position import Position, without
from mookao.rules.ruleset import Rules
from mookao.rules.worlds import deal_world, position_in_play, recall, rules_of, turn_up, unseen_cards

_SWAPS_FOR_EACH_CARD = 12


class Worlds:
    """`lacks` has, by seat, the cards that it is believed not to hold. Raises NoWorldFits."""

    def __init__(
        self, hand: Mapping[str, Any], lacks: Mapping[int, CardSet] | None = None, infer: bool = False
    ) -> None:
        self.rules, viewer = rules_of(hand), hand["seat"]
        self.seen = seen = position_in_play(self.rules, hand)
        hands, draw_pile = self._hidden(hand, infer)
        hands[viewer] = [1 << card for card in seen.hands[viewer]]
        for seat, lacked in (lacks or {}).items():
            hands[seat] = [each & ~lacked for each in hands[seat]]
            if not all(hands[seat]):
                raise NoWorldFits(f"No world fits: seat {seat} must hold a card that lacks rules out.")
        hands[viewer] = []
        # By seat, the cards that the Hand's own seat has seen and can still place.
        self.known = [
            bytes(each.bit_length() - 1 for each in held if each.bit_count() == 1) for held in hands
        ]
        is_limited = bool(infer or lacks)
        if not is_limited:  # then the known cards need only be turned face up
            for seat, known in enumerate(self.known):
                seen.hands[seat] = known + seen.hands[seat][len(known) :]
        self._unseen = unseen_cards(self.rules, seen)
        places = (each for held in (*hands, draw_pile) for each in held)
        self._dealer = _Dealer(self._unseen, list(places)) if is_limited else None

    def deal(self, rng: Random) -> Position:
        if self._dealer is None:
            return deal_world(self.seen, self._unseen, rng)
        return turn_up(self.seen, self._dealer.deal(rng), rng)

    def _hidden(self, hand: Mapping[str, Any], infer: bool) -> tuple[list[list[CardSet]], list[CardSet]]:
        seen, events = self.seen, hand.get("events")
        if not (events and events[0]["seq"] == 1 and events[-1]["seq"] == hand["version"]):
            if infer:
                raise InvalidInput('infer needs a Hand with all its events: give the bot events = "all".')
            return [[ANY_CARD] * len(held) for held in seen.hands], [ANY_CARD] * len(seen.draw_pile)
        recall(seen, events)
        hidden = HiddenCards(self.rules, len(seen.hands), events, infer)
        if [*map(len, hidden.hands), len(hidden.draw_pile)] != [*map(len, seen.hands), len(seen.draw_pile)]:
            raise InvalidInput("This Hand's events don't lead to the numbers of cards on its table.")
        return hidden.hands, hidden.draw_pile


def read_lacks(rules: Rules, seats: int, lacks: object) -> dict[int, CardSet]:
    if not isinstance(lacks, Mapping):
        raise InvalidInput(f'lacks has cards by seat, such as {{1: ["red"]}}, and is not {quote(lacks)}.')
    read = {}
    for seat, named in lacks.items():
        if seat not in range(seats):
            raise InvalidInput(f"lacks: the seats are 0 to {seats - 1}, not {quote(seat)}.")
        words = named if isinstance(named, Iterable) and not isinstance(named, str) else [named]
        read[int(seat)] = card_set(card for word in words for card in _cards_named(rules, word))
    return read


def _cards_named(rules: Rules, word: object) -> bytes:
    if cards := rules.cards_named(word) if isinstance(word, str) else b"":
        return cards
    example = rules.vocabulary.example_card
    traits = "".join(f", {quote(trait)}" for trait in rules.traits(rules.read_card(example)))
    raise InvalidInput(
        f"lacks: {quote(word)} names no {rules.title} cards, as would {quote(example)}{traits}."
    )


class _Dealer:
    """Puts a card in each place, from the set that the place allows. Cards left over are out of the game."""

    def __init__(self, cards: bytes, places: list[CardSet]) -> None:
        every = card_set(cards)
        self._cards = cards
        self._allowed = [each & every for each in places] + [every] * (len(cards) - len(places))
        self._limited = [place for place, each in enumerate(self._allowed) if each != every]
        self._free = [place for place, each in enumerate(self._allowed) if each == every]
        sets = sorted({self._allowed[place] for place in self._limited}, key=lambda s: (s.bit_count(), s))
        # For each set, the smallest first: the cards that it bars, and its places.
        self._groups = [
            (
                bytes(card for card in set(cards) if not each >> card & 1),
                [place for place in self._limited if self._allowed[place] == each],
            )
            for each in sets
        ]
        self._sets_cross = any(small & large not in (0, small) for small, large in combinations(sets, 2))
        self._one_way = self._smallest_sets_first(Random(0)) or self._matched()

    def deal(self, rng: Random) -> bytes:
        dealt = self._smallest_sets_first(rng) or self._one_way[:]
        # Where sets only nest, every deal was as likely already. Where they cross, swaps even that out.
        for _ in range(self._sets_cross and _SWAPS_FOR_EACH_CARD * len(self._limited)):
            a, b = rng.choice(self._limited), int(rng.random() * len(dealt))
            if self._allowed[a] >> dealt[b] & 1 and self._allowed[b] >> dealt[a] & 1:
                dealt[a], dealt[b] = dealt[b], dealt[a]
        return bytes(dealt)

    def _smallest_sets_first(self, rng: Random) -> list[int]:
        """Returns nothing if it runs out of cards for some set."""
        left, dealt = self._cards, [0] * len(self._cards)
        for barred, places in self._groups:
            if len(fitting := left.translate(None, barred)) < len(places):
                return []
            chosen = bytes(rng.sample(fitting, len(places)))
            left = without(left, chosen)
            for place, card in zip(places, chosen, strict=True):
                dealt[place] = card
        for place, card in zip(self._free, sorted(left, key=lambda _: rng.random()), strict=True):
            dealt[place] = card
        return dealt

    def _matched(self) -> list[int]:
        """Finds a deal if there is any, by Kuhn's augmenting paths."""
        place_of: dict[int, int] = {}  # by a card's index

        def fill(place: int, tried: set[int]) -> bool:
            fitting = [index for index, card in enumerate(self._cards) if self._allowed[place] >> card & 1]
            for index in sorted(fitting, key=lambda index: index in place_of):
                if index not in tried:
                    tried.add(index)
                    if index not in place_of or fill(place_of[index], tried):
                        place_of[index] = place
                        return True
            return False

        if not all(fill(place, set()) for place in (*self._limited, *self._free)):
            raise NoWorldFits("No world fits: too few unseen cards are left for what the seats may hold.")
        return [self._cards[index] for index in sorted(place_of, key=place_of.__getitem__)]
