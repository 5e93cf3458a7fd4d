"""A move in words, both ways. What can't be read is refused, and never guessed at."""

import re

from mookao_sdk.types import Hand, Move

SUITS = {"H": "hearts", "D": "diamonds", "C": "clubs", "S": "spades"}

_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_SPELT = {word: str(number) for number, word in enumerate(_NUMBERS)}
_SPELT |= {"t": "10", "jack": "J", "queen": "Q", "king": "K", "ace": "A"}
_SPELT |= {word[:-1]: suit for suit, word in SUITS.items()}
_TYPED = str.maketrans("♥♦♣♠♡♢♧♤", "hdcshdcs", "\ufe0e\ufe0f")

_RANK = rf"(?:10|[2-9]|{'|'.join(_NUMBERS[2:])}|jack|queen|king|ace)"
_SUIT = "(?:heart|diamond|club|spade)s?"
_CARD = rf"(?:(?:10|[2-9tjqka])[hdcs]|{_RANK} (?:of )?{_SUIT}|[jqka] of {_SUIT})"
_PHRASES = {
    "mookao_card": rf"(?:red|green|yellow|blue)[ -](?:[0-4]|{'|'.join(_NUMBERS[:5])})[ -]"
    r"(?:heart|square|star|triangle)s?(?::\w+)?",
    "joker": rf"joker(?: ?: ?| as (?:an? |the )?| ){_CARD}",
    "bare_joker": "joker",
    "no_demand": "no demand|demand(?:ing)? (?:nothing|none)",
    "demand": rf"(?:demand(?:ing)?:?|ask(?:ing)? for) (?:an? )?(?:plain )?"
    rf"(?:{_SUIT}|{_RANK}(?:e?s)?|[hdcsk])",
    "card": _CARD,
    "target": r"(?:swap(?:ping)?(?: hands)? with|target) (?:seat )?\d{1,2}",
    "silent": "silent(?:ly)?|(?:without|no) (?:a )?moo(?:ing)?",
    "moo": "moo(?:ing)?",
    "draw": r"draw(?: (?:a|one|\d{1,3})(?: cards?)?| cards)?",
    "catch": r"catch(?: (?:seat )?\d{1,2})?",
    "call": "(?:call(?:ing)? (?:out )?)?(?:makao|muukao|mookao|po makale|po muukale)|call(?:ing)?(?: out)?",
    "pass": "pass",
    "resign": "resign",
    "filler": "i|play|put|down|the|my|an?|and|then|with|cards?|run(?: of)?|please",
}
_PHRASE = re.compile("|".join(rf"(?P<{kind}>(?:{pattern})(?= |$))" for kind, pattern in _PHRASES.items()))
_EXAMPLES = {
    "makao": '"play 7H 7S", "play JH demand 9", "play JOKER as QS", "draw" or "pass"',
    "mookao": '"play red-3-star red-1-heart", "play green-2-star swap with seat 1" or "draw"',
}


class UnclearMove(ValueError):
    pass


def in_words(move: Move) -> str:
    """`read_words` gives the same move back."""
    cards, target = move.get("cards", []), move.get("target")
    words = [move["type"], *(card.replace("JOKER:", "JOKER as ") for card in cards)]
    if demand := move.get("demand"):
        words.append(f"demand {SUITS.get(demand, demand)}")
    if cards and _is_special(cards[-1]):
        words.append("moo" if move.get("moo") else "silently")
    if target is not None:
        words.append(f"swap with seat {target}" if cards else f"seat {target}")
    return " ".join(words)


def read_words(text: str, hand: Hand) -> Move:
    """A play gets its call, and a special card its moo unless it is played `silently`."""
    found = _phrases_in(text, hand)
    said = dict(found)
    if "bare_joker" in said:
        raise UnclearMove('Say which card the joker is, as in "play JOKER as 7H".')
    cards = [
        _read_card(kind, words, hand) for kind, words in found if kind in ("mookao_card", "joker", "card")
    ]
    kinds = [kind for kind, _ in found if kind in ("draw", "pass", "catch", "resign")]
    details = said.keys() & {"demand", "no_demand", "target", "moo", "silent"}
    if cards and not kinds and _is_one_play(found):
        return _play(cards, said, hand)
    if cards or details or len(kinds) + ("call" in said) != 1:
        raise UnclearMove(f"Give one move. {_help(hand)}")
    move: Move = {"type": kinds[0] if kinds else "call"}
    number, pending = _number_in(said[move["type"]]), hand["table"]["pending"] if hand["table"] else None
    if move["type"] == "catch" and number is not None:
        move["target"] = number
    elif number not in (None, 1, pending.get("count") if pending else None):
        raise UnclearMove('The rules say how many cards you draw. Say just "draw".')
    return move


def _phrases_in(text: str, hand: Hand) -> list[tuple[str, str]]:
    """Each as its kind and its words."""
    plain = re.sub(r"\([^()]*\)|[,;.!+&\"'`]", " ", text.lower().translate(_TYPED))
    left, found = " ".join(plain.split()), []
    while left:
        if not (match := _PHRASE.match(left)):
            raise UnclearMove(f"Can't read {left.split()[0][:40]!r} in that move. {_help(hand)}")
        found.append((match.lastgroup or "", match[0]))
        left = left[match.end() :].lstrip()
    return found


def _is_one_play(found: list[tuple[str, str]]) -> bool:
    kinds = [kind for kind, _ in found]
    is_torn = "silent" in kinds and ("moo" in kinds or "target" in kinds)
    return not is_torn and kinds.count("demand") + kinds.count("no_demand") < 2 and kinds.count("target") < 2


def _play(cards: list[str], said: dict[str, str], hand: Hand) -> Move:
    move: Move = {"type": "play", "cards": cards}
    left, table = len(hand["cards"]) - len(cards), hand["table"]
    if "demand" in said:
        move["demand"] = _notation(said["demand"].split()[-1])
    if "moo" in said or (_is_special(cards[-1]) and "silent" not in said):
        move["moo"] = True
    rivals = (
        [seat for seat, is_in in enumerate(table["active"]) if is_in and seat != hand["seat"]]
        if table
        else []
    )
    target = _number_in(said.get("target", ""))
    if target is None and move.get("moo") and cards[-1].endswith(":swap") and left and len(rivals) == 1:
        target = rivals[0]
    if target is not None:
        move["target"] = target
    owes_call = left == 1 or (left == 0 and hand["rules"].get("must_call_out"))
    if "call" in said or owes_call or (table and target in rivals and table["hand_sizes"][target] == 1):
        move["call"] = True
    return move


def _read_card(kind: str, words: str, hand: Hand) -> str:
    if kind == "mookao_card":
        colour, digit, symbol = re.split("[ :-]", words)[:3]
        name = f"{colour}-{_SPELT.get(digit, digit)}-{symbol.removesuffix('s')}"
        return next((card for card in hand["cards"] if card.partition(":")[0] == name), name)
    match = re.search(rf"\b{_CARD}$", words)
    assert match
    parts = match[0].split()
    rank, suit = (parts[0], parts[-1]) if len(parts) > 1 else (match[0][:-1], match[0][-1])
    return f"{'JOKER:' if kind == 'joker' else ''}{_notation(rank)}{_notation(suit)}"


def _notation(word: str) -> str:
    """Returns the notation of a rank or a suit, whose word may be in the plural."""
    single = word if len(word) == 1 else word.removesuffix("s").replace("sixe", "six")
    return _SPELT.get(single, single).upper()


def _is_special(card: str) -> bool:
    return ":" in card and not card.startswith("JOKER")


def _number_in(words: str) -> int | None:
    return int(match[0]) if (match := re.search(r"\d+", words)) else None


def _help(hand: Hand) -> str:
    return f"Give a listed move's number, or words such as {_EXAMPLES.get(hand['ruleset'], 'those listed')}."
