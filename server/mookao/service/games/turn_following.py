"""Follows a player's turns and ended games, for `/v1/turns` or a live connection."""

from collections.abc import Iterable
from itertools import takewhile

from mookao.rules.game import Game
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.finished import Finished
from mookao.service.games.hand_batches import Seated
from mookao.service.games.hands import plays
from mookao.service.games.stand_ins import return_by_asking
from mookao.service.hub import Wake
from mookao.service.players import play_tokens
from mookao.store.games import lists
from mookao.store.games.turns import read_turns
from mookao.store.ids import partition_of
from mookao.store.news import read_news
from mookao.store.redis.pubsub import Listener

_MOST_PUSHED = 10_000


class TurnsFollower(Listener):
    """Turns are pushed to it. An ended game is read, since only Redis knows its place in the cursor."""

    def __init__(self, backend: Backend, caller: Caller, managed: bool, wake: Wake) -> None:
        super().__init__(backend.subscriber, lists.holders_for(caller.id, managed))
        self._backend, self._caller, self._managed, self._wake = backend, caller, managed, wake
        self._pushed: dict[str, tuple[Game, float]] = {}  # each game's last news, and when it was stored
        self._read_at: dict[int, int] = {}
        self.may_lack_turns = self.may_lack_ends = True

    def hear(self, topic: str, message: bytes) -> None:
        news = read_news(message)
        if news is None or len(self._pushed) > _MOST_PUSHED:
            self.may_lack_turns = self.may_lack_ends = True
            self._pushed.clear()
        else:
            for change in news.changes:
                self._pushed[change.game.id] = change.game, news.stored_at
                self.may_lack_ends |= change.game.is_over
        self._wake()

    def take_pushed(self) -> dict[str, Game | None]:
        """Returns the games that have changed. None stands for one whose news was overtaken by a read."""
        pushed, self._pushed = self._pushed, {}
        return {
            game_id: game if stored_at > self._read_at.get(partition_of(game_id) or 0, 0) else None
            for game_id, (game, stored_at) in pushed.items()
        }

    def read(
        self, bookmarks: lists.Bookmarks | None, most_turns: int, most_ended: int, load_turns: bool = True
    ) -> tuple[list[str], dict[str, Game], Finished]:
        """Returns the ids of the games to move in, most urgent first; those games; and the ended ones."""
        backend, caller, holders = self._backend, self._caller, list(self.topics)
        returned_to: set[str] = set()
        while True:
            to_move, stood_in, ended, documents, read_at = read_turns(
                backend.db, holders, bookmarks, most_turns, most_ended
            )
            if stood_in := stood_in - returned_to:
                returned_to |= stood_in
                if return_by_asking(backend, caller, self._managed, stood_in):
                    continue
            wanted = {*(to_move if load_turns else ()), *(entry.game_id for entry in ended)}
            games, unavailable = backend.games.load_available(wanted, documents)
            if not (load_turns and (lost := [game_id for game_id in to_move if game_id not in games])):
                break
            lists.drop_turns(backend.db, holders, lost)
        if most_turns:
            self._read_at = read_at
        # With the database away, the cursor waits before the first game that is there.
        ended = list(takewhile(lambda entry: entry.game_id not in unavailable, ended))
        if (only := play_tokens.games_of(backend, caller.play_token)) is not None:
            games = {game_id: game for game_id, game in games.items() if game_id in only}
            # Not from the index, where the player's other games could crowd it out.
            to_move, games = only[-1:], games | backend.games.load_many(only[-1:], live_only=True)
        finished = [
            (entry, self._seats_in(games.get(entry.game_id), entry.is_for_managed)) for entry in ended
        ]
        return list(dict.fromkeys(to_move)), games, finished

    def turns_in(self, games: Iterable[Game]) -> Seated:
        """Picks the games in which the caller is to move, each with that seat."""
        caller, token = self._caller, self._caller.play_token
        return [
            (game, seat)
            for game in games
            if (seat := game.to_move) is not None
            and plays(caller, game.seats[seat], self._managed)
            and not game.seats[seat].standing_in
            and (token is None or play_tokens.covers(self._backend, token, game.id))
        ]

    def _seats_in(self, game: Game | None, of_managed: bool) -> Seated:
        if game is None:
            return []
        holders = (seat.host_id or (seat.owner_id if of_managed else seat.player_id) for seat in game.seats)
        return [(game, n) for n, holder in enumerate(holders) if holder == self._caller.id]
