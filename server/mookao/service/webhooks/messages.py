"""Writes what a delivery says, from the public view of a game and from nothing else."""

import msgspec

from mookao.json_values import Json
from mookao.rules.times import write_time
from mookao.rules.views import show_game
from mookao.service.backend import Backend
from mookao.service.games.names import names_of_seats
from mookao.service.games.records import find_digests
from mookao.service.notices import GAME_ENDS, data_with_game
from mookao.service.webhooks.queueing import message_id_of
from mookao.store.games.notices import notices_of
from mookao.store.webhooks.outbox import Delivery

TEST = "webhook.test"


def bodies(backend: Backend, deliveries: list[Delivery]) -> dict[str, bytes]:
    """Returns each delivery's body by its id, and leaves out any whose game has expired."""
    data: dict[str, Json | msgspec.Raw] = {one.id: msgspec.Raw(one.data) for one in deliveries if one.data}
    loaded = backend.games.load_many({one.game_id for one in deliveries if one.game_id})
    names = names_of_seats(backend, loaded.values())
    find_digests(backend, list(loaded.values()))
    shown = {game.id: show_game(game, names.at(game)) for game in loaded.values()}
    wanted = [(one, loaded[one.game_id]) for one in deliveries if one.game_id in loaded]
    logs = backend.games.read_events([(game.id, one.seq or 1, one.seq) for one, game in wanted])
    for (one, game), log in zip(wanted, logs, strict=True):
        for notice in notices_of(game, one.seq, log):
            if message_id_of(notice) == one.id:
                digest = {"digest": shown[game.id]["digest"]} if one.type in GAME_ENDS else {}
                data[one.id] = data_with_game(notice, shown[game.id]) | digest
    return {
        one.id: msgspec.json.encode({"type": one.type, "timestamp": write_time(one.at), "data": data[one.id]})
        for one in deliveries
        if one.id in data
    }
