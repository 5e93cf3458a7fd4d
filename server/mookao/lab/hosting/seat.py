"""One seat of one game, as the host plays it."""

import hashlib
from typing import Any

from mookao.clock import now_ms
from mookao.lab.hosting.bots import HostedBots
from mookao.lab.hosting.log import BotLog
from mookao.rules.times import write_time
from mookao_sdk.bots.online import ProcessSeat, seat_key
from mookao_sdk.types import Hand


class HostedSeat:
    """Its methods raise BotFailed or AskAgain. Any other error is no fault of the bot's."""

    def __init__(self, bots: HostedBots) -> None:
        self._bots, self._seat = bots, ProcessSeat()

    def play(self, hand: Hand, log: BotLog) -> Any:
        self._seat.hear(hand)
        made = next((event["number"] for event in reversed(self._seat.events) if "number" in event), 0)
        log.begin(f"Move {made + 1}")
        with self._bots.in_use(hand["hosting"]["submission_id"]) as bot:
            bot.seats.add(seat_key(hand))
            with bot.thinking(log, hand["hosting"]["turn_seconds"], is_turn=True) as process:
                process.start()  # first, so that the Hand's deadline is true
                return self._seat.play(process, _for_bot(hand))

    def finished(self, hand: Hand, log: BotLog) -> None:
        self._seat.hear(hand)
        log.begin("The end")
        with self._bots.in_use(hand["hosting"]["submission_id"]) as bot:
            bot.seats.discard(seat_key(hand))
            if bot.is_ready:
                with bot.thinking(log, hand["hosting"]["turn_seconds"], is_turn=False) as process:
                    self._seat.finished(process, _for_bot(hand))


def _for_bot(hand: Hand) -> Any:
    """The bot gets no token, and all of a turn's time, however long it has waited for the host."""
    own = {name: value for name, value in hand.items() if name != "hosting"}
    if hand["turn_token"] and hand["table"]:
        seconds = hand["hosting"]["turn_seconds"]
        table = {**hand["table"], "deadline": write_time(now_ms() + round(seconds * 1000))}
        # It moves nothing, but still differs from turn to turn, as bots may expect.
        stand_in = hashlib.sha256(hand["turn_token"].encode()).hexdigest()[:24]
        own |= {"turn_token": stand_in, "seconds_left": seconds, "table": table}
    return own
