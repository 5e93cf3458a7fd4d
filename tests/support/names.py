"""Made-up names, as long as those on a real class list."""

from itertools import cycle, islice

_FIRST = "Aleksandra Ola Małgorzata Zuzanna Katarzyna Iga Wiktoria".split()  # noqa: SIM905
_LAST = "Wiśniewska-Kowalczyk Bąk Szczepańska Lewandowska Grzegorzewska Nowak".split()  # noqa: SIM905


def full_names(count):
    """Up to 42, all different."""
    return [f"{first} {last}" for first, last in islice(zip(cycle(_FIRST), cycle(_LAST)), count)]
