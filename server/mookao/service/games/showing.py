"""Shows games with what only the server knows of their players: names, kinds, and who is online."""

from collections.abc import Container, Mapping

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.game import Game, Seat
from mookao.rules.times import write_time
from mookao.rules.views import Names, show_game
from mookao.service.backend import Backend
from mookao.service.games.names import names_of_seats
from mookao.service.games.records import find_digests
from mookao.store.keys import connected, managed_by
from mookao.store.tournaments.state import Void

Kinds = Mapping[str, str]  # by player; an erased one is missing


def show(backend: Backend, game: Game) -> Json:
    return show_many(backend, [game])[0]


def show_many(backend: Backend, some: list[Game]) -> list[Json]:
    names = names_of_seats(backend, some)
    find_digests(backend, some)
    online = who_is_online(backend, some, names.kinds)
    return [
        show_with(game, names.at(game), names.kinds, online)
        | ({"void": show_why_void(names.voids[game.id])} if game.id in names.voids else {})
        for game in paced(some)
    ]


def show_why_void(why: Void) -> Json:
    return {"reason": why.reason, "replay": why.replay, "at": write_time(why.at)}


def show_with(game: Game, names: Names, kinds: Kinds, online: Container[str]) -> Json:
    shown = show_game(game, names, now_ms())
    for seat, shown_seat in zip(game.seats, shown["seats"], strict=True):
        shown_seat["kind"] = "bot" if seat.bot else kinds.get(seat.player_id or "")
        if not game.is_over:  # or any old game's id would tell when its players are about
            shown_seat["online"] = bool(seat.bot) or any(name in online for name in _its_names(seat, kinds))
    return shown


def who_is_online(backend: Backend, some: list[Game], kinds: Kinds) -> set[str]:
    seats = (seat for game in paced(some) if not game.is_over for seat in game.seats)
    names = {name for seat in seats for name in _its_names(seat, kinds)}
    return backend.online.who_is_online(names)


def present_for(seat: Seat, with_owner: bool) -> list[str]:
    """Returns the names, as `OnlineTracker` has them, that may make a seat online."""
    holder = seat.host_id or seat.player_id
    owners = [managed_by(seat.owner_id)] if with_owner and seat.owner_id else []
    return [holder, connected(holder), *owners] if holder else []


def _its_names(seat: Seat, kinds: Kinds) -> list[str]:
    """An owner who asks for its players' turns plays for its bots, but only passes them on to people."""
    return present_for(seat, with_owner=kinds.get(seat.player_id or "") == "bot")
