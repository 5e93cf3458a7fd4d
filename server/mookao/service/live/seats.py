"""Follows who sits in a game, and who of them is online, for one live connection."""

import time

from msgspec import Raw

from mookao.json_values import encode_json
from mookao.rules.game import Game
from mookao.service.backend import Backend
from mookao.service.games.following import GameFollower
from mookao.service.games.names import names_of_seats
from mookao.service.games.showing import present_for, show_with, who_is_online
from mookao.service.hub import QUIET_SECONDS, Wake
from mookao.store.keys import comings_of
from mookao.store.redis.pubsub import Waker


class SeatsFollower:
    def __init__(self, backend: Backend, follower: GameFollower, wake: Wake) -> None:
        self._backend, self._follower, self._wake = backend, follower, wake
        self._listener = Waker(backend.subscriber, [], wake)
        self._seating: object = None
        self._read_for: object = None
        self._seats = Raw()

    def close(self) -> None:
        self._listener.__exit__()

    def seats(self, game: Game) -> Raw:
        """Returns the seats as JSON. They are read again when a player comes or goes, and now and then."""
        seated = tuple((seat.player_id, seat.bot, seat.standing_in) for seat in game.seats)
        if (seating := (seated, len(game.settings.kept_seats), game.is_over)) != self._seating:
            self._listen_for(game)
            self._seating = seating
        # A process that is killed can't say that its players have gone.
        read_for = seating, self._listener.last_heard_at(), time.monotonic() // QUIET_SECONDS
        if read_for != self._read_for:
            self._seats = self._follower.read_once(read_for, lambda: self._read(game))
            self._read_for = read_for
        return self._seats

    def _listen_for(self, game: Game) -> None:
        names = (name for seat in game.seats for name in present_for(seat, with_owner=True))
        self.close()
        self._listener = Waker(self._backend.subscriber, map(comings_of, names), self._wake).__enter__()
        self._listener.subscribe()

    def _read(self, game: Game) -> Raw:
        names = names_of_seats(self._backend, [game])
        online = who_is_online(self._backend, [game], names.kinds)
        return Raw(encode_json(show_with(game, names.at(game), names.kinds, online)["seats"]))
