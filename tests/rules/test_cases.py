import copy

import pytest

from mookao.rules.errors import IllegalMove
from tests.support.cases import check_step
from tests.support.games import CASES, hand, send, start


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_worked_case(case):
    seats = len(case["game"]["setup"]["hands"])
    referee = start(seats=seats, **case["game"])
    for step in case["steps"]:
        if step.get("refused"):
            before = copy.deepcopy(referee.game)
            with pytest.raises(IllegalMove) as refusal:
                send(referee, step["seat"], step["move"])
            assert referee.game == before
            assert refusal.value.reason == step.get("reason", refusal.value.reason)
        else:
            send(referee, step["seat"], step["move"])
        check_step(step, [hand(referee, seat) for seat in range(seats)])
