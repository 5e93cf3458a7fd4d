"""Submissions that an earlier release read in another way go on playing. The files here are never edited."""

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
from tests.support.lab import run, run_json
from tests.support.ladders import Host, Ladder, host_process
from tests.support.processes import eventually, in_first_stage
from tests.support.server import Caller, Server

pytestmark = pytest.mark.second_stage

HERE = Path(__file__).parent
NEED_A_COPY = {
    *("Windows-1250", "UTF-16", "a zip from Windows", "a script above its folder"),
    *("a stale run", "a run that bot.py calls"),
}


def saved_with(backup):
    return json.loads((HERE / f"{backup.replace('backup-4', 'backup-3-encodings')}.json").read_bytes())


@contextmanager
def club_in(store, saved):
    with Server(role="serve", **store.settings) as server:
        yield Club.existing(server, Caller(server.url, saved["token"]), saved["club_id"])
        assert server.faults() == []


def back_to_schema_3(url):
    """The two schemas differ only in these rows."""
    with make_engine(url).begin() as connection:
        connection.execute(sqlalchemy.delete(schema.files).where(schema.files.c.kind == "copy-to-run"))
        connection.exec_driver_sql(f"UPDATE {schema.VERSION_TABLE} SET version_num = '3'")


@pytest.mark.parametrize(
    ("backup", "is_migrated"),
    [
        *((backup, False) for backup in ("backup-3-encodings", "backup-4")),
        ("backup-4", True),
        pytest.param("backup-3-run", True, marks=pytest.mark.second_stage),
    ],
)
def test_the_host_gets_a_copy_and_everybody_else_the_original(
    redis_server, new_database, backup, is_migrated
):
    saved = saved_with(backup)
    store = Store(redis_server.url, database=(database := new_database()))
    store.succeeds("restore", HERE / f"{backup}.bin")
    if is_migrated:
        back_to_schema_3(database)
    with club_in(store, saved) as club:
        host, web = Host(club), create_app(club.server.backend).test_client()
        for name, then in saved["submissions"].items():
            path = f"{club.path}/submissions/{then['id']}"
            # Both downloads are under way before either is read.
            downloads = [
                web.get(f"{path}/file", headers=dict(one.session.headers)) for one in (club.admin, host)
            ]
            original, to_run = (answer.data for answer in downloads)
            assert as_then(club.admin.get(path), then) == then
            assert hashlib.sha256(original).hexdigest().startswith(then["version"])
            assert (to_run != original) == (name in NEED_A_COPY)


@pytest.mark.parametrize(
    "backup", in_first_stage("backup-3-encodings", of=["backup-3-encodings", "backup-3-run"])
)
def test_they_all_play_on_under_their_versions_with_no_fault(redis_server, tmp_path, backup):
    saved = saved_with(backup)
    store = Store(redis_server.url, database=f"sqlite:///{tmp_path}/history")
    store.succeeds("restore", HERE / f"{backup}.bin")
    with club_in(store, saved) as club, host_process(club):
        ladder = Ladder.existing(club, saved["ladder_id"])
        ladder.set(games_per_version=max(saved["games"].values()) + 2)

        def have_played():
            rows = ladder.standings()
            return (
                all(rows[name]["games"] > saved["games"][name] + 1 for name in saved["submissions"]) and rows
            )

        rows = eventually(have_played, "more games")
        for name, then in saved["submissions"].items():
            assert (rows[name]["version"], rows[name]["faults"]) == (then["version"], 0)


@pytest.mark.parametrize("backup", ["backup-3-encodings", "backup-3-run"])
def test_they_play_in_a_league_once_they_are_saved(redis_server, tmp_path, backup):
    saved, folder = saved_with(backup), tmp_path / "saved"
    store = Store(redis_server.url, database=f"sqlite:///{tmp_path}/history")
    store.succeeds("restore", HERE / f"{backup}.bin")
    with club_in(store, saved) as club:
        run(
            "club",
            "submissions",
            club.id,
            "--url",
            club.server.url,
            "--token",
            saved["token"],
            "--save",
            folder,
        )
    bots = run_json("league", folder, "--games", 2, "--no-sandbox")["bots"]
    assert {bot["name"]: (bot["games"], bot["faults"]) for bot in bots} == dict.fromkeys(
        saved["submissions"], (2, 0)
    )
    versions = {hashlib.sha256(path.read_bytes()).hexdigest()[:8] for path in folder.iterdir()}
    assert versions > {then["version"] for then in saved["submissions"].values()}
