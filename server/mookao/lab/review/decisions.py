"""A seat's turns in a record, each with only what that seat knew."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from msgspec.structs import replace

from mookao.bots.tactics import tactics_for
from mookao.json_values import Json
from mookao.lab.asking import outcome
from mookao.rules.engine import legal_moves
from mookao.rules.move import Move, check_shape
from mookao.rules.replay import positions
from mookao.rules.sampling import Worlds
from mookao.rules.views import show_events, show_hand


@dataclass(frozen=True)
class Decision:
    number: int  # of the move
    worlds: Worlds
    moves: list[Move]  # all that do something different, the one that was played first


def decisions_in(record: Json, seat: int) -> Iterator[Decision]:
    """The record must have been checked. A move that was made for the seat is no decision of its own."""
    made, events = record["moves"], list[Json]()
    for referee in positions(record):
        game = referee.game
        coming = made[game.moves : game.moves + 2]
        if game.to_move != seat or not coming or coming[0]["seat"] != seat or coming[0]["auto"]:
            continue
        events += show_events(game, referee.events[len(events) :], len(events) + 1, (seat,), {})
        worlds = Worlds(show_hand(game, seat, referee.now) | {"events": events}, infer=True)
        played = game.rules.read_move(check_shape(coming[0]["move"]))
        if played.cards and [(m["seat"], m["move"]["type"]) for m in coming[1:]] == [(seat, "call")]:
            played = replace(played, call=True)  # a call that follows at once belongs to the play
        yield Decision(game.moves + 1, worlds, _distinct_moves(worlds, played))


def _distinct_moves(worlds: Worlds, played: Move) -> list[Move]:
    rules, seen, world = worlds.rules, worlds.seen, worlds.deal(Random(0))
    way_out = tactics_for(rules).unlisted_way_out(rules, seen)
    distinct: dict[bytes, Move] = {}
    for move in (played, *legal_moves(rules, seen, seen.to_move), *filter(None, [way_out])):
        distinct.setdefault(outcome(rules, world, move), move)
    return list(distinct.values())
