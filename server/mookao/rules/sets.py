"""Which sets of a group of cards are listed as plays: few enough for any hand."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations

ALL_SUBSETS_UP_TO = 4
_GAP = b"\xff"  # which is no card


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


def listed_sets(group: bytes) -> list[bytes]:
    """`listed_orders` without the single cards, for two or more cards that all differ and may all lead."""
    return _sets_of_places(len(group)).translate(bytes(sorted(group)).ljust(256, _GAP)).split(_GAP)


@cache
def _sets_of_places(size: int) -> bytes:
    """All such groups of one size have the same sets, by each card's place in the sorted group."""
    places = bytes(range(size))
    return _GAP.join(order for order in listed_orders(places, places) if len(order) > 1)
