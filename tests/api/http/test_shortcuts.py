"""Each small shortcut gives what the plain way gives."""

import sys

import pytest
from flask import Flask
from webargs.flaskparser import FlaskParser

from mookao.api.games.events import EventsQuery
from mookao.api.http import context
from mookao.api.http.body import Parser
from tests.support.processes import output_of


@pytest.mark.parametrize("query", ["", "?", "?after=3&wait=1.5"])
def test_a_query_is_read_as_webargs_reads_it(query):
    state = {context.ENVIRON_KEY: context.RequestState(backend=None)}
    with Flask(__name__).test_request_context(f"/{query}", environ_overrides=state):
        ours, theirs = (parser.parse(EventsQuery(), location="query") for parser in (Parser(), FlaskParser()))
    assert (ours, ours["limit"]) == (theirs, 10_000)


def test_under_gevent_the_batcher_and_the_meter_lose_nothing():
    program = """
from gevent import monkey
monkey.patch_all()
import gevent
from mookao.service.meter import Meter
from mookao.store.redis.batcher import Batcher

meter, batcher = Meter(), Batcher(lambda items: gevent.sleep(0.001) or [2 * item for item in items])
work = [gevent.spawn(lambda n=n: (meter.count("n"), batcher.submit(n))[1]) for n in range(500)]
print([each.get() for each in work] == list(range(0, 1000, 2)), *meter._amounts.values())
"""
    assert output_of(sys.executable, "-c", program, timeout=60).split() == ["True", "500.0"]
