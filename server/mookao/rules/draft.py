"""A game while it is being changed."""

from typing import Self

from msgspec.structs import replace

from mookao.rules.events import Joined
from mookao.rules.game import Game, Seat
from mookao.rules.move import RESIGN
from mookao.rules.referee import Referee


def as_member(club_id: str, player_id: str) -> str:
    """Stands in for a player where only its membership of one club is meant."""
    return f"{club_id}.{player_id}"


class Draft(Referee):
    """A game as it was read at one revision, and what has been done to it since."""

    needs_listing = False  # the lists of live games that it belongs in have changed
    leavers: tuple[Seat, ...] = ()
    rests_on: tuple[str, ...] = ()  # it is saved only if none of these is barred

    def __init__(self, game: Game, revision: bytes, now: int) -> None:
        super().__init__(game, now)
        self.revision = revision  # empty for a game that isn't stored yet
        to_move = game.to_move
        self.was_to_move = None if to_move is None else game.seats[to_move]
        self._is_touched = False

    @classmethod
    def new(cls, game: Game) -> Self:
        return cls(game, b"", game.created_at)

    @property
    def is_new(self) -> bool:
        return not self.revision

    @property
    def first_seq(self) -> int:
        """The seq of its first new event; or 0 for a new game, whose creation comes before any event."""
        return 0 if self.is_new else self.game.version - len(self.events) + 1

    @property
    def is_changed(self) -> bool:
        return bool(self.events) or self._is_touched

    @property
    def newcomers(self) -> set[str]:
        """The players who asked for this game or a seat in it just now, their owners, and those challenged.

        In a club's game, also the club and their memberships: all that could be barred.
        """
        game, settings = self.game, self.game.settings
        people = [(settings.creator_id, settings.creator_owner_id)] if self.is_new else []
        for event in (logged.event for logged in self.events):
            if isinstance(event, Joined) and not settings.tournament_id:
                people.append((event.player_id, game.seats[event.seat].owner_id))
        found = {who for pair in people for who in pair if who}
        found.update(settings.kept_seats.values() if self.is_new else ())
        if found and settings.club_id:
            found |= {settings.club_id, *(as_member(settings.club_id, who) for who, _ in people if who)}
        return found

    def touch(self) -> None:
        """Has it saved, after a change that made no event."""
        self._is_touched = True

    def unseat(self, number: int) -> None:
        self.leavers += (self.game.seats[number],)
        self.needs_listing = True
        super().unseat(number)

    def is_still_in(self, number: int) -> bool:
        """Whether the game is being played, and this seat has neither gone out nor resigned."""
        position = self.game.position
        return position is not None and not self.game.is_over and position.exits[number] is None

    def resign(self, number: int) -> None:
        """Resigns a seat whose holder has been taken out of play. One that is out already keeps its place."""
        if self.is_still_in(number):
            self.move(number, RESIGN)

    def hand_back(self, number: int) -> None:
        """A seat that the club's host played is its player's own from now on."""
        seat = self.game.seats[number]
        self.leavers += (seat,)
        self.game.seats[number] = replace(seat, host_id=None, submission_id=None)
        self.relist()

    def relist(self) -> None:
        """Has it saved, and if it is live, put in just the lists that it belongs in."""
        self.needs_listing = not self.game.is_over
        self.touch()

    def keep_until(self, expires_at: int) -> None:
        """Sets when an ended game expires. That is never brought forward, and a club's game never does."""
        game = self.game
        if game.is_over and not game.settings.club_id and (game.expires_at or 0) < expires_at:
            game.expires_at = expires_at
            self.touch()

    def set_expiry(self, start_within_ms: int, keep_ms: int) -> None:
        """A game that waits is aborted at its expiry, and one that is over is deleted."""
        game = self.game
        if game.status == "playing":
            game.expires_at = None
        elif game.status == "waiting":
            game.expires_at = game.expires_at or game.created_at + start_within_ms
        elif self.events:
            # A tournament's games are given their expiry when it ends, and a club's when it is deleted.
            is_kept = game.settings.tournament_id or game.settings.club_id
            game.expires_at = None if is_kept else self.now + keep_ms
