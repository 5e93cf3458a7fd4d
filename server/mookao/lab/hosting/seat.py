"""One seat of one game, as the host keeps it."""

import hashlib
from dataclasses import dataclass, field

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.lab.hosting.log import BotLog
from mookao.lab.match import MAX_FAULTS
from mookao.lab.processes.failure import BotFailed, illegal_move, not_a_move
from mookao.rules.move import TURN_MOVES
from mookao.rules.times import write_time


@dataclass(eq=False)
class Turn:
    """Or, with no `token`, the game's end."""

    seat: "Seat"
    hand: Json
    move: Json | None = None
    is_fallback: bool = False
    result: Json | None = None  # the server's, of that move

    @property
    def token(self) -> str | None:
        token: str | None = self.hand["turn_token"]
        return token


@dataclass(eq=False)
class Seat:
    events: list[Json] = field(default_factory=list)  # all, since a bot that is restarted needs them again
    told: int = 0  # the seq of the last that the bot needn't be given again
    told_before: int = 0  # its last move, which may yet be refused
    faults: int = 0
    last: Turn | None = None
    log: BotLog = field(default_factory=BotLog)

    def hear(self, events: list[Json], are_all: bool) -> bool:
        """False if some before these are missing, as in a game that another host began."""
        known = self.events[-1]["seq"] if self.events else 0
        if events and events[0]["seq"] > known + 1 and not are_all:
            return False
        self.events += (event for event in events if event["seq"] > known)
        return True

    def for_bot(self, hand: Json, wanted: str) -> Json:
        """With no token, and with all of a turn's time, however long it has waited for the host."""
        own = {name: value for name, value in hand.items() if name not in ("hosting", "events")}
        if hand["turn_token"]:
            seconds = hand["hosting"]["turn_seconds"]
            table = hand["table"] | {"deadline": write_time(now_ms() + round(seconds * 1000))}
            # It moves nothing, but still differs from turn to turn, as bots may expect.
            stand_in = hashlib.sha256(hand["turn_token"].encode()).hexdigest()[:24]
            own |= {"turn_token": stand_in, "seconds_left": seconds, "table": table}
        if wanted != "none":
            after = self.told if wanted == "new" else 0
            own["events"] = [event for event in self.events if after < event["seq"] <= hand["version"]]
        return own

    def refusal(self, hand: Json) -> BotFailed | None:
        """If this very turn is offered again, the bot's move did nothing."""
        last = self.last
        if not (
            last
            and last.result
            and (last.token, last.hand["version"]) == (hand["turn_token"], hand["version"])
        ):
            return None
        if last.result["status"] < 400:
            return illegal_move(last.move, "made_already", "It must now play, draw or pass.")
        detail, reason = last.result["detail"], last.result.get("reason")
        return illegal_move(last.move, reason, detail) if reason else not_a_move(last.move, detail)

    def fall_back(self, turn: Turn, failure: BotFailed) -> None:
        self.faults += 1
        is_last = self.faults >= MAX_FAULTS
        turn.move, turn.is_fallback = {"type": "resign"} if is_last else _mildest_move(turn.hand), True
        self.log.fault(failure)
        self.log.say(f"Fault {self.faults} of {MAX_FAULTS}: the host sent a {turn.move['type']} for it.")

    def next_move_number(self) -> int:
        return 1 + next((int(event["number"]) for event in reversed(self.events) if "number" in event), 0)


def _mildest_move(hand: Json) -> Json:
    """As at a time-out."""
    moves: list[Json] = [move for move in hand["legal_moves"] if move["type"] in TURN_MOVES]
    singles = ({"type": "play", "cards": [card]} for card in hand["cards"])
    playable = [move.get("cards") for move in moves]
    if moves[-1]["type"] != "play":
        return moves[-1]
    return next((move for move in singles if move["cards"] in playable), moves[0])
