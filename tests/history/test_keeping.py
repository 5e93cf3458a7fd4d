"""How long games are kept, and what becomes of those that ended before there was a database."""

from dataclasses import replace

import pytest
from sqlalchemy import func, select, update

from mookao.clock import now_ms
from mookao.history import schema
from mookao.rules.times import write_time
from mookao.service.backend import Backend
from mookao.service.history.upkeep import Upkeep
from tests.support.history import DAY, ended_game, exported, history_ids, into_history, recounted, stats_of
from tests.support.processes import RedisServer, eventually
from tests.support.server import Caller, Server
from tests.support.tournaments import Event

pytestmark = pytest.mark.second_stage


@pytest.fixture
def own_site(redis_server, new_database):
    with Server(redis_server.url, role="web", database=new_database()) as running:
        yield running


def upkeep_with(site, keep_days):
    """What a worker does that starts with this setting."""
    Upkeep().run(Backend(replace(site.config, keep_days=keep_days)))


def count_rows(site):
    tables = (schema.games, schema.logs, schema.lists, schema.stats)
    return site.backend.history.database.read(
        lambda connection: [connection.scalar(select(func.count()).select_from(table)) for table in tables]
    )


def test_keep_days_can_only_put_an_expiry_off_and_then_all_of_a_game_goes(own_site):
    site, at = own_site, now_ms() - 100 * DAY
    ala, olek = site.register("Ala"), site.register("Olek")
    old, new = into_history(site, ended_game(site, [ala, olek], at), ended_game(site, [olek, ala]))
    for keep_days, kept_for in ((1, 365), (500, 500), (400, 500)):
        upkeep_with(site, keep_days)
        assert ala.game(old)["expires_at"] == write_time(at + kept_for * DAY)
    assert site.backend.history.delete_expired(at + 500 * DAY) == [old]
    ala.get(f"/v1/games/{old}", 404)
    assert history_ids(ala) == [new]
    assert stats_of(ala) == recounted(exported(ala), ala.id)

    site.backend.history.database.write(lambda c: c.execute(update(schema.games).values(expires_at=now_ms())))
    ala.get(f"/v1/games/{new}", 404)
    upkeep_with(site, 400)
    assert (count_rows(site), site.backend.games.in_history([new])) == ([0, 0, 0, 0], [])


def test_a_damaged_row_spoils_only_its_own_game(own_site):
    site, ala = own_site, own_site.register("Ala")
    bad, good = into_history(site, ended_game(site, [ala, ala]), ended_game(site, [ala, ala]))
    spoil = update(schema.games).where(schema.games.c.id == bad).values(document=b"junk")
    site.backend.history.database.write(lambda connection: connection.execute(spoil))
    assert ala.get(f"/v1/games/{bad}", 409)["code"] == "game_damaged"
    assert history_ids(ala) == [record["game_id"] for record in exported(ala)] == [good]
    site.operator.delete(f"/v1/games/{bad}")
    ala.get(f"/v1/games/{bad}", 404)
    assert stats_of(ala)["makao"]["games"] == 1


def test_with_no_database_games_stay_in_redis_until_one_is_added(redis_server, new_database):
    with Server(redis_server.url, role="serve") as before:
        ala, event = before.register("Ala"), Event(before, bots=2)
        draft = ended_game(before, [ala, ala])
        before.backend.games.add([draft])
        game, tournament = ala.game(draft.game.id), event.run()
        assert game["expires_at"] == write_time(draft.now + 30 * DAY)
        for path in ("/v1/history", "/v1/history/export", "/v1/players/me/stats"):
            assert ala.get(path, 501)["code"] == "needs_database"
        assert ala.get("/readyz")["history"] == "off"
        before.wait_until(lambda: "set MOOKAO_DATABASE_URL" in before.output, "the start-up line")
        archive = event.archive()
    with Server(**before.settings | {"MOOKAO_DATABASE_URL": new_database()}) as after:
        ala, event.server = ala.at(after.url), after
        after.wait_for_history(game["id"], *event.game_ids())
        assert ala.get("/v1/history")["items"] == [game | {"expires_at": write_time(draft.now + 365 * DAY)}]
        expires_at = eventually(lambda: (at := event.now()["expires_at"]) > tournament["expires_at"] and at)
        assert {ala.game(one)["expires_at"] for one in event.game_ids()} == {expires_at}
        assert event.check()["games"] == archive["games"]
        assert after.faults() == []


def test_a_redis_that_is_full_of_ended_games_is_emptied_by_a_database(tmp_path):
    with RedisServer(tmp_path / "redis", appendonly="no") as redis:
        before = Server(redis.url)
        player = Caller(before.url, player_id="u_" + "a" * 20)
        drafts = [ended_game(before, [player, player]) for _ in range(50)]
        before.backend.games.add(drafts)
        redis.client.config_set("maxmemory", 1)
        with Server(**before.settings | {"MOOKAO_DATABASE_URL": f"sqlite:///{tmp_path}/history"}) as after:
            after.wait_for_history(*(draft.game.id for draft in drafts))
