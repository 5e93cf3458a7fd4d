"""Faults that no request reports by itself: a clock that is put back, a Redis that evicts, damaged data."""

from pathlib import Path

import pytest

from tests.support.clubs import Club
from tests.support.ladders import Ladder, playing
from tests.support.processes import TIMEOUT, RedisServer, eventually, free_port, mookao
from tests.support.server import Server


@pytest.mark.second_stage
def test_nothing_waits_for_a_clock_that_was_put_back(redis_server, tmp_path):
    (ahead := tmp_path / "ahead").touch()
    shifted = {"PYTHONPATH": str(Path(__file__).parent / "shifted_clock"), "CLOCK_AHEAD_WHILE": str(ahead)}
    with Server(redis_server.url, database=f"sqlite:///{tmp_path}/db", **shifted) as server:
        ladder, olek = Ladder(server, games_per_version=100_000), server.register("Olek")
        with playing(ladder.add("Ala")):
            eventually(lambda: ladder.standings()["Ala"]["games"])
            unplayed = olek.create(seats=["me", "me"], turn_seconds=3, max_timeouts=1)
            ahead.unlink()
            played = ladder.get()["games_finished"]
            eventually(lambda: ladder.standings()["Ala"]["games"] > played + 2, "the standings to move")
            ladder.finish()
        assert ladder.standings()["Ala"]["games"] == ladder.get()["games_finished"]
        assert olek.wait_for_end(unplayed)["status"] == "finished"
        assert server.logged("The clock was put back")
        assert server.faults() == []


def test_a_redis_that_evicts_is_refused_at_the_start_and_noticed_later(tmp_path):
    with RedisServer(tmp_path, maxmemory="200mb") as redis, Server(redis.url, role="web") as server:
        assert (server.anybody.get("/readyz")["redis"], server.metric("mookao_redis_evicts")) == ("ok", 0)
        redis.client.config_set("maxmemory-policy", "volatile-lru")
        eventually(lambda: server.anybody.get("/readyz")["redis"] == "evicts")
        assert server.metric("mookao_redis_evicts") == 1
        assert "volatile-lru" in server.logged("Redis may lose data")[0]["cause"]
        for role in (["web", "--port", free_port()], ["worker"]):
            with mookao(*role, **server.settings) as process:
                assert process.popen.wait(TIMEOUT) != 0
                assert "Set that to noeviction." in process.output


@pytest.fixture(scope="module")
def damaged_site(redis_server, tmp_path_factory):
    with Server(
        redis_server.url, role="web", database=f"sqlite:///{tmp_path_factory.mktemp('db')}/db"
    ) as running:
        yield running
        assert [fault for fault in running.faults() if "Stored data is damaged" not in fault] == []


@pytest.mark.parametrize("garbage", [b"\xc1" * 40, b"x" * 32 + b"\x91\x01", b"short"])
def test_a_damaged_player_or_tournament_is_named_spoils_no_list_and_can_be_deleted(damaged_site, garbage):
    server, db = damaged_site, damaged_site.backend.db
    club = Club(server)
    ala, ladder, event, sound = club.add("Ala"), Ladder(server, club), club.event(), club.event()
    game_id = ala.create(seats=["me", "bot:greedy"])
    ala.delete(f"/v1/games/{game_id}")
    keys = [db.keys.player(ala.id), db.keys.tournament(event.id), db.keys.ladder(ladder.id)]
    db.calls([("SET", key, garbage) for key in keys])
    for caller, path in (
        (ala, "/v1/games"),
        *((club.admin, p) for p in (f"/v1/players/{ala.id}", event.path, ladder.path)),
    ):
        assert caller.get(path, 409)["code"] == "damaged"
    assert set(keys) <= {line["cause"] for line in server.logged("Stored data is damaged")}
    assert [one["id"] for one in club.admin.get("/v1/tournaments", club_id=club.id)["items"]] == [sound.id]
    assert (len(club.members()), club.admin.game(game_id)["seats"][0]["name"]) == (2, None)
    for path in (f"/v1/players/{ala.id}", event.path):
        club.admin.delete(path, 409)
        server.operator.delete(path)
        server.operator.get(path, 404)
    assert len(club.members()) == 1
