import pytest

from mookao.service.games.fair_share import FairShare
from mookao.store.keys import Schedule
from tests.support.server import Server


@pytest.mark.parametrize(("bot", "schedule"), [("ismcts", Schedule.SLOW_BOTS), ("greedy", Schedule.GAMES)])
def test_a_worker_takes_each_owners_games_in_turn_however_many_one_has(any_redis_url, bot, schedule):
    with Server(any_redis_url, role="web") as web:
        heavy, light = web.register(), web.register()
        own = [heavy, heavy.manage("Kasia"), heavy.manage("Basia")]
        many = [own[number % 3].create(seats=[f"bot:{bot}"] * 2) for number in range(30)]
        few = [light.create(seats=[f"bot:{bot}"] * 2) for _ in range(3)]
        share = FairShare(schedule, 1, 600_000)
        order = [game_id for _ in range(33) for game_id in share.claim(web.backend)]
        assert sorted(order) == sorted(many + few)
        assert [len({*order[at : at + 2]} & {*few}) for at in (0, 2, 4)] == [1, 1, 1]
        assert share.claim(web.backend) == []
