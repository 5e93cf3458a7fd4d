"""All of a game's luck, derived from its seed. docs/records.md specifies it for other languages."""

import hashlib
import hmac
import struct
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, count
from typing import TypeVar

T = TypeVar("T")
_WORD = 1 << 32
_unpack_words = struct.Struct(">8I").unpack


def commitment(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def derive(seed: str, label: str) -> bytes:
    # `hmac.digest` lets go of the GIL each time, which a league's threads then wait for.
    mac = _keyed(seed).copy()
    mac.update(label.encode())
    return mac.digest()


@lru_cache(maxsize=1024)
def _keyed(seed: str) -> hmac.HMAC:
    return hmac.new(seed.encode(), digestmod="sha256")


class Dice:
    """The random numbers of one seed under one label."""

    def __init__(self, seed: str, label: str) -> None:
        blocks = (_unpack_words(derive(seed, f"{label}:{block}")) for block in count())
        self._words: Iterator[int] = chain.from_iterable(blocks)

    def below(self, bound: int) -> int:
        return self._fair(next(self._words), bound) % bound

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, cards: bytes) -> bytes:
        deck, surely_fair = list(cards), _WORD - len(cards)
        for i, word in zip(range(len(deck) - 1, 0, -1), self._words, strict=False):
            j = (word if word < surely_fair else self._fair(word, i + 1)) % (i + 1)
            deck[i], deck[j] = deck[j], deck[i]
        return bytes(deck)

    def _fair(self, word: int, bound: int) -> int:
        """Words past the last whole multiple of the bound would favour small numbers."""
        while word >= _WORD - _WORD % bound:
            word = next(self._words)
        return word
