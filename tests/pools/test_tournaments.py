"""A tournament that is rated in a pool."""

import pytest

from tests.support.pools import Pool
from tests.support.tournaments import SHORT, Event

pytestmark = pytest.mark.second_stage


def test_a_clubs_tournament_that_began_in_the_season_counts_whole(club, members):
    (ala, olek, _), pool = members, Pool.of(club, rules=SHORT)
    event = club.event(pool_id=pool.id, rounds=2)
    for player in (ala, olek):
        event.add(player_id=player.id)
    assert event.id in club.admin.delete(pool.path, 409)["detail"]
    assert pool.set(409, rules={})["code"] == "pool_in_use"
    event.do("start")
    waiting = pool.queue(members[2])["game_id"]
    pool.set(ends_at="now")
    ala.wait_for_end(waiting)
    assert not pool.now()["final"]
    event.play([ala, olek])
    pool.wait_until_final()
    assert ([row["games"] for row in pool.leaderboard()["items"]], club.leaders()) == ([4, 4], [])


def test_only_the_operator_has_a_tournament_rated_in_a_public_pool(server):
    pool, event = Pool(server.operator, rules=SHORT), Event(server, entry="open")
    event.organiser.patch(event.path, {"pool_id": pool.id}, 403)
    assert server.operator.patch(event.path, {"pool_id": "makao-popular"}, 422)["detail"].startswith("rules:")
    server.operator.patch(event.path, {"pool_id": pool.id})
    players = [server.register(), server.register()]
    for player in players:
        player.post(f"{event.path}/entrants", {})
    event.do("start")
    event.play(players)
    assert [row["games"] for row in pool.leaderboard()["items"]] == [2, 2]
    assert players[0].get("/v1/players/me")["ratings"] == {}
    server.operator.delete(pool.path)
