"""Takes the turns of all the club's submissions with the SDK's runner, and keeps a log for each seat."""

from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from mookao.lab.hosting.bots import HostedBots
from mookao.lab.hosting.log import BotLog
from mookao.lab.hosting.seat import HostedSeat
from mookao_sdk import ApiError, Client, Hand, Move
from mookao_sdk.bots.bot_process import SeatKey
from mookao_sdk.bots.code import AskAgain
from mookao_sdk.bots.faults import MAX_FAULTS, BotFailed, illegal_move, not_a_move
from mookao_sdk.bots.online import seat_key
from mookao_sdk.runner.faults import Faults
from mookao_sdk.runner.loop import Runner
from mookao_sdk.runner.schedule import Schedule
from mookao_sdk.runner.seats import Job, Seat
from mookao_sdk.types import NewBotLog

# A turn has a thread while it waits for its bot, so a bot that hangs holds up only its own games.
_MOST_THREADS = 1900
_MOST_LOGS_WAITING = 2000


class Logs(Faults):
    """Writes each fault in its seat's log. Those of games that are over wait in `to_send`."""

    def __init__(self) -> None:
        self.by_seat: defaultdict[SeatKey, BotLog] = defaultdict(BotLog)
        self.to_send: deque[NewBotLog] = deque(maxlen=_MOST_LOGS_WAITING)

    def raised(self, job: Job, error: Exception) -> None:
        log = self.by_seat[seat_key(job.hand)]
        log.fault(error if isinstance(error, BotFailed) else BotFailed(f"returned no move. {error}"))

    def refused(self, job: Job, move: Move, error: ApiError) -> None:
        fault = (
            illegal_move(move, error.reason, error.detail) if error.reason else not_a_move(move, error.detail)
        )
        self.raised(job, fault)

    def fell_back(self, seat: Seat, move: Move) -> None:
        log = self.by_seat[seat.game_id, seat.number]
        log.say(f"Fault {seat.faults} of {MAX_FAULTS}: the host sent a {move['type']} for it.")

    def end(self, hand: Hand) -> None:
        if (log := self.by_seat.pop(seat_key(hand), None)) and log.text:
            self.to_send.append({"game_id": hand["game_id"], "seat": hand["seat"], "text": log.text})


def take_turns(client: Client, bots: HostedBots, logs: Logs, on_trouble: Callable[[Exception], None]) -> None:
    """Goes on until the bots are stopped or the server refuses the host. `on_trouble` gets its errors."""

    class Submitted:
        def __init__(self) -> None:
            self._seat = HostedSeat(bots)

        def play(self, hand: Hand) -> Any:
            try:
                return self._seat.play(hand, logs.by_seat[seat_key(hand)])
            except (BotFailed, AskAgain):
                raise
            except Exception as error:  # such as a file that couldn't be fetched
                on_trouble(error)
                raise AskAgain from None

        def finished(self, hand: Hand) -> None:
            self._seat.finished(hand, logs.by_seat[seat_key(hand)])

    Runner(
        client,
        Submitted,
        Schedule(None, None, 1),
        logs,
        events="new",
        threads=_MOST_THREADS,
        live=True,
        on_finished=logs.end,
    ).run()
