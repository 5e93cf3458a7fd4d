"""Writes what a delivery says, from the public view of a game and from nothing else."""

import msgspec

from mookao.json_values import Json
from mookao.rules import events as e
from mookao.rules.game import Game, LoggedEvent
from mookao.rules.times import write_time
from mookao.rules.views import show_events
from mookao.service.backend import Backend
from mookao.service.games.lifecycle import show_many
from mookao.store.ids import make_id
from mookao.store.webhooks.outbox import Delivery

TURN_STARTED = "turn.started"
TEST = "webhook.test"
EVENT_TYPES = (
    "game.started",
    TURN_STARTED,
    "game.finished",
    "game.aborted",
    "tournament.finished",
    "tournament.cancelled",
)

_TYPES = {
    e.Started: "game.started",
    e.Turn: TURN_STARTED,
    e.Finished: "game.finished",
    e.Aborted: "game.aborted",
}
_OF_ANY_GAME = ("ruleset", "tournament_id", "metadata", "seats")


def about_game(game: Game, seq: int, logged: LoggedEvent) -> Delivery | None:
    """Returns the delivery for a game's event, or None if webhooks aren't told of that event."""
    event = logged.event
    if type(event) not in _TYPES or (isinstance(event, e.Turn) and game.seats[event.seat].bot):
        return None
    # The time tells apart two events with one seq: a game that is restored from a backup may go another way.
    message_id = make_id("msg", f"{game.id}:{seq}:{logged.at}")
    return Delivery(message_id, _TYPES[type(event)], logged.at, game.id, seq)


def about_other(event_id: str, event_type: str, at: int, data: Json) -> Delivery:
    return Delivery(make_id("msg", event_id), event_type, at, data=msgspec.json.encode(data))


def bodies(backend: Backend, deliveries: list[Delivery]) -> dict[str, bytes]:
    """Returns each delivery's body by its id, and leaves out any whose game has expired."""
    data: dict[str, object] = {one.id: msgspec.Raw(one.data) for one in deliveries if one.game_id is None}
    loaded = backend.games.load_many({one.game_id for one in deliveries if one.game_id})
    shown = dict(zip(loaded, show_many(backend, list(loaded.values())), strict=True))
    wanted = [(one, loaded[one.game_id]) for one in deliveries if one.game_id in loaded]
    logs = backend.games.read_events([(game.id, one.seq, one.seq) for one, game in wanted])
    for (one, game), log in zip(wanted, logs, strict=True):
        for event in show_events(game, log, one.seq, (), {}):
            data[one.id] = _data(shown[game.id], event)
    return {
        one.id: msgspec.json.encode({"type": one.type, "timestamp": write_time(one.at), "data": data[one.id]})
        for one in deliveries
        if one.id in data
    }


def _data(game: Json, event: Json) -> Json:
    """Keeps only what later moves don't change, so that a delivery says the same however late it is."""
    data = {"game_id": game["id"], "seq": event["seq"], **{name: game[name] for name in _OF_ANY_GAME}}
    if event["type"] == "turn":
        data["player_id"] = game["seats"][event["seat"]]["player_id"]
        return data | {name: event[name] for name in ("seat", "deadline", "has_drawn")}
    if event["type"] == "started":
        return data
    return data | {"result": game["result"], "digest": game["digest"]}
