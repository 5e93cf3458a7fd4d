"""Takes the turns of all the club's submissions, in one loop round `/v1/turns`."""

import time
from collections import deque
from contextlib import suppress
from queue import Empty

from mookao.cli.host.client import HostClient
from mookao.json_values import Json
from mookao.lab.hosting.bots import Bots
from mookao.lab.hosting.seat import Turn

_BATCH = 256
_MOVES_AT_ONCE = 64  # even the longest then fit in a request
_MOST_IN_HAND = 2000
_WAIT_SECONDS = 20
_GATHER_SECONDS = 0.02  # a move waits so long for others, since a request costs far more than a move
_LOOK_AGAIN_SECONDS = 0.1  # while slow bots think, for other games' turns
_MOST_LOGS_WAITING = 2000


class Turns:
    def __init__(self, client: HostClient, bots: Bots) -> None:
        self.logs: deque[Json] = deque(maxlen=_MOST_LOGS_WAITING)  # for the server
        self._client, self._bots = client, bots
        self._thinking: set[Turn] = set()
        self._outbox: list[Turn] = []
        self._cursor = "now"
        self._events = "new"

    def run(self) -> None:
        while not self._client.has_stopped.is_set():
            try:
                self._gather(self._exchange())
            except Exception as error:  # if it is final, the next check-in meets it too
                self._client.note_trouble(error)

    def _exchange(self) -> set[Turn]:
        """Returns the turns that are new."""
        sent, held = self._outbox[:_MOVES_AT_ONCE], [*self._thinking, *self._outbox[_MOVES_AT_ONCE:]]
        may_wait = not held and self._cursor != "now"  # a request that waits can't be called back
        asked = {
            "moves": list(map(_as_sent, sent)),
            "thinking": [turn.token for turn in held if turn.token],
            "wait": _WAIT_SECONDS if may_wait else 0,
            "limit": _BATCH,
            "events": self._events,
            "finished_after": self._cursor,
        }
        answer = self._client.ask("POST", "/v1/turns", json=asked)
        del self._outbox[: len(sent)]
        for turn, result in zip(sent, answer["results"], strict=True):
            turn.result = result
        hands = [*answer["turns"][: max(0, _MOST_IN_HAND - len(held))], *answer["finished"]]
        added = [self._bots.add(hand, self._events == "all") for hand in hands]
        self._cursor, self._events = answer["finished_cursor"], "all" if None in added else "new"
        self._thinking.update(new := set(filter(None, added)))
        return new

    def _gather(self, new: set[Turn]) -> None:
        """Until the new turns are done, or it is time to send what there is, or to ask for more."""
        began = time.monotonic()
        with suppress(Empty):
            while self._thinking:
                patience = (_GATHER_SECONDS if new else 0) if self._outbox else _LOOK_AGAIN_SECONDS
                turn = self._bots.done.get(timeout=max(0, began + patience - time.monotonic()))
                self._thinking.discard(turn)
                new.discard(turn)
                if turn.move:
                    self._outbox.append(turn)
                elif turn.token is None and (text := turn.seat.log.text):
                    self.logs.append(
                        {"game_id": turn.hand["game_id"], "seat": turn.hand["seat"], "text": text}
                    )


def _as_sent(turn: Turn) -> Json:
    move = {"game_id": turn.hand["game_id"], "turn_token": turn.token, "move": turn.move}
    return move | {"fallback": True} if turn.is_fallback else move
