"""Submissions whose encodings an earlier release guessed go on playing. The files here are never edited."""

import hashlib
import json
from contextlib import contextmanager
from pathlib import Path

import pytest
import sqlalchemy

from mookao.api.app import create_app
from mookao.history import schema
from mookao.history.engines import make_engine
from tests.formats.test_released import as_then
from tests.support.backups import Store
from tests.support.clubs import Club
from tests.support.ladders import Host, Ladder, host_process
from tests.support.processes import eventually
from tests.support.server import Caller, Server

HERE = Path(__file__).parent
SAVED = json.loads((HERE / "backup-3-encodings.json").read_bytes())
NEED_A_COPY = {"Windows-1250", "UTF-16", "a zip from Windows", "a script above its folder"}


@contextmanager
def club_in(store):
    with Server(role="serve", **store.settings) as server:
        yield Club.existing(server, Caller(server.url, SAVED["token"]), SAVED["club_id"])
        assert server.faults() == []


def back_to_schema_3(url):
    """The two schemas differ only in these rows."""
    with make_engine(url).begin() as connection:
        connection.execute(sqlalchemy.delete(schema.files).where(schema.files.c.kind == "copy-to-run"))
        connection.exec_driver_sql(f"UPDATE {schema.VERSION_TABLE} SET version_num = '3'")


@pytest.mark.parametrize("source", ["backup-3-encodings.bin", "backup-4.bin", "the database"])
def test_the_host_gets_a_copy_and_everybody_else_the_original(redis_server, new_database, source):
    store = Store(redis_server.url, database=(database := new_database()))
    store.succeeds("restore", HERE / (source if source.endswith(".bin") else "backup-4.bin"))
    if source == "the database":
        back_to_schema_3(database)
    with club_in(store) as club:
        host, web = Host(club), create_app(club.server.backend).test_client()
        for name, then in SAVED["submissions"].items():
            path = f"{club.path}/submissions/{then['id']}"
            # Both downloads are under way before either is read.
            downloads = [
                web.get(f"{path}/file", headers=dict(one.session.headers)) for one in (club.admin, host)
            ]
            original, to_run = (answer.data for answer in downloads)
            assert as_then(club.admin.get(path), then) == then
            assert hashlib.sha256(original).hexdigest().startswith(then["version"])
            assert (to_run != original) == (name in NEED_A_COPY)


def test_they_all_play_on_under_their_versions_with_no_fault(redis_server, tmp_path):
    store = Store(redis_server.url, database=f"sqlite:///{tmp_path}/history")
    store.succeeds("restore", HERE / "backup-3-encodings.bin")
    with club_in(store) as club, host_process(club):
        ladder = Ladder.existing(club, SAVED["ladder_id"])
        ladder.set(games_per_version=max(SAVED["games"].values()) + 2)

        def have_played():
            rows = ladder.standings()
            return (
                all(rows[name]["games"] > SAVED["games"][name] + 1 for name in SAVED["submissions"]) and rows
            )

        rows = eventually(have_played, "more games")
        for name, then in SAVED["submissions"].items():
            assert (rows[name]["version"], rows[name]["faults"]) == (then["version"], 0)
