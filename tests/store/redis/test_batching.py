"""Threads that share a round trip to Redis each get their own answer."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from mookao.store.errors import StoreFaulty
from mookao.store.redis.batcher import Batcher, PatientBatcher
from tests.support.processes import TIMEOUT, eventually


@pytest.mark.parametrize("fails", [False, True])
def test_those_who_come_during_a_batch_share_the_next_or_fail_with_it(fails):
    batches, gate = [], threading.Event()

    def run_batch(items):
        batches.append(sorted(items))
        assert gate.wait(TIMEOUT)
        if fails and items == [0]:
            raise OSError
        return [item * 10 for item in items]

    batcher = Batcher(run_batch)
    with ThreadPoolExecutor(4) as pool:
        calls = [pool.submit(batcher.submit, 0)]
        eventually(lambda: batches)
        calls += [pool.submit(batcher.submit, item) for item in (1, 2, 3)]
        eventually(lambda: len(batcher._waiting) == 3)
        gate.set()
    if fails:
        assert ([type(submit.exception()) for submit in calls], batches) == ([OSError] * 4, [[0]])
    else:
        assert ([submit.result() for submit in calls], batches) == ([0, 10, 20, 30], [[0], [1, 2, 3]])
    assert batcher.submit(4) == 40


def test_each_thread_gets_its_own_replies_and_its_own_errors(db):
    def work(number):
        key = db.keys.tagged(str(number), "counter")
        for count in range(1, 100):
            assert db.calls([("INCRBY", key, number), ("GET", key)]) == [
                count * number,
                b"%d" % (count * number),
            ]
            with pytest.raises(StoreFaulty, match="WRONGTYPE"):
                db.call("LLEN", key)
        return int(db.call("GET", key))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(1, 9))) == [99 * number for number in range(1, 9)]


def test_the_shared_connection_answers_as_redis_py_does(db):
    def commands(tag):
        text, table, scores, stream = (db.keys.tagged(tag, name) for name in ("t", "h", "z", "s"))
        return [
            *[("SET", text, "żółw\r\n"), ("GET", text), ("MGET", text, table), ("EXISTS", text)],
            *[("HSET", table, "a", 1, "b", 0.1 + 0.2), ("HGETALL", table), ("HMGET", table, "a", "c")],
            *[("ZADD", scores, 1_800_000_000_001, "a"), ("ZRANGE", scores, 0, -1, "WITHSCORES")],
            *[("XADD", stream, "1-1", "game", b"\0\xff"), ("XRANGE", stream, "-", "+")],
        ]

    assert db.calls(commands("ours")) == [db.client().execute_command(*words) for words in commands("theirs")]


def test_a_patient_batch_waits_for_as_many_as_have_lately_come_together_and_no_more():
    batches, gate = [], threading.Event()

    def run_batch(items):
        batches.append(sorted(items))
        assert gate.wait(TIMEOUT)
        return items

    batcher = PatientBatcher(run_batch, 10 * TIMEOUT)
    with ThreadPoolExecutor(2) as pool:
        calls = [pool.submit(batcher.submit, 1)]
        eventually(lambda: batches)  # alone, it didn't wait
        calls.append(pool.submit(batcher.submit, 2))
        eventually(lambda: batcher._waiting)
        gate.set()
        assert calls[0].result(TIMEOUT) == 1
        assert (batcher.submit(3), calls[1].result(TIMEOUT)) == (3, 2)
        batcher._seconds = 0.001
        assert batcher.submit(4) == 4  # nobody came
    assert batches == [[1], [2, 3], [4]]
