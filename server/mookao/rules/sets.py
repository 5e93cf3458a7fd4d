"""Which sets of a group of cards are listed as plays: few enough for any hand."""

from collections.abc import Iterator
from itertools import combinations

ALL_SUBSETS_UP_TO = 4


def listed_orders(group: bytes, leads: bytes) -> Iterator[bytes]:
    """Each listed set once for each card that can end on top, with one of `leads` at the bottom."""
    sizes = range(1, len(group) + 1) if len(group) <= ALL_SUBSETS_UP_TO else (1, len(group))
    for size in sizes:
        for subset in dict.fromkeys(combinations(sorted(group), size)):
            for top in dict.fromkeys(subset):
                under = list(subset)
                under.remove(top)
                under.sort(key=lambda card: card not in leads)
                order = bytes((*under, top))
                if order[0] in leads:
                    yield order
