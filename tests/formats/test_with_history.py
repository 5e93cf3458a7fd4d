"""Format 1's data folder gains a history, and format 2 opens. The files here are never edited."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.formats.test_released import as_then
from tests.support.backups import Store
from tests.support.history import exported, history_ids, recounted, stats_of
from tests.support.processes import TIMEOUT
from tests.support.server import Caller, Server

pytestmark = pytest.mark.second_stage

HERE = Path(__file__).parent


def check_answers(server, name):
    saved = json.loads((HERE / name).read_bytes())
    ala = Caller(server.url, saved["token"])
    server.wait_for_history(*saved["ended_games"])
    for path, answer in saved["answers"].items():
        assert as_then(ala.get(path), answer) == answer
    assert sorted(history_ids(server.operator)) == sorted(saved["ended_games"])
    assert stats_of(ala) == recounted(exported(ala), ala.get("/v1/players/me")["id"]) != {}
    assert len(history_ids(ala, managed=True)) == 1
    assert (
        ala.get(f"{saved['tournament']}/archive")["digest"] == saved["answers"][saved["tournament"]]["digest"]
    )
    assert server.faults() == []


def test_a_data_folder_of_format_1_opens_whole_and_its_ended_games_move(tmp_path):
    with Server(data_dir=shutil.copytree(HERE / "folder-1", tmp_path / "data")) as server:
        check_answers(server, "folder-1.json")
        server.popen.terminate()
        assert server.popen.wait(TIMEOUT) == 0
    # Once it has stopped, the main file is whole without SQLite's log.
    with closing(sqlite3.connect(shutil.copy(tmp_path / "data/history.sqlite3", tmp_path))) as copy:
        assert copy.execute("SELECT count(*) FROM mookao_games").fetchone() == (6,)


def test_a_backup_of_format_2_gives_the_same_answers(redis_server, new_database):
    target = Store(redis_server.url, database=new_database())
    target.succeeds("restore", HERE / "backup-2.bin")
    with Server(role="web", **target.settings) as server:
        check_answers(server, "backup-2.json")


def test_a_backup_of_format_1_restores_into_a_redis_with_a_database(redis_server, new_database):
    saved = json.loads((HERE / "backup-1.json").read_bytes())
    target = Store(redis_server.url, database=new_database())
    target.succeeds("restore", HERE / "backup-1.bin")
    with Server(**target.settings) as server:
        ala, path = Caller(server.url, saved["token"]), "/v1/games/g0_2rmqlxuhpjnd636bceo7"
        server.wait_for_history(path.rpartition("/")[2])
        assert as_then(ala.get(path), saved["answers"][path]) == saved["answers"][path]
