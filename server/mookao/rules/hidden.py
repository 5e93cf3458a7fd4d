"""What one seat's events tell about the cards that it can't see."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import or_

from mookao.json_values import Json
from mookao.rules.errors import IllegalMove, NoWorldFits
from mookao.rules.position import CARD, Pending, alone_at, without
from mookao.rules.ruleset import Rules
from mookao.rules.worlds import read_pending

# A set of cards is an integer, with a bit for each card's code.
CardSet = int
ANY_CARD: CardSet = (1 << 256) - 1


def card_set(cards: Iterable[int]) -> CardSet:
    return reduce(or_, (1 << card for card in cards), 0)


class HiddenCards:
    """For each card in a hand or in the draw pile, the set of cards that it may be.

    It always follows the cards that were seen in a swap. With `infer`, it adds what the rules prove. It never
    guesses from a choice, so the true deal always fits.
    """

    def __init__(self, rules: Rules, seats: int, events: Iterable[Json], infer: bool) -> None:
        self._rules, self._infer = rules, infer
        self.hands: list[list[CardSet]] = [[] for _ in range(seats)]
        self.draw_pile: list[CardSet] = []
        self._pile = b""
        self._pending: Pending | None = None
        for event in events:
            self._follow(event)

    def _follow(self, event: Json) -> None:
        match event["type"]:
            case "started":
                self._pile = self._rules.read_cards([*event["discards"], event["top"]])
                self.draw_pile = [ANY_CARD] * event["draw_pile_size"]
            case "turn":
                self._pending = read_pending(event["pending"])
            case "drew":
                self._draw(event)
            case "played":
                self._play(event)
            case "swapped" if "cards" in event:
                self.hands[event["seat"]] = self._seen(event)
            case "reshuffled":
                self._reshuffle(event["count"])
            case "resigned":  # the hand goes under the draw pile, in an order that nobody else knows
                hand, self.hands[event["seat"]] = self.hands[event["seat"]], []
                self.draw_pile += [reduce(or_, hand, 0) if self._infer else ANY_CARD] * len(hand)

    def _seen(self, event: Json) -> list[CardSet]:
        return [1 << card for card in self._rules.read_cards(event["cards"])]

    def _draw(self, event: Json) -> None:
        hand, count = self.hands[event["seat"]], event["count"]
        if self._infer and event["reason"] == "turn":
            allowed = _allowing_a_draw(self._rules, self._pile[-1], self._pending)
            hand[:] = [each & allowed for each in hand]
        hand += self._seen(event) if "cards" in event else self.draw_pile[:count]
        del self.draw_pile[:count]

    def _play(self, event: Json) -> None:
        hands, seat, cards = self.hands, event["seat"], self._rules.read_cards(event["cards"])
        for card in cards.translate(self._rules.as_held):
            self._take_out(seat, 1 << card)
        self._pile += cards
        if self._infer and event["demand"]:
            needed = _allowing_a_demand(self._rules, cards, event["demand"])
            if needed != ANY_CARD:
                hands[seat].append(self._take_out(seat, needed))
        if (target := event["target"]) is not None:
            hands[seat], hands[target] = hands[target], hands[seat]

    def _take_out(self, seat: int, wanted: CardSet) -> CardSet:
        """Removes a card that is one of `wanted` from a hand, and returns what it may be.

        Any of several could be that card. The one that we know most of is removed, and the others may from
        then on be what it could, in case it was really one of them.
        """
        hand = self.hands[seat]
        candidates = [index for index, each in enumerate(hand) if each & wanted]
        if not candidates:
            raise NoWorldFits(f"No world fits: the events have seat {seat} hold a card that they rule out.")
        possible = reduce(or_, (hand[index] for index in candidates)) & wanted
        removed = min(candidates, key=lambda index: hand[index].bit_count())
        for index in candidates:
            hand[index] |= hand[removed]
        del hand[removed]
        return possible

    def _reshuffle(self, count: int) -> None:
        """The draw pile has run out, so the hands hold the rest of the deck, and the new pile is known."""
        pile, self._pile = self._pile.translate(self._rules.as_held), self._pile[-1:]
        self.draw_pile = [card_set(pile[:-1]) if self._infer else ANY_CARD] * count
        if self._infer:
            rest = card_set(without(self._rules.deck, pile))
            self.hands = [[each & rest for each in hand] for hand in self.hands]


# The rules themselves are asked what a move proves, with one card at a time in the hand.


@lru_cache(maxsize=4096)
def _allowing_a_draw(rules: Rules, top: int, pending: Pending | None) -> CardSet:
    """The cards that a seat may hold and still draw."""
    allowed = ANY_CARD
    for card in set(rules.deck):
        try:
            rules.check_draw(alone_at(top, pending, CARD[card]))
        except IllegalMove:
            allowed &= ~(1 << card)
    return allowed


@lru_cache(maxsize=4096)
def _allowing_a_demand(rules: Rules, cards: bytes, demand: str) -> CardSet:
    """The cards of which a seat must keep one, to make this demand with this play."""
    held, deck = cards.translate(rules.as_held), set(rules.deck)
    enough = {
        card for card in deck if demand in rules.demands(alone_at(cards[0], hand=held + CARD[card]), cards)
    }
    return ANY_CARD if enough == deck else card_set(enough)
