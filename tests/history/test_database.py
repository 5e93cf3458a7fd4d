"""Which database a Redis belongs with, and its tables."""

import secrets
import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config as AlembicConfig
from alembic.migration import MigrationContext
from msgspec import msgpack
from sqlalchemy import event, insert, select, text, update

from mookao.history import schema, upgrade
from mookao.history.database import Database
from mookao.history.engines import make_engine
from mookao.store import history_id
from mookao.store.errors import MissingDatabase, WrongDatabase
from mookao.store.redis.db import Db
from tests.support.history import ended_game, history_ids, into_history
from tests.support.processes import mookao
from tests.support.sdk import run_to_end
from tests.support.server import Server


@pytest.fixture
def prefix():
    return f"test{secrets.token_hex(4)}"


@pytest.fixture
def opened(redis_server, prefix):
    """Opens a database as a process that starts does."""

    def open_it(url, prefix=prefix, lost_id=""):
        with closing(Database(url, Db(redis_server.url, prefix), lost_id)) as database:
            database.check()
            return database

    return open_it


def test_the_migrations_make_the_tables_that_the_code_expects(opened, new_database):
    with opened(new_database()).engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": schema.VERSION_TABLE})
        assert compare_metadata(context, schema.metadata) == []
        assert upgrade.read_version(connection) == schema.VERSION


def test_processes_that_start_together_agree_on_one_database(opened, new_database):
    url = new_database()
    with ThreadPoolExecutor(4) as pool:
        assert len({database.id for database in pool.map(opened, [url] * 4)}) == 1


def test_a_process_waits_for_another_that_is_setting_up_a_new_sqlite_file(opened, tmp_path):
    path = tmp_path / "history.sqlite3"
    with closing(sqlite3.connect(path)) as other, ThreadPoolExecutor() as pool:
        other.execute("BEGIN IMMEDIATE")
        opening = pool.submit(opened, f"sqlite:///{path}")
        assert not wait([opening], timeout=0.3).done
        other.rollback()
        assert opening.result().id


def test_a_process_that_is_overtaken_while_it_looks_takes_what_the_other_made(
    opened, new_database, monkeypatch
):
    url, peek_id, others = new_database(), Database.peek_id, []

    def peek_and_be_overtaken(database):
        found = peek_id(database)
        monkeypatch.undo()
        others.append(opened(url).id)
        return found

    monkeypatch.setattr(Database, "peek_id", peek_and_be_overtaken)
    assert [opened(url).id] == others


def test_a_crash_before_redis_has_confirmed_the_database_is_mended(opened, new_database, monkeypatch):
    url = new_database()
    with monkeypatch.context() as patched:
        patched.setattr(history_id, "confirm", lambda *_: None)
        first = opened(url).id
    assert opened(url).id == first
    with pytest.raises(WrongDatabase, match="empty or missing"):
        opened(new_database())


def test_only_its_own_database_is_taken(opened, new_database, redis_server, prefix):
    ours, theirs, empty = new_database(), new_database(), new_database()
    first = opened(ours).id
    opened(theirs, f"{prefix}-neighbour")
    with pytest.raises(MissingDatabase, match="none is named"):
        Db(redis_server.url, prefix, lacks_database=True).client()
    with pytest.raises(WrongDatabase, match=f"empty or missing.*MOOKAO_LOST_HISTORY={first}"):
        opened(empty)
    with pytest.raises(WrongDatabase, match="another one"):
        opened(theirs, lost_id=first)
    with pytest.raises(WrongDatabase, match="belongs with other data"):
        opened(ours, f"{prefix}-flushed")
    assert opened(ours).id == first
    assert opened(empty, f"{prefix}-new").id  # the refusal left it empty


def test_a_database_of_schema_1_keeps_its_games(new_database):
    engine, config = make_engine(new_database()), AlembicConfig()
    config.set_main_option("script_location", str(Path(schema.__file__).with_name("migrations")))
    with engine.connect() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "1")
        connection.execute(insert(schema.games).values(id="g", revision=1, ended_at=5, document=b"moo"))
        connection.commit()
        upgrade.upgrade(connection, "id")
        assert upgrade.read_version(connection) == schema.VERSION
        assert connection.execute(select(schema.games)).all() == [(1, "g", 1, None, 5, None, b"moo", None)]
    engine.dispose()


def test_a_newer_schema_is_refused(opened, new_database):
    url = new_database()
    with opened(url).engine.begin() as connection:
        connection.exec_driver_sql(f"UPDATE {schema.VERSION_TABLE} SET version_num = '{schema.VERSION + 1}'")
    with pytest.raises(WrongDatabase, match="Upgrade mookao"):
        opened(url)


def test_a_wrong_password_or_file_is_named_and_no_password_is_shown(opened, postgres, tmp_path):
    (tmp_path / "notes").write_text("somebody's notes " * 100)
    for url, cause in [
        (postgres.url("postgres").replace("word", "secret"), "password authentication failed"),
        (postgres.url("nowhere"), "does not exist"),
        ("postgresql://ala:secret@127.0.0.1:port/x", "can't be read"),
        (f"sqlite:///{tmp_path}/notes", "not a database"),
        (f"sqlite:///{tmp_path}/missing/history", "No such file"),
    ]:
        with pytest.raises(WrongDatabase, match=cause) as refusal:
            opened(url)
        assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("role", ["serve", "web", "worker"])
@pytest.mark.parametrize(("is_named", "cause"), [(False, "none is named"), (True, "empty or missing")])
def test_no_process_starts_with_half_the_past(sqlite_site, tmp_path, role, is_named, cause):
    settings = sqlite_site.settings | {"MOOKAO_DATABASE_URL": f"sqlite:///{tmp_path}/new" * is_named}
    status, output = run_to_end(mookao(role, PORT="0", **settings))
    assert status != 0
    assert list(tmp_path.iterdir()) == []
    assert cause in output
    assert "Traceback" not in output


def test_an_operator_can_go_on_after_losing_the_database(redis_server, tmp_path):
    with Server(redis_server.url, role="web", database=f"sqlite:///{tmp_path}/lost") as before:
        ala = before.register("Ala")
        [lost] = into_history(before, ended_game(before, [ala, ala]))
        live = ala.create(seats=["me", "me"])
    assert Path(tmp_path, "lost").stat().st_mode & 0o777 == 0o600
    given_up = {"MOOKAO_LOST_HISTORY": before.backend.history.database.id}
    settings = before.settings | given_up | {"MOOKAO_DATABASE_URL": f"sqlite:///{tmp_path}/new"}
    with Server(role="web", **settings) as after:
        ala = ala.at(after.url)
        ala.get(f"/v1/games/{lost}", 404)
        assert [game["id"] for game in ala.get("/v1/games", mine=True)["items"]] == [live]
        assert into_history(after, ended_game(after, [ala, ala])) == history_ids(ala)


def test_nothing_needs_a_later_sqlite_than_rhel_9_has_and_one_too_old_is_named(sqlite_site, monkeypatch):
    statements, engine = [], sqlite_site.backend.history.database.engine

    def note(connection, cursor, statement, *_):
        statements.append(statement)

    event.listen(engine, "before_cursor_execute", note)
    ala = sqlite_site.register("Ala")
    into_history(sqlite_site, ended_game(sqlite_site, [ala, ala]), ended_game(sqlite_site, [ala, ala]))
    event.remove(engine, "before_cursor_execute", note)
    assert any("INSERT INTO mookao_games" in one for one in statements)
    assert [one for one in statements if "RETURNING" in one] == []
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    with pytest.raises(WrongDatabase, match=r"needs 3\.24 or later"):
        make_engine("sqlite://")


def test_no_statement_is_prepared_since_a_pooler_would_lose_it(postgres):
    engine = make_engine(postgres.new_database())
    with engine.connect() as connection:
        counts = [connection.scalar(text("SELECT count(*) FROM pg_prepared_statements")) for _ in range(20)]
    engine.dispose()
    assert counts == [0] * 20


def test_schema_3_counts_the_resignations_that_are_there_and_takes_them_out_again(redis_server, new_database):
    with Server(redis_server.url, role="web", database=new_database()) as server:
        ala, history = server.register("Ala"), server.backend.history
        drafts = [ended_game(server, [ala, ala], ladder_id="l0_" + "a" * 20) for _ in range(2)]
        for draft in drafts:
            draft.game.seats[0].version, draft.game.seats[1].version = 1, 2
        ids = into_history(server, *drafts)
    with history.database.engine.begin() as connection:
        ladder_id, seats = msgpack.decode(connection.scalar(select(schema.games.c.ladder_result)))
        as_then = msgpack.encode([ladder_id, [seat[:5] for seat in seats]])
        connection.execute(update(schema.games).values(ladder_result=as_then))
        connection.execute(text("ALTER TABLE mookao_ladder_versions DROP COLUMN resignations"))
        connection.execute(text("UPDATE mookao_schema SET version_num = '2'"))
    history.database.claim(history.database.id)

    def resignations():
        return {n: sums.resignations for n, sums in history.ladder_sums(ladder_id, (), 2).versions.items()}

    assert resignations() == {1: 0, 2: 2}
    history.games.delete(ids[0])
    assert resignations() == {1: 0, 2: 1}
