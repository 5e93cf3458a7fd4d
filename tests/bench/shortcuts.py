"""What each shortcut round a framework saves, beside the plain way. Their docstrings quote these figures."""

# ruff: noqa: E402
from gevent import monkey

monkey.patch_all()  # as in a web process

import socket
import tempfile
import threading
import time
from functools import partial

from flask import Request, Response
from webargs.flaskparser import FlaskParser
from werkzeug.test import create_environ

from mookao.api.games import examples
from mookao.api.games.moves import MoveQuery
from mookao.api.games.schemas import HandSchema
from mookao.api.games.turns import BatchMove, BatchMoves, read_usual_move
from mookao.api.http.body import Parser
from mookao.api.http.responses import JsonResponse
from mookao.engine import Game
from mookao.rules.views import show_hand
from mookao.runtime.client_socket import ClientSocket
from mookao.store.redis.db import Db
from mookao.store.redis.locks import native_lock
from tests.support.processes import RedisServer


def microseconds(work, times=2000):
    """Of this process's CPU, in the best of nine rounds."""

    def one_round():
        began = time.process_time()
        for _ in range(times):
            work()
        return (time.process_time() - began) / times * 1e6

    return min(one_round() for _ in range(9))


def compare(what, plain, shortcut):
    print(
        f"{what:<44}plain {microseconds(plain):6.1f} µs, with the shortcut {microseconds(shortcut):6.1f} µs"
    )


def locking(lock):
    def work():
        with lock:
            pass

    return work


def answering(wrap):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        reader = socket.create_connection(listener.getsockname())
        writer, _ = listener.accept()
    writer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # as gunicorn sets it

    def work():
        client = wrap(writer)
        client.sendall(bytes(300))
        client.sendall(bytes(900))
        reader.recv(1200)

    return work


def holding_the_head(client):
    wrapped = ClientSocket(client, {})
    wrapped.begin_request()
    return wrapped


def main():
    item, batch = {"game_id": examples.GAME_ID, **examples.SUBMISSION}, BatchMoves(BatchMove)
    compare(
        "reading one move of a batch", lambda: batch.read_with_schema(item), lambda: read_usual_move(item)
    )
    schema, hand = HandSchema(), examples.HAND | {"table": examples.HAND["table"] | {"deadline": None}}
    compare("answering with a Hand", lambda: schema.dump(hand), lambda: hand)
    games = [Game("makao", 4, seed=seed)._game for seed in range(10)]
    compare(
        "making ten Hands",
        lambda: [show_hand(game, game.to_move, 0) for game in games],
        lambda: [show_hand(game, game.to_move, 0, read_only=True) for game in games],
    )
    environ, kinds = create_environ(), (Response, JsonResponse)
    responses = [kind(b"{}", content_type="application/json") for kind in kinds]
    compare("a response's headers", *(partial(response.get_wsgi_headers, environ) for response in responses))
    parsers, query = (FlaskParser(), Parser()), MoveQuery()
    compare(
        "reading an empty query string",
        *(
            lambda parser=parser: parser.parse(query, Request(environ), location="query")
            for parser in parsers
        ),
    )
    compare("taking a lock", locking(threading.Lock()), locking(native_lock()))
    compare("writing a response", answering(lambda client: client), answering(holding_the_head))
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder) as redis:
        db = Db(redis.url)
        compare("one Redis command", lambda: db.client().get("key"), lambda: db.call("GET", "key"))


if __name__ == "__main__":
    main()
