"""A card as a small sign, which can be read in black and white too."""

import re
from typing import NamedTuple

from mookao.lab.pages.language import Language

_SHAPES = {"heart": "♥", "square": "■", "star": "★", "triangle": "▲", "H": "♥", "D": "♦", "C": "♣", "S": "♠"}
_AS_TEXT = "\ufe0e"  # or else a phone draws an emoji, in a colour of its own
_MOOKAO = re.compile(r"(red|green|yellow|blue)-(\d)-(\w+):?(\w*)")
_MAKAO = re.compile(r"(JOKER:)?(10|[2-9JQKA])([HDCS])")


class Face(NamedTuple):
    look: str  # a class in the style sheet
    text: str
    name: str
    initial: str = ""  # of its colour
    badge: str = ""  # of its effect, as on the site's cards


def face_of(card: str, language: Language) -> Face:
    """A card of any other game keeps its notation."""
    name = language.name
    if match := _MOOKAO.fullmatch(card):
        colour, digit, symbol, effect = match.groups()
        shape = _SHAPES[symbol] + _AS_TEXT
        said = language.say("card.mookao", colour=name(colour), digit=digit, symbol=name(symbol))
        badges = {"draw_two": "+2", "one_card": "1", "swap": "⇄", "demand_digit": f"{digit}!"}
        return Face(
            colour,
            digit + shape,
            f"{said} ({name(effect)})" if effect else said,
            language.words["initials"][colour],
            f"{shape}!" if effect == "demand_symbol" else badges.get(effect, ""),
        )
    if match := _MAKAO.fullmatch(card):
        joker, rank, suit = match.groups()
        said = language.say("card.makao", rank=name(rank), suit=name(suit))
        look, text = "rosy" if suit in "HD" else "plain", rank + _SHAPES[suit] + _AS_TEXT
        if joker:
            return Face(look, text, language.say("card.joker_as", card=said), badge="joker")
        return Face(look, text, said)
    return Face("plain", name(card), name(card))
