"""One game between bots, through the same referee and views as on the server."""

from collections.abc import Callable, Sequence
from typing import Protocol

from mookao.bots.house import HouseBot, play_bot_move
from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.lab.processes.failure import BotFailed, illegal_move, not_a_move
from mookao.rules.dice import derive
from mookao.rules.engine import mildest_move
from mookao.rules.errors import IllegalMove, InvalidInput
from mookao.rules.game import Game, Seat
from mookao.rules.move import RESIGN, check_shape
from mookao.rules.record import make_record
from mookao.rules.referee import Referee
from mookao.rules.views import show_events, show_hand

MAX_FAULTS = 3  # in one game


class Player(Protocol):
    """Whoever isn't a house bot. The Hand that it is given is only to be read."""

    events: str

    @property
    def hears_end(self) -> bool: ...

    def sit_down(self, seed: int) -> None: ...

    def play(self, hand: Json) -> object: ...

    def finished(self, hand: Json) -> None: ...


Bot = HouseBot | Player
OnFault = Callable[[int, BotFailed], None]


def random_seed(seed: str, seat: int | None = None) -> int:
    """For a bot's own random numbers. The deal can't be worked out from it."""
    return int.from_bytes(derive(seed, "globals" if seat is None else f"globals:{seat}")[:4])


class Match:
    """`bots` and `names` go by seat."""

    def __init__(self, game: Game, bots: Sequence[Bot], names: Sequence[str]) -> None:
        self.game, self.referee = game, Referee(game, game.created_at)
        self.names = {f"player-{seat}": name for seat, name in enumerate(names)}
        self._bots = bots
        self._players = {seat: bot for seat, bot in enumerate(bots) if not isinstance(bot, HouseBot)}
        for seat, bot in enumerate(bots):
            self.referee.seat(
                seat,
                Seat(bot=bot.name, label=names[seat])
                if isinstance(bot, HouseBot)
                else Seat(f"player-{seat}"),
            )

    def play(self, on_fault: OnFault) -> None:
        """To the end. `on_fault` hears of each fault and its seat, before the fallback move. It may raise."""
        game, players = self.game, self._players
        for seat, player in players.items():
            player.sit_down(random_seed(game.settings.seed, seat if len(players) > 1 else None))
        while (to_move := game.to_move) is not None:
            bot = self._bots[to_move]
            if isinstance(bot, HouseBot):
                play_bot_move(self.referee, bot)
                continue
            try:
                self._take_turn(to_move, bot)
            except BotFailed as failure:
                on_fault(to_move, failure)
                self._fall_back(to_move)
        for seat, player in players.items():
            try:
                if player.hears_end:
                    player.finished(self.hand(seat))
            except BotFailed as failure:
                on_fault(seat, failure)

    def hand(self, seat: int) -> Json:
        """As POST /v1/turns gives it."""
        game, wanted = self.game, self._players[seat].events
        hand = show_hand(game, seat, self.referee.now, read_only=True)
        if wanted != "none":
            first = game.seats[seat].last_move_seq if wanted == "new" else 1
            hand["events"] = show_events(game, self.referee.events[first - 1 :], first, (seat,), self.names)
        return hand

    def record(self) -> Json:
        """Of the game so far: one that is not over is aborted."""
        if not self.game.is_over:
            self.referee.abort()
        return make_record(self.game, self.referee.moves, self.referee.events, self.names)

    def _take_turn(self, seat: int, player: Player) -> None:
        chosen = player.play(self.hand(seat))
        self.referee.now = max(self.referee.now, now_ms())
        try:
            self.referee.move(seat, self.game.rules.read_move(check_shape(chosen)))
        except IllegalMove as refusal:
            raise illegal_move(chosen, refusal.reason, str(refusal)) from None
        except InvalidInput as refusal:
            raise not_a_move(chosen, str(refusal)) from None

    def _fall_back(self, seat: int) -> None:
        game = self.game
        assert game.position is not None
        is_last = game.seats[seat].faults + 1 >= MAX_FAULTS
        self.referee.now = max(self.referee.now, now_ms())
        self.referee.move(
            seat, RESIGN if is_last else mildest_move(game.rules, game.position), is_fallback=True
        )
