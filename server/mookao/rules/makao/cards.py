"""Makao's cards. Codes 0 to 51 are the deck, 52 to 103 a joker played as each of those, 104 a joker held."""

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = ("H", "D", "C", "S")
SUIT_WORDS = {"H": "hearts", "D": "diamonds", "C": "clubs", "S": "spades"}

FACES = 52
JOKER = 2 * FACES
_PLAIN = tuple(rank + suit for rank in RANKS for suit in SUITS)
NAMES = (*_PLAIN, *(f"JOKER:{name}" for name in _PLAIN), "JOKER")

# By code. A joker in the hand has neither.
RANK = (*(name[:-1] for name in _PLAIN * 2), "")
SUIT = (*(name[-1] for name in _PLAIN * 2), "")
AS_HELD = bytes(code if code < FACES else JOKER for code in range(256))

# Each of these sets has the jokers that are played as its cards too.
ANY_CARD = frozenset(range(JOKER))
OF_RANK = {rank: frozenset(code for code in ANY_CARD if RANK[code] == rank) for rank in RANKS}
OF_SUIT = {suit: frozenset(code for code in ANY_CARD if SUIT[code] == suit) for suit in SUITS}
TWOS_AND_THREES = OF_RANK["2"] | OF_RANK["3"]
BATTLE_KINGS = OF_RANK["K"] & (OF_SUIT["H"] | OF_SUIT["S"])
PLAIN_KINGS = OF_RANK["K"] - BATTLE_KINGS

PENALTY = tuple(5 if code in BATTLE_KINGS else {"2": 2, "3": 3}.get(RANK[code], 0) for code in range(JOKER))
OPENING_RANKS = ("5", "6", "7", "8", "9", "10")
JACK_DEMANDS = (*OPENING_RANKS, "K")

# U+FE0E and U+FE0F follow a suit that was typed as an emoji.
_TYPED = str.maketrans("♥♦♣♠♡♢♧♤", "HDCSHDCS", "\ufe0e\ufe0f")


def tidy(text: str) -> str:
    """A card, rank or suit as somebody typed it, in the one written form."""
    parts = text.translate(_TYPED).upper().split(":")
    return ":".join(part.strip().replace("T", "10") for part in parts)
