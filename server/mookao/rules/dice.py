"""All of a game's luck, derived from its seed. docs/records.md specifies it for other languages."""

import hashlib
import hmac
import struct
from collections.abc import Iterator, Sequence
from itertools import count
from typing import TypeVar

T = TypeVar("T")
_WORD = 1 << 32
_unpack_words = struct.Struct(">8I").unpack


def commitment(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def derive(seed: str, label: str) -> bytes:
    return hmac.digest(seed.encode(), label.encode(), "sha256")


class Dice:
    """The random numbers of one seed under one label."""

    def __init__(self, seed: str, label: str) -> None:
        self._words: Iterator[int] = (
            word for block in count() for word in _unpack_words(derive(seed, f"{label}:{block}"))
        )

    def below(self, bound: int) -> int:
        # Words past the last whole multiple of the bound would favour small numbers.
        limit = _WORD - _WORD % bound
        word = next(self._words)
        while word >= limit:
            word = next(self._words)
        return word % bound

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, cards: bytes) -> bytes:
        deck = bytearray(cards)
        for i in range(len(deck) - 1, 0, -1):
            j = self.below(i + 1)
            deck[i], deck[j] = deck[j], deck[i]
        return bytes(deck)
