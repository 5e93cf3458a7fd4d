"""The client: every route, and two ways to let a bot play."""

from collections.abc import Callable
from typing import Self

from mookao_sdk.bots.code import BotCode
from mookao_sdk.bots.python.calling import check_bot
from mookao_sdk.live.connection import Live
from mookao_sdk.one_game import play_game
from mookao_sdk.retries import FOR_EVER
from mookao_sdk.routes.api import Api
from mookao_sdk.runner.faults import Faults
from mookao_sdk.runner.loop import MAX_THREADS, Runner, Stop
from mookao_sdk.runner.schedule import NewGame, Schedule
from mookao_sdk.types import Game, Hand


class Client(Api):
    """One caller of one server. Threads may share it."""

    @classmethod
    def register(
        cls, url: str | None, name: str, *, kind: str = "bot", timeout: float = 20, retry_seconds: float = 30
    ) -> Self:
        """The client of a new player. Keep its `token`: the server can't show it again."""
        client = cls(url, "", timeout=timeout, retry_seconds=retry_seconds)
        client._wire.token = client.create_player(name, kind=kind)["token"] or ""
        return client

    def live(self, *, managed: bool = False) -> Live:
        """Opens the live connection, which needs the extra `live`. `managed` adds your managed players."""
        return Live(self, managed)

    def play(self, game_id: str, play: BotCode, *, events: str | None = None) -> Game:
        """Plays your seats in one game to its end, and returns the Game.

        It waits for the start and sits out outages. The bot's exception or illegal move is raised.
        """
        return play_game(self._with(retry_seconds=FOR_EVER), game_id, play, events)

    def run_bot(
        self,
        play: BotCode,
        *,
        events: str | None = None,
        threads: int = 1,
        strict: bool = False,
        live: bool = False,
        managed: bool = False,
        max_games: int | None = None,
        on_finished: Callable[[Hand], object] | None = None,
        new_game: NewGame | None = None,
        parallel: int = 1,
        games: int | None = None,
        stop: Stop | None = None,
    ) -> None:
        """Plays every turn in every game of yours. Returns on Ctrl-C, on `stop`, or after so many `games`.

        play: a function from Hand to Move; or a class with such a `play` method and perhaps
            `finished(hand)`, of which each seat of each game gets an instance. Any of these may be
            async, and so may `on_finished` and `new_game`.
        events: "all" or "new" puts `events` in each Hand. The default is the bot's attribute of that name.
        threads: how many decisions may be under way at once. With 1, a plain bot runs in the calling thread.
        strict: raise the bot's first exception or illegal move, instead of playing a fallback move, and
            resigning at the third in a game.
        live: play on the live connection, which costs the server less, and needs the extra `live`. Where a
            proxy forbids WebSockets, it logs that and plays over plain HTTP.
        managed: play for your managed players too.
        max_games: first set your player's most tournament and ladder games at once. It stays set.
        on_finished: called in the calling thread, with each seat's last Hand.
        new_game: starts one game, and returns its Game or Hand. It is called to keep `parallel` games going,
            and `games` then counts only these.
        """
        if not 1 <= threads <= MAX_THREADS:
            raise ValueError(f"threads must be from 1 to {MAX_THREADS}, not {threads}.")
        if parallel < 1 or (games is not None and games < 0):
            raise ValueError("parallel must be 1 or more, and games 0 or more.")
        Runner(
            self,
            play,
            Schedule(games, new_game, parallel),
            Faults(strict),
            events=check_bot(play, events),
            threads=threads,
            live=live,
            managed=managed,
            max_games=max_games,
            on_finished=on_finished,
            stop=stop,
        ).run()
