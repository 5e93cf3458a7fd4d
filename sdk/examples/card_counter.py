"""A bot that counts cards, in either game.

    mookao-bot card_counter.py:CardCounter --register Counter --against greedy --games 10
    mookao arena card_counter.py:CardCounter random --ruleset mookao --games 2000

It sheds all it can, and leaves a top card that the next player is least likely to match.
"""

from collections import Counter
from itertools import product

from mookao_sdk import Event, Hand, Move, Table

Card = tuple[str, ...]  # its traits: ("red", "3", "star") or ("10", "H"). A card fits if it shares one.

MOOKAO = list(product(("red", "green", "yellow", "blue"), "01234", ("heart", "square", "star", "triangle")))
MAKAO = list(product([*map(str, range(2, 11)), *"JQKA"], "HDCS"))


def read(name: str) -> Card:
    if "-" in name:
        return tuple(name.partition(":")[0].split("-"))
    name = name.removeprefix("JOKER:")
    return (name[:-1], name[-1])


class CardCounter:
    """Each seat of each game gets an instance, so `self` is the place for a game's memory."""

    # "new" is cheaper. With "all", a bot that is restarted in mid-game learns everything again.
    events = "all"

    def __init__(self) -> None:
        self.read_up_to = 0
        self.top: Card = ()
        self.lacks: dict[int, set[str]] = {}  # by seat, the traits that it seems not to hold

    def play(self, hand: Hand) -> Move:
        for event in hand["events"][self.read_up_to :]:
            self.learn(event)
        self.read_up_to = len(hand["events"])

        moves, table = hand["legal_moves"], hand["table"]
        assert table is not None
        catch = next((move for move in moves if move["type"] == "catch"), None)
        plays = [move for move in moves if move["type"] == "play"]
        if catch or not plays:
            return catch or moves[0]  # a catch keeps the turn, so we shall be asked again

        rival = next_seat(table, hand["seat"])
        lacks = self.lacks.get(rival, set())
        may_hold = [card for card in unseen_cards(hand, table).elements() if lacks.isdisjoint(card)]

        def worth(move: Move) -> tuple[int, bool, int]:
            top = set(read(move["cards"][-1]))
            answers = sum(not top.isdisjoint(card) for card in may_hold)
            left = len(hand["cards"]) - len(move["cards"])
            is_bad_swap = "target" in move and table["hand_sizes"][move["target"]] >= left
            return len(move["cards"]), move.get("moo", False) != is_bad_swap, -answers

        return max(plays, key=worth)

    def learn(self, event: Event) -> None:
        match event["type"]:
            case "started":
                self.top = read(event["top"])
            case "played":
                self.top = read(event["cards"][-1])
            case "drew" if event["reason"] == "turn":
                self.lacks[event["seat"]] = set(self.top)  # it would rather have played
            case "drew" | "swapped":
                self.lacks.pop(event["seat"], None)


def unseen_cards(hand: Hand, table: Table) -> Counter[Card]:
    """The cards in other hands and in the draw pile, jokers aside."""
    deck: list[Card] = [*MOOKAO] if hand["ruleset"] == "mookao" else [*MAKAO] * hand["rules"]["decks"]
    seen = [*hand["cards"], *table["discards"], table["top"]]
    return Counter(deck) - Counter(read(name) for name in seen if not name.startswith("JOKER"))


def next_seat(table: Table, seat: int) -> int:
    count = len(table["active"])
    return next(other % count for other in range(seat + 1, seat + count) if table["active"][other % count])


play = CardCounter  # so that `card_counter.py` alone names it
