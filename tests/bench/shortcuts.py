"""What each shortcut round a framework saves, beside the plain way. Their docstrings quote these figures."""

# ruff: noqa: E402
from gevent import monkey

monkey.patch_all()  # as in a web process

import tempfile
import time

import marshmallow as ma

from mookao.api.games import examples
from mookao.api.games.schemas import HandSchema
from mookao.api.games.turns import BatchMove
from mookao.engine import Game
from mookao.rules.views import show_hand
from mookao.store.redis.db import Db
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


def main():
    schema, hand = HandSchema(), examples.HAND | {"table": examples.HAND["table"] | {"deadline": None}}
    compare("answering with a Hand", lambda: schema.dump(hand), lambda: hand)
    batch, sent = BatchMove(), {"game_id": examples.GAME_ID, **examples.SENT_MOVE}
    compare("reading a move", lambda: ma.Schema.load(batch, sent), lambda: batch.load(sent))
    games = [Game("makao", 4, seed=seed)._game for seed in range(10)]
    compare(
        "making ten Hands",
        lambda: [show_hand(game, game.to_move, 0) for game in games],
        lambda: [show_hand(game, game.to_move, 0, read_only=True) for game in games],
    )
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder) as redis:
        db = Db(redis.url)
        compare("one Redis command", lambda: db.client().get("key"), lambda: db.call("GET", "key"))


if __name__ == "__main__":
    main()
