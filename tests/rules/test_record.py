import copy
import hashlib
import json
import re
from collections import Counter

import pytest

from mookao.rules.dice import Dice
from mookao.rules.record import digest_of, make_record
from mookao.rules.replay import BrokenRecord, check_record
from tests.support.games import hand, random_game, start
from tests.support.manual import blocks


@pytest.fixture(scope="module")
def record():
    *_, referee = random_game(2)
    return json.loads(json.dumps(make_record(referee.game, referee.moves, referee.events, {"p0": "Gosia"})))


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value


def changed(record, path, value):
    copied = node = copy.deepcopy(record)
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    return copied


def test_a_record_with_any_one_value_changed_is_refused(record):
    found = [(path, value) for path, value in leaves(record) if "name" not in path]
    assert len(found) > 200
    for path, value in found:
        other = value + 1 if type(value) in (int, float) else "red-0-star" if value != "red-0-star" else "x"
        for wrong in (other, [[]]):
            with pytest.raises(BrokenRecord):
                check_record(changed(record, path, wrong))


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        (("seed",), "another", "seed doesn't match the commitment"),
        (("result", "places", 0), 9, "result.places[0] is 9"),
        (("moves", 0, "seat"), 99, "Move 1 is refused"),
        (("format_version",), 4, "format version 4"),
        (("format_version",), 2, "format_version is 2, but should be 3"),
        (("rules", "stalemate"), False, "format_version is 3, but should be 1"),
    ],
)
def test_a_forged_digest_hides_nothing(record, path, value, said):
    forged = changed(record, path, value)
    with pytest.raises(BrokenRecord, match=re.escape(said)):
        check_record(forged | {"digest": digest_of(forged)})


def test_names_and_the_spelling_of_numbers_are_no_part_of_the_digest(record):
    saved = changed(record, ("seats", 0, "name"), None) | {"turn_seconds": 120}
    assert check_record(saved).is_over
    assert digest_of(saved) == record["digest"]


def test_the_manuals_code_redoes_the_deal_and_the_digest(record):
    manual = {}
    for heading in ("the-format", "the-shuffle"):
        exec(*blocks(f"docs/records.md#{heading}", "python"), manual)
    dealt = start("makao", 2, "żubr")
    deck = [rank + suit for rank in [*"23456789", "10", *"JQKA"] for suit in "HDCS"] + ["JOKER"] * 2
    shuffled = manual["shuffle"](deck, "żubr", "deal")
    shuffled.remove(hand(dealt)["table"]["top"])
    assert hand(dealt, 0)["cards"] + hand(dealt, 1)["cards"] == shuffled[:10]
    assert manual["digest"](record) == record["digest"]


def test_the_shuffle_never_changes():
    assert (
        hashlib.sha256(Dice("seed", "deal").shuffled(bytes(range(80)))).hexdigest()[:16] == "e87eaf056fa1b589"
    )


def test_every_order_is_as_likely_as_any_other():
    orders = Counter(Dice(str(seed), "deal").shuffled(b"abcd") for seed in range(12_000))
    chi_squared = sum((count - 500) ** 2 / 500 for count in orders.values())
    assert (len(orders), chi_squared < 49.7) == (24, True)  # the 0.1% point for 23 degrees of freedom
