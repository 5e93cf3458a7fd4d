"""A Hand's legal moves as a short numbered list, and the move that an answer to it means."""

import re
from collections import defaultdict
from typing import NamedTuple

from mookao_sdk.agent.words import SUITS, UnclearMove, in_words, read_words
from mookao_sdk.types import Hand, Move

MAX_LENGTH = 2000  # of a move in words; the longest real one is far shorter

_JOKER = "play JOKER"
_NUMBERED = re.compile(
    r"(?:play |move |number )?#?(\d{1,4})(?:[.):,]?\s+(.+)|[.)]?)", re.IGNORECASE | re.DOTALL
)


class Choice(NamedTuple):
    words: str
    note: str = ""

    def __str__(self) -> str:
        return f"{self.words} ({self.note})" if self.note else self.words


def choices_in(hand: Hand) -> list[Choice]:
    """Plays that differ only in their demand are one choice. So are all a joker's forms, which come last."""
    demands: dict[str, list[str]] = defaultdict(list)
    joker_forms: dict[str, None] = {}
    for move in hand["legal_moves"]:
        if (first := move.get("cards", [""])[0]).startswith("JOKER:"):
            joker_forms[first.removeprefix("JOKER:")] = None
            continue
        plain = move.copy()
        demand = plain.pop("demand", None)
        demands[in_words(plain)] += [SUITS.get(demand, demand)] if demand else []
    choices = [
        Choice(words, f"you may add a demand: {', '.join(some)}" if some else _note(words, hand))
        for words, some in demands.items()
    ]
    if joker_forms:
        example = f'"{len(choices) + 1} as {next(iter(joker_forms))}"'
        choices.append(Choice(_JOKER, f"as {_in_short(list(joker_forms))}; name the card, as in {example}"))
    return choices


def read_number(text: str) -> tuple[int, str] | None:
    """A choice's number and what is added to it, if that is how the text names its move."""
    match = _NUMBERED.fullmatch(text.strip())
    if match and (not match[2] or re.match(r"(?:and |with )?(?:demand|as )", match[2], re.IGNORECASE)):
        return int(match[1]), match[2] or ""
    return None


def read_move(text: str, hand: Hand) -> Move:
    if len(text) > MAX_LENGTH:
        raise UnclearMove(f"A move has at most {MAX_LENGTH} characters.")
    if not (numbered := read_number(text)):
        return read_words(re.sub(r"^\s*\d+[.)]\s", "", text), hand)  # a whole line of the list will do too
    (number, added), choices = numbered, choices_in(hand)
    if not 1 <= number <= len(choices):
        raise UnclearMove(f"There is no move {number}.")
    words = choices[number - 1].words
    if added.lower().startswith("as ") and words != _JOKER:
        raise UnclearMove(f"Move {number} is not the joker.")
    return read_words(f"{words} {added}", hand)


def _note(words: str, hand: Hand) -> str:
    pending = hand["table"]["pending"] if hand["table"] else None
    kind, count = (pending["type"], pending.get("count", 0)) if pending else ("", 0)
    if words == "draw" and kind == "draw":
        return (
            f"the first of {count}, which may defend you"
            if hand["rules"].get("first_card_saves")
            else f"all {count}"
        )
    if words == "pass" and kind in ("draw", "wait"):
        return f"and draw {count - 1} more" if kind == "draw" else f"and lose {count} turn{'s' * (count > 1)}"
    if words == "call":
        return "you have one card, and can be caught"
    return "it forgot to call, so it draws; this uses up no turn" if words.startswith("catch") else ""


def _in_short(cards: list[str]) -> str:
    """Such as "any heart, any 7, QS"."""
    if len(cards) == 52:
        return "any card"
    suits = [suit for suit in SUITS if sum(card[-1] == suit for card in cards) == 13]
    ranks = [
        rank for rank in dict.fromkeys(card[:-1] for card in cards) if sum(c[:-1] == rank for c in cards) == 4
    ]
    others = [card for card in cards if card[-1] not in suits and card[:-1] not in ranks]
    return ", ".join(
        [*(f"any {SUITS[suit][:-1]}" for suit in suits), *(f"any {rank}" for rank in ranks), *others]
    )
