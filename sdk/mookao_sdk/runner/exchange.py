"""How the runner exchanges its moves for turns: by /v1/turns."""

import threading
import time
from collections.abc import Sequence
from typing import NamedTuple

from mookao_sdk.errors import MookaoError
from mookao_sdk.one_game import WAIT_SECONDS
from mookao_sdk.routes.api import Api
from mookao_sdk.types import BatchMove, Turns

_MOST_THINKING = 2048
_PAUSE_SECONDS = 0.5


class Asked(NamedTuple):
    """The fields are those of /v1/turns."""

    moves: Sequence[BatchMove] = ()
    thinking: Sequence[str] = ()
    wait: float = 0
    limit: int = 1
    events: str = "none"
    finished_after: str | None = None


class Exchange:
    """A turn is offered in every answer, with a new Hand, unless it is closed or is among `thinking`.

    Every answer that counts comes from one request at a time, so no turn is seen out of order. While the bot
    is thinking in other threads, a second request waits for news, and only ever sets `wake`.
    """

    def __init__(self, client: Api, managed: bool, wake: threading.Event) -> None:
        self._client, self._managed, self._wake = client, managed, wake
        self._is_listening = False

    def take_turns(self, asked: Asked) -> Turns:
        return self._request(asked)

    def wake_at_news(self, thinking: Sequence[str], cursor: str | None) -> None:
        if not self._is_listening:
            self._is_listening = True
            asked = Asked(thinking=thinking, wait=WAIT_SECONDS, finished_after=cursor)
            threading.Thread(target=self._listen, args=[asked], name="mookao-listener", daemon=True).start()

    def close(self) -> None:
        """A request that is still waiting ends by itself."""

    def _listen(self, asked: Asked) -> None:
        try:
            self._request(asked)
        except MookaoError:
            time.sleep(_PAUSE_SECONDS)  # if it lasts, the loop's own request meets it too
        finally:
            self._is_listening = False
            self._wake.set()

    def _request(self, asked: Asked) -> Turns:
        return self._client.take_turns(
            asked.moves,
            thinking=asked.thinking[:_MOST_THINKING],
            wait=asked.wait,
            limit=max(1, asked.limit),
            events=asked.events,
            finished_after=asked.finished_after,
            managed=self._managed,
        )
