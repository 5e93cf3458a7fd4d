"""Games go on without the database, and history catches up when it is back."""

import signal

import pytest

from mookao_sdk import Client, Unreachable
from tests.support.history import ended_game, exported, history_ids, into_history, recounted, stats_of
from tests.support.postgres import Postgres
from tests.support.processes import eventually
from tests.support.server import Server
from tests.support.tournaments import Event


@pytest.fixture(scope="module")
def own_postgres():
    with Postgres() as running:
        yield running


def history_is(server, state):
    eventually(lambda: server.anybody.get("/readyz")["history"] == state, f"history to be {state}")


def test_games_go_on_while_it_is_dead_or_frozen(redis_server, own_postgres):
    troubles = [
        (own_postgres.kill, own_postgres.start),
        (lambda: own_postgres.signal_all(signal.SIGSTOP), lambda: own_postgres.signal_all(signal.SIGCONT)),
    ]
    with Server(redis_server.url, database=own_postgres.new_database()) as server:
        ala = server.register("Ala")
        ended = into_history(server, ended_game(server, [ala, ala]))
        for strike, mend in troubles:
            strike()
            history_is(server, "away")
            for path in (
                "/v1/history",
                "/v1/history/export",
                "/v1/players/me/stats",
                f"/v1/games/{ended[0]}",
            ):
                refusal = ala.request("GET", path, expect=503)
                assert (refusal.json()["code"], "Retry-After" in refusal.headers) == ("unavailable", True)
            assert server.metric("mookao_database_up") == 0
            ala.get(f"/v1/games/{ended[0][:-4]}aaaa", 404)
            cursor = ala.turns(finished_after="now")["finished_cursor"]
            ended.append(ala.create(rules={"max_moves": 6}))
            ala.play_out(ended[-1])
            assert [hand["game_id"] for hand in ala.turns(finished_after=cursor)["finished"]] == ended[-1:]
            ala.get(f"/v1/games/{ended[-1]}/record")
            event = Event(server, bots=2, rounds=2)
            event.run()
            mend()
            history_is(server, "ok")
            eventually(lambda: history_ids(ala) == ended[::-1], "history to catch up")
            event.check()
        assert stats_of(ala) == recounted(exported(ala), ala.id)
        assert server.logged("The database is away")
        assert server.logged("The database is back")
        assert server.faults() == []


def test_a_server_starts_without_it_and_an_export_that_it_cuts_never_looks_whole(redis_server, own_postgres):
    url = own_postgres.new_database()
    own_postgres.kill()
    with Server(redis_server.url, role="web", database=url) as server:
        ala = server.register("Ala")
        ala.get("/v1/history", 503)
        own_postgres.start()
        history_is(server, "ok")
        ids = into_history(server, *(ended_game(server, [ala, ala]) for _ in range(200)))
        # The last game's row can be listed, but reading it fails.
        own_postgres.run(
            "ALTER TABLE mookao_games RENAME TO kept; CREATE VIEW mookao_games AS SELECT number, id, "
            "revision / (200 - number) AS revision, tournament_id, ended_at, expires_at, document, "
            "ladder_result FROM kept",
            url.rpartition("/")[2],
        )
        received = []
        with pytest.raises(Unreachable):
            received.extend(Client(server.url, ala.token, retry_seconds=0).export_history())
        assert 0 < len(received) < len(ids)
