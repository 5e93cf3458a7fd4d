"""Each small shortcut gives what the plain way gives."""

import sys

import marshmallow as ma
import pytest
from flask import Flask
from webargs.flaskparser import FlaskParser

from mookao.api.games.events import EventsQuery
from mookao.api.games.moves import SentMoveSchema
from mookao.api.games.turns import BatchMove
from mookao.api.http import context
from mookao.api.http.body import Parser
from mookao.api.live.schemas import LiveMoves
from tests.support.processes import output_of


@pytest.mark.parametrize("query", ["", "?", "?after=3&wait=1.5"])
def test_a_query_is_read_as_webargs_reads_it(query):
    context.current_request.set(context.RequestState(backend=None))
    with Flask(__name__).test_request_context(f"/{query}"):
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


def outcome(load, schema, sent):
    try:
        return repr(sorted(load(schema, sent).items()))
    except ma.ValidationError as error:
        return error.messages


@pytest.mark.parametrize(
    "schema", [SentMoveSchema(), BatchMove(), LiveMoves()], ids=lambda one: type(one).__name__
)
def test_a_usual_move_is_read_as_marshmallow_reads_it(schema):
    move = {
        "game_id": "g0_x",
        "turn_token": "1.0.abc",
        "move": {"type": "play", "cards": ["5H"], "call": False},
    }
    every = move | {"type": "moves", "id": 1, "moves": [move]}
    usual = {name: value for name, value in every.items() if name in schema.fields}
    odd = [
        None,
        True,
        7,
        1.0,
        "",
        "żółw",
        "a\0",
        "a\n",
        "x" * 200,
        "x" * 201,
        [],
        [{}] * 257,
        {},
        {"type": "?"},
    ]
    changed = [usual | {name: value} for name in (*usual, "seat", "typo") if name != "type" for value in odd]
    lacking = [{key: value for key, value in usual.items() if key != name} | {"typo": 1} for name in usual]
    for sent in (usual, *changed, *lacking):
        assert outcome(type(schema).load, schema, sent) == outcome(ma.Schema.load, schema, sent), sent
