"""One game between bots, through the same referee and views as on the server."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from mookao.bots.house import HouseBot, play_bot_move
from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.rules.dice import derive
from mookao.rules.engine import mildest_move
from mookao.rules.errors import IllegalMove, InvalidInput
from mookao.rules.game import Game, Seat
from mookao.rules.move import RESIGN, check_shape
from mookao.rules.record import make_record
from mookao.rules.referee import Referee
from mookao.rules.views import Names, show_hand, show_hand_events
from mookao_sdk.bots.faults import MAX_FAULTS, BotFailed, illegal_move, not_a_move
from mookao_sdk.files import whole_file


class Player(Protocol):
    """Whoever plays a seat and is no house bot. It may only read the Hand that it is given."""

    events: str

    @property
    def hears_end(self) -> bool: ...

    def sit_down(self, seed: int) -> None: ...

    def play(self, hand: Json) -> object: ...

    def finished(self, hand: Json) -> None: ...


Bot = HouseBot | Player
OnFault = Callable[[int, BotFailed], None]


def random_seed(seed: str, seat: int | None = None) -> int:
    """This seeds a bot's own random numbers. The deal can't be worked out from it."""
    return int.from_bytes(derive(seed, "globals" if seat is None else f"globals:{seat}")[:4])


def player_seed(game: Game, seat: int) -> int:
    """What a seat's bot is given to sit down with. The only one that is no house bot has it in any seat."""
    is_alone = sum(other.bot is None for other in game.seats) == 1
    return random_seed(game.settings.seed, None if is_alone else seat)


def hand_for(referee: Referee, seat: int, events: str, names: Names, was_restarted: bool = False) -> Json:
    """The Hand is as POST /v1/turns gives it, and only to be read. A restarted bot gets its events again."""
    hand = show_hand(referee.game, seat, referee.now, read_only=True)
    if events != "none":
        wanted = "all" if was_restarted else events
        hand["events"] = show_hand_events(referee.game, referee.events, seat, wanted, names)
    return hand


@contextmanager
def blaming(chosen: object) -> Iterator[None]:
    """Turns the rules' refusal of what a bot has chosen into BotFailed."""
    try:
        yield
    except IllegalMove as refusal:
        raise illegal_move(chosen, refusal.reason, str(refusal)) from None
    except InvalidInput as refusal:
        raise not_a_move(chosen, str(refusal)) from None


class Match:
    """`bots` and `names` go by seat. The caller itself moves for a seat whose bot is None."""

    def __init__(self, game: Game, bots: Sequence[Bot | None], names: Sequence[str]) -> None:
        self.game, self.referee = game, Referee(game, game.created_at)
        self.names = {f"player-{seat}": name for seat, name in enumerate(names)}
        self._bots = bots
        self._restarted: set[int] = set()  # seats whose bots haven't answered since
        self._players = {seat: bot for seat, bot in enumerate(bots) if bot and not isinstance(bot, HouseBot)}
        for seat, bot in enumerate(bots):
            self.referee.seat(
                seat,
                Seat(bot=bot.name, label=names[seat])
                if isinstance(bot, HouseBot)
                else Seat(f"player-{seat}"),
            )

    def play(self, on_fault: OnFault) -> None:
        """Plays to the end. `on_fault` hears of each fault before the fallback move, and may raise."""
        self.sit_down()
        self.play_on(on_fault)

    def sit_down(self) -> None:
        for seat, player in self._players.items():
            player.sit_down(player_seed(self.game, seat))

    def play_on(self, on_fault: OnFault) -> None:
        """Plays until it is the caller's turn, or the bots have been told of the end."""
        while (to_move := self.game.to_move) is not None:
            bot = self._bots[to_move]
            if bot is None:
                return
            if isinstance(bot, HouseBot):
                play_bot_move(self.referee, bot)
                continue
            try:
                self._take_turn(to_move, bot)
            except BotFailed as failure:
                on_fault(to_move, failure)
                if failure.has_ended:
                    self._restarted.add(to_move)
                self._fall_back(to_move)
        for seat, player in self._players.items():
            try:
                if player.hears_end:
                    player.finished(self.hand(seat))
            except BotFailed as failure:
                on_fault(seat, failure)

    def hand(self, seat: int) -> Json:
        return hand_for(self.referee, seat, self._players[seat].events, self.names, seat in self._restarted)

    def record(self) -> Json:
        """A game that is not over is aborted first."""
        if not self.game.is_over:
            self.referee.abort()
        return make_record(self.game, self.referee.moves, self.referee.events, self.names)

    def save(self, path: Path) -> None:
        try:
            with whole_file(path) as file:
                file.write(f"{json.dumps(self.record(), ensure_ascii=False)}\n".encode())
        except OSError as error:
            raise InvalidInput(f"Can't write {path}: {error.strerror}.") from None

    def _take_turn(self, seat: int, player: Player) -> None:
        chosen = player.play(self.hand(seat))
        self._restarted.discard(seat)
        self.referee.now = max(self.referee.now, now_ms())
        with blaming(chosen):
            self.referee.move(seat, self.game.rules.read_move(check_shape(chosen)))

    def _fall_back(self, seat: int) -> None:
        game = self.game
        assert game.position is not None
        is_last = game.seats[seat].faults + 1 >= MAX_FAULTS
        self.referee.now = max(self.referee.now, now_ms())
        self.referee.move(
            seat, RESIGN if is_last else mildest_move(game.rules, game.position), is_fallback=True
        )
