"""Games go on without the database, and history catches up when it is back."""

import signal
import sqlite3
from contextlib import closing

import pytest

from mookao_sdk import Client, Unreachable
from tests.support.clubs import Club
from tests.support.history import ended_game, exported, history_ids, into_history, recounted, stats_of
from tests.support.ladders import hand_in
from tests.support.postgres import Postgres
from tests.support.processes import TIMEOUT, eventually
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


def test_a_removal_an_erasure_and_a_deletion_are_whole_without_it(run, redis_server, own_postgres):
    with Server(redis_server.url, database=own_postgres.new_database()) as server:
        club = Club(server)
        ala, olek, ewa, jan = members = [club.add(name) for name in ("Ala", "Olek", "Ewa", "Jan")]
        sent = [hand_in(club, member, member.id)["id"] for member in members]
        own_postgres.kill()
        history_is(server, "away")
        remove = ("club", "remove", club.id, "Ala", "--url", server.url, "--token", club.admin.token)
        assert "Remove Ala" in run(*remove, expect=1)
        ala.get(club.path)
        run(*remove, "--yes")
        olek.delete("/v1/players/me")
        ewa.delete(f"{club.path}/submissions/{sent[2]}")
        assert [member["name"] for member in club.members()] == ["Prowadząca", "Ewa", "Jan"]
        own_postgres.start()
        history_is(server, "ok")
        assert [one["player_id"] for one in club.admin.get(f"{club.path}/submissions")["items"]] == [jan.id]
        eventually(lambda: server.backend.history.files.read("submission", sent).keys() == {sent[3]})
        assert server.faults() == []


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_one_that_takes_no_writes_is_not_ok_and_is_still_read(redis_server, postgres, tmp_path, kind):
    url = postgres.new_database() if kind == "postgres" else f"sqlite:///{tmp_path}/db"

    def set_read_only(is_on):
        if kind == "sqlite":
            with closing(sqlite3.connect(tmp_path / "db", TIMEOUT)) as connection:
                refuse = "BEFORE UPDATE ON mookao_installation BEGIN SELECT RAISE(FAIL, 'disk is full'); END"
                connection.execute(
                    f"CREATE TRIGGER full_disk {refuse}" if is_on else "DROP TRIGGER full_disk"
                )
        else:
            name = url.rpartition("/")[2]
            postgres.run(f"ALTER DATABASE {name} SET default_transaction_read_only = {is_on}")
            postgres.run(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'")

    with Server(redis_server.url, role="web", database=url) as server:
        ala = server.register("Ala")
        ended = into_history(server, ended_game(server, [ala, ala]))
        set_read_only(True)
        history_is(server, "read_only")
        assert (server.metric("mookao_database_up"), history_ids(ala)) == (0, ended)
        set_read_only(False)
        history_is(server, "ok")
        assert server.metric("mookao_database_up") == 1
