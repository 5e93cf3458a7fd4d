"""One seat of one game, as the host plays it."""

import hashlib
from contextlib import suppress
from typing import Any

from mookao.lab.hosting.bot import HostTrouble
from mookao.lab.hosting.bots import HostedBots
from mookao.lab.hosting.log import BotLog
from mookao.lab.processes.timed_bot import Clock
from mookao_sdk.bots.online import ProcessSeat, seat_key
from mookao_sdk.types import Hand


class HostedSeat:
    """Its methods raise BotFailed or AskAgain. Any other error is no fault of the bot's."""

    def __init__(self, bots: HostedBots) -> None:
        self._bots, self._seat = bots, ProcessSeat()
        self._clock: Clock | None = None

    def play(self, hand: Hand, log: BotLog) -> Any:
        self._seat.hear(hand)
        made = next((event["number"] for event in reversed(self._seat.events) if "number" in event), 0)
        log.begin(f"Move {made + 1}")
        with self._bots.in_use(hand["hosting"]["submission_id"]) as bot:
            bot.seats.add(seat_key(hand))
            with bot.thinking(hand, log, clock := self._clock_in(hand)) as process:
                # It has all of its time, however long it has waited for the host.
                clock.show_in(own := _for_bot(hand))
                return self._seat.play(process, own)

    def finished(self, hand: Hand, log: BotLog) -> None:
        self._seat.hear(hand)
        log.begin("The end")
        with self._bots.in_use(hand["hosting"]["submission_id"]) as bot:
            bot.seats.discard(seat_key(hand))
            if bot.is_ready:
                with suppress(HostTrouble), bot.thinking(hand, log, self._clock_in(hand)) as process:
                    self._seat.finished(process, _for_bot(hand))

    def _clock_in(self, hand: Hand) -> Clock:
        self._clock = self._clock or Clock(hand["hosting"]["turn_seconds"], hand["hosting"]["game_seconds"])
        return self._clock


def _for_bot(hand: Hand) -> Any:
    own = {name: value for name, value in hand.items() if name != "hosting"}
    if hand["turn_token"]:
        # It moves nothing, but still differs from turn to turn, as bots may expect.
        own["turn_token"] = hashlib.sha256(hand["turn_token"].encode()).hexdigest()[:24]
    return own
