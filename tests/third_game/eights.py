"""A toy game with 32 cards: match the top card's suit or rank. An 8 fits anything, and names a suit."""

from mookao.rules.errors import IllegalMove
from mookao.rules.events import Played
from mookao.rules.move import DRAW, Move
from mookao.rules.options import common_options
from mookao.rules.position import CARD, Pending
from mookao.rules.ruleset import Rules
from mookao.rules.vocabulary import Vocabulary

SUITS = ("acorns", "bells", "leaves", "roses")
CARDS = [(rank, suit) for rank in range(1, 9) for suit in SUITS]


class Eights(Rules):
    name = "eights"
    title = "Eights"
    max_seats = 4
    catch_penalty = 2
    known_options = common_options(hand_size=4)
    play_fields = frozenset({"cards", "call", "demand"})
    vocabulary = Vocabulary(
        example_card="3-bells",
        pending_types={"follow": "follow with"},
        demands={suit: f"the {suit}" for suit in SUITS},
        action_words={f"name {suit}": Move("play", demand=suit) for suit in SUITS},
    )
    deck = bytes(range(len(CARDS)))
    card_names = tuple(f"{rank}-{suit}" for rank, suit in CARDS)

    def tidy_card(self, text):
        return text.strip().lower()

    def turn_moves(self, position):
        hand = position.hands[position.to_move]
        plays = [
            Move("play", CARD[card], len(hand) == 2, demand)
            for card in hand
            if fits(position, card)
            for demand in (*self.demands(position, CARD[card]), None)
        ]
        return [*plays, DRAW]

    def demands(self, position, cards):
        return SUITS if CARDS[cards[-1]][0] == 8 else ()

    def check_cards(self, position, cards):
        if len(cards) > 1:
            raise IllegalMove("one_card_only", "Play one card.")
        if not fits(position, cards[0]):
            raise IllegalMove("does_not_fit", "It has neither the suit nor the rank.")

    def check_declaration(self, position, move):
        if move.demand not in (*self.demands(position, move.cards), None):
            raise IllegalMove("invalid_demand", "Only an 8 names a suit.")

    def check_draw(self, position):
        """A seat may always draw."""

    def check_pass(self, position):
        raise IllegalMove("cannot_pass", "Play or draw.")

    def announce(self, position, move):
        return Played(position.to_move, move.cards, move.demand)

    def take_effect(self, position, played, events):
        position.pending = Pending("follow", 0, played.demand) if played.demand else None

    def draw(self, position, events):
        self.give_cards(position, position.to_move, 1, "turn", events)
        self.end_turn(position, events)

    def end_turn(self, position, events, after_play=False):
        position.to_move = position.neighbour(position.to_move)


def fits(position, card):
    (rank, suit), (top_rank, top_suit) = CARDS[card], CARDS[position.pile[-1]]
    if position.pending:
        return rank == 8 or suit == position.pending.value
    return rank in (8, top_rank) or suit == top_suit
