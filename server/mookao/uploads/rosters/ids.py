"""The id that an organiser's own records give a person, such as a student number."""

import unicodedata

from mookao.names import trim

MAX_ID_LENGTH = 128


def clean_external_id(text: str) -> str:
    """Returns the id as it is stored. Raises ValueError."""
    cleaned = trim(text)
    if len(cleaned) <= 4 * MAX_ID_LENGTH:  # normalising a long run of accents takes quadratic time
        cleaned = unicodedata.normalize("NFC", cleaned)
    if not cleaned:
        raise ValueError("An id can't be empty.")
    if len(cleaned) > MAX_ID_LENGTH:
        raise ValueError(f"An id has at most {MAX_ID_LENGTH} characters, and this one has {len(cleaned):,}.")
    if any(unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") for character in cleaned):
        raise ValueError("An id can't contain a control character or a line break.")
    return cleaned
