import pytest

from mookao.store.errors import NewerFormat
from mookao.store.redis import queues
from mookao.store.redis.commit import NEW, Commit, Reader
from mookao.store.redis.db import Db
from tests.support.processes import eventually

words = Reader(str)


def write(db, revision, word, name="word"):
    commit = Commit(db)
    commit.put(db.keys.tagged("t", name), revision, word)
    commit.write("RPUSH", db.keys.tagged("t", "log"), word)
    return commit


def log(db):
    return db.call("LRANGE", db.keys.tagged("t", "log"), 0, -1)


def test_a_commit_that_lost_its_race_writes_nothing_at_all(db):
    assert write(db, NEW, "first").send() == []
    late = write(db, NEW, "second")
    late.put(db.keys.tagged("t", "other"), NEW, "unrelated")
    assert late.send() == [db.keys.tagged("t", "word")]
    assert (log(db), words.get(db, db.keys.tagged("t", "other"))) == ([b"first"], None)


def test_a_resent_commit_finds_its_own_write_even_under_later_ones(db):
    first = write(db, NEW, "first")
    assert first.send() == first.send() == []
    assert write(db, words.get(db, db.keys.tagged("t", "word")).revision, "second").send() == []
    assert first.send() == []
    assert (words.get(db, db.keys.tagged("t", "word")).value, log(db)) == ("second", [b"first", b"second"])


def test_a_script_that_redis_has_forgotten_is_sent_again(db):
    write(db, NEW, "first").send()
    for node in db.nodes():
        node.script_flush()
    assert write(db, NEW, "second", "other").send() == []
    assert log(db) == [b"first", b"second"]


def test_a_conditional_write_follows_its_test(db):
    db.call("SADD", db.keys.tagged("t", "set"), "ala")
    commit = Commit(db)
    for names in (["olek"], ["olek", "ala"]):
        commit.write_if(
            ("SMISMEMBER", db.keys.tagged("t", "set"), *names),
            "RPUSH",
            db.keys.tagged("t", "log"),
            len(names),
        )
    commit.write("RPUSH", db.keys.tagged("t", "log"), "always")
    commit.send()
    assert log(db) == [b"2", b"always"]


def test_partitions_are_only_ever_raised(db, any_redis_url):
    usual = len(db.partitions)
    assert usual == (1 if len(db.nodes()) == 1 else 16)
    assert [len(Db(any_redis_url, db.keys.prefix, wanted).partitions) for wanted in (20, 2, 0)] == [
        20,
        20,
        20,
    ]


def test_data_of_a_newer_format_is_refused(db, any_redis_url):
    db.call("HSET", db.keys.meta, "format", 3)
    with pytest.raises(NewerFormat, match="format 3, and this release reads up to 2"):
        Db(any_redis_url, db.keys.prefix).client()


def test_an_item_that_a_dead_worker_took_goes_to_another(db, monkeypatch):
    db.call("XADD", db.keys.in_partition(0, "work"), "*", "item", "one")
    dead, alive = queues.Queue(db, "work"), queues.Queue(db, "work")
    assert ([item.content for item in dead.take(5)], alive.take(5)) == ([b"one"], [])
    monkeypatch.setattr(queues, "ABANDONED_AFTER_MS", 10)
    alive.finish(eventually(lambda: alive.take(5)))
    assert (alive.depth(), dead.take(5)) == (0, [])
