"""One backup covers Redis and the database."""

import json
import time

import pytest

from mookao.clock import now_ms
from mookao.history import backup
from mookao.history import backup as history_backup
from mookao.history.games import GameRows
from mookao.history.questions import Search
from mookao.lab.verify import verify
from mookao.service.history.moving import move_ended_games
from mookao.store.errors import HistoryUnavailable, WrongDatabase
from tests.support.backups import Store
from tests.support.clubs import Club
from tests.support.history import (
    DAY,
    ended_game,
    exported,
    history_ids,
    into_history,
    leave_redis,
    recounted,
    stats_of,
)
from tests.support.ladders import Ladder, hand_in, playing
from tests.support.long_games import long_game, store
from tests.support.processes import eventually
from tests.support.server import Caller, Server

pytestmark = pytest.mark.second_stage


@pytest.fixture
def source(redis_server, new_database):
    """Never started: a test works on its stores directly."""
    server = Server(redis_server.url, database=new_database())
    server.nobody = Caller(server.url, player_id="u_" + "a" * 20)
    server.backend.history.database.check()
    return server


@pytest.fixture
def saved(source, tmp_path):
    into_history(source, ended_game(source, [source.nobody] * 2))
    Store.of(source).succeeds("backup", tmp_path / "saved")
    return tmp_path / "saved"


@pytest.mark.parametrize("towards", ["postgres", "sqlite"])
def test_games_that_leave_redis_meanwhile_are_neither_missed_nor_doubled(
    redis_server, postgres, tmp_path, monkeypatch, towards
):
    databases = [f"sqlite:///{tmp_path}/history", postgres.new_database()][
        :: 1 if towards == "postgres" else -1
    ]
    with Server(redis_server.url, role="web", database=databases[0]) as site:
        ala, olek = site.register("Ala"), site.register("Olek")
        left = into_history(site, *(ended_game(site, [ala, olek]) for _ in range(7)))
        left += leave_redis(site, *store(site, long_game(site, [ala.id, olek.id], 600)))
        leaving, live = ended_game(site, [olek, ala], now_ms() - DAY), ala.create(seats=["me", "me"])
        site.backend.games.add([leaving])
        all_games = backup.all_games
        monkeypatch.setattr(backup, "_AT_ONCE", 3)

        def after_redis_was_read(*args):
            ala.post(f"/v1/games/{live}/moves", {"move": {"type": "resign"}, "seat": 0})
            leave_redis(site, leaving.game.id, live)
            into_history(site, ended_game(site, [ala, olek]))
            yield from all_games(*args)

        monkeypatch.setattr(backup, "all_games", after_redis_was_read)
        Store.of(site).succeeds("backup", tmp_path / "saved")
        published = {one: ala.game(one)["digest"] for one in (*left, leaving.game.id)}

    target = Store(redis_server.url, database=databases[1])
    target.succeeds("restore", tmp_path / "saved")
    with Server(role="web", **target.settings) as restored:
        ala = ala.at(restored.url)
        move_ended_games(restored.backend)
        records = exported(ala)
        digests = [(one["game_id"], verify(json.dumps(one).encode()).digest) for one in records]
        assert sorted(digests) == sorted(published.items())
        assert stats_of(ala) == recounted(records, ala.id)
        ala.move(ala.hand(live))
    mixed_up = Server(**target.settings | {"MOOKAO_DATABASE_URL": databases[0]})
    with pytest.raises(WrongDatabase, match="another one"):
        mixed_up.backend.history.database.check()


def test_half_of_it_is_neither_saved_nor_restored(source, saved, redis_server):
    assert "none is named" in Store(redis_server.url, source.prefix).refuses("backup", "-")
    assert "needs a database" in Store(redis_server.url).refuses("restore", saved)
    in_use = Store(redis_server.url, database=source.config.database_url)
    assert "Restore into an empty database" in in_use.refuses("restore", saved)


def test_a_restore_that_loses_its_database_can_be_run_again(saved, redis_server, new_database, monkeypatch):
    target, add = Store(redis_server.url, database=new_database()), GameRows.add

    def add_and_fail(*args):
        add(*args)
        raise HistoryUnavailable("It has gone.")

    with monkeypatch.context() as patched:
        patched.setattr(GameRows, "add", add_and_fail)
        assert "It has gone" in target.refuses("restore", saved)
    target.succeeds("restore", saved)
    [stats] = Server(**target.settings).backend.history.stats_of(Search("u_" + "a" * 20))
    assert stats.games == 1


def test_what_is_deleted_during_a_backup_is_restored_whole(redis_server, tmp_path, monkeypatch):
    with Server(redis_server.url, database=f"sqlite:///{tmp_path}/first") as server:
        ladder, other_club = Ladder(server, games_per_version=2), Club(server)
        club, ala = ladder.club, ladder.add("Ala")
        with playing(ala):
            ladder.wait_for_ranks("Ala")
        games = [record["game_id"] for record in ladder.settled_records()]
        authors = [(club, club.add("Olek")), (club, club.add("Ewa")), (other_club, other_club.admin)]
        paths = [f"{its.path}/submissions/{hand_in(its, one, one.id)['id']}" for its, one in authors]
        all_games = history_backup.all_games

        def after_deleting(*args):
            """Redis has been copied by now, and the database not yet."""
            for admin, path in (
                (club.admin, paths[0]),
                (club.admin, ladder.path),
                (other_club.admin, other_club.path),
            ):
                admin.delete(path)
            authors[1][1].delete("/v1/players/me")
            time.sleep(3)  # in which the worker would delete it all
            yield from all_games(*args)

        monkeypatch.setattr(history_backup, "all_games", after_deleting)
        Store.of(server).succeeds("backup", tmp_path / "file")
        names = [path.rpartition("/")[2] for path in paths]
        eventually(lambda: not server.backend.history.files.read("submission", names), "the files to go")
        eventually(lambda: not history_ids(server.operator), "the games to go")
    target = Store(redis_server.url, database=f"sqlite:///{tmp_path}/second")
    target.succeeds("restore", tmp_path / "file")
    with Server(role="web", **target.settings) as restored:
        for path, (_, author) in zip(paths, authors, strict=True):
            assert restored.operator.request("GET", f"{path}/file", expect=200).text == author.id
        assert sorted(history_ids(restored.operator, ladder_id=ladder.id)) == sorted(games)
