"""One game between bots, through the same referee and views as on the server."""

import json
import random
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

import mookao
from mookao.bots.house import HouseBot, play_bot_move
from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.lab.players import Bot, OwnBot, Player
from mookao.rules.dice import derive
from mookao.rules.errors import IllegalMove, InvalidInput
from mookao.rules.game import Game, Seat
from mookao.rules.move import Move, check_shape
from mookao.rules.record import make_record
from mookao.rules.referee import Referee
from mookao.rules.views import show_events, show_hand

T = TypeVar("T")
_LAB = str(Path(mookao.__file__).parent / "lab")


class BotFailed(Exception):
    """`what` follows the bot's name in a sentence. `trace` is the bot's own traceback, if it has one."""

    def __init__(self, what: str, trace: str = "") -> None:
        super().__init__(what, trace)
        self.what, self.trace = what, trace


class Watch(Protocol):
    """Is told when a user's code starts and stops running."""

    def start(self, game: Game, seat: int) -> None: ...

    def stop(self) -> None: ...


def own_frames(frames: Sequence[traceback.FrameSummary]) -> traceback.StackSummary:
    """A stack from the first frame that is the bot's own."""
    ours = [index for index, frame in enumerate(frames) if frame.filename.startswith(_LAB)]
    own = frames[max(ours, default=-1) + 1 :]
    return traceback.StackSummary.from_list([f for f in own if "importlib" not in f.filename])


def failure_from(error: BaseException, doing: str = "") -> BotFailed:
    report = traceback.TracebackException.from_exception(error)
    report.stack = own_frames(report.stack)
    return BotFailed(f"raised {type(error).__name__}{doing}.", "".join(report.format()))


def seed_globals(seed: str) -> None:
    """So that bots which use `random` or `numpy.random` repeat. The deal can't be worked out from it."""
    number = int.from_bytes(derive(seed, "globals")[:4])
    random.seed(number)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(number)


class Match:
    """`bots` and `names` go by seat."""

    def __init__(self, game: Game, bots: Sequence[Bot], names: Sequence[str], watch: Watch | None = None):
        self.game, self.referee = game, Referee(game, game.created_at)
        self.names = {f"player-{seat}": name for seat, name in enumerate(names)}
        self._bots, self._watch = bots, watch
        self._players: dict[int, Player] = {}
        for seat, bot in enumerate(bots):
            taken = (
                Seat(f"player-{seat}") if isinstance(bot, OwnBot) else Seat(bot=bot.name, label=names[seat])
            )
            self.referee.seat(seat, taken)

    def play(self) -> None:
        """To the end, or BotFailed."""
        game, referee = self.game, self.referee
        for seat, bot in enumerate(self._bots):
            if isinstance(bot, OwnBot):
                if not self._players:
                    seed_globals(game.settings.seed)
                self._players[seat] = self._run(seat, bot.sit_down)
        while (to_move := game.to_move) is not None:
            bot = self._bots[to_move]
            if isinstance(bot, HouseBot):
                play_bot_move(referee, bot)
            else:
                self._take_turn(to_move)
        for seat, player in self._players.items():
            if player.finished:
                self._run(seat, player.finished, self.hand(seat))

    def hand(self, seat: int) -> Json:
        """As POST /v1/turns gives it."""
        game, wanted = self.game, self._players[seat].events
        hand = show_hand(game, seat, self.referee.now)
        if wanted != "none":
            first = game.seats[seat].last_move_seq if wanted == "new" else 1
            hand["events"] = show_events(game, self.referee.events[first - 1 :], first, (seat,), self.names)
        return hand

    def record(self) -> Json:
        """Of the game so far: one that is not over is aborted."""
        if not self.game.is_over:
            self.referee.abort()
        return make_record(self.game, self.referee.moves, self.referee.events, self.names)

    def _take_turn(self, seat: int) -> None:
        chosen = self._run(seat, self._players[seat].play, self.hand(seat))
        self.referee.now = max(self.referee.now, now_ms())
        try:
            self.referee.move(seat, self._read(chosen))
        except IllegalMove as refusal:
            raise BotFailed(
                f"played {chosen!r:.300}, which is illegal ({refusal.reason}): {refusal}"
            ) from None
        except InvalidInput as refusal:
            raise BotFailed(f"returned {chosen!r:.300}, which is not a move. {refusal}") from None

    def _read(self, chosen: object) -> Move:
        try:
            fields = check_shape(chosen)
        except InvalidInput as refusal:
            try:
                sent = json.loads(json.dumps(chosen))  # online, a tuple of cards arrives as a list
            except (TypeError, ValueError, RecursionError):
                raise refusal from None
            fields = check_shape(sent)
        return self.game.rules.read_move(fields)

    def _run(self, seat: int, code: Callable[..., T], *arguments: Json) -> T:
        if self._watch:
            self._watch.start(self.game, seat)
        try:
            return code(*arguments)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # sys.exit() too
            raise failure_from(error) from error
        finally:
            if self._watch:
                self._watch.stop()
