"""The one check of a name: a player's, an entrant's or a tournament's."""

import unicodedata

MAX_NAME_LENGTH = 64

# Besides white space, what copying and pasting leaves round a name: zero-width spaces, direction marks, BOM.
_PADDING = (
    " \t\n\r\v\f\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u202f\u205f\u3000\u200b\u200e\u200f\u2060\ufeff"
)
_REFUSED_CATEGORIES = {
    "Cc": "a control character",
    "Cs": "half of a surrogate pair",
    "Zl": "a line separator",
    "Zp": "a paragraph separator",
}
_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
# Letters and symbols to Unicode, but drawn as nothing: the Hangul fillers and the empty Braille cell.
_BLANKS = frozenset("\u115f\u1160\u3164\uffa0\u2800")
# NFC makes one character of four at most.
_MAX_DECOMPOSED_LENGTH = 4 * MAX_NAME_LENGTH


def trim(text: str) -> str:
    """Returns the text without the spaces round it, invisible ones included."""
    return text.strip(_PADDING)


def clean_name(text: str) -> str:
    """Returns the name as it is stored: trimmed and in NFC. Raises ValueError with a sentence."""
    name = trim(text)
    if len(name) <= _MAX_DECOMPOSED_LENGTH:  # normalising a long run of accents takes quadratic time
        name = unicodedata.normalize("NFC", name)
    if not name:
        raise ValueError("A name can't be empty.")
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"A name has at most {MAX_NAME_LENGTH} characters, and this one has {len(name)}.")
    for character in name:
        refused = _REFUSED_CATEGORIES.get(unicodedata.category(character))
        if character in _DIRECTION_OVERRIDES:
            refused = "a text direction override"
        if refused:
            raise ValueError(f"A name can't contain {refused} (U+{ord(character):04X}).")
    if not any(map(_is_visible, name)):
        raise ValueError("A name needs at least one visible character.")
    return name


def name_key(name: str) -> str:
    """Returns one key for names that differ only in letter case, spacing and invisible marks."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return " ".join("".join(c for c in folded if unicodedata.category(c) != "Cf").split())


def search_key(text: str) -> str:
    """Returns `name_key` without accents, so that "lukasz" finds "Łukasz"."""
    letters = unicodedata.normalize("NFD", name_key(text)).replace("ł", "l")
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _is_visible(character: str) -> bool:
    category = unicodedata.category(character)
    return category not in ("Cf", "Zs", "Mn", "Me") and character not in _BLANKS
