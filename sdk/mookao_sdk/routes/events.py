"""A game's events, as a list or as they happen."""

import json
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

from mookao_sdk.errors import MookaoError, Unreachable
from mookao_sdk.retries import FOR_EVER, Retries
from mookao_sdk.routes.base import Routes
from mookao_sdk.routes.games import game_path
from mookao_sdk.types import Event

_QUIET_SECONDS = 15  # the server sends a comment this often
_STREAM = {"Accept": "text/event-stream"}


class EventRoutes(Routes):
    def list_events(
        self, game_id: str, *, after: int = 0, wait: float = 0, page_size: int | None = None
    ) -> Iterator[Event]:
        """Lists the events whose `seq` is above `after`. It waits up to `wait` seconds for the first."""
        return self._items(f"{game_path(game_id)}/events", wait, after=after, limit=page_size)

    def stream_events(self, game_id: str, *, after: int = 0) -> Generator[Event, None, None]:
        """Yields each event once and in order, to the last. It reconnects for as long as it takes."""
        path, retries = f"{game_path(game_id)}/events/stream", Retries(FOR_EVER)
        single = self._with(retry_seconds=0)
        while True:
            try:
                query = {"after": after}
                chunks = single._request(
                    "GET", path, query=query, headers=_STREAM, wait=_QUIET_SECONDS, stream=True
                )
                if chunks is None:
                    return
                with closing(chunks):
                    for event in read_events(chunks):
                        after, retries = event["seq"], Retries(FOR_EVER)
                        yield event
                        if event["type"] in ("finished", "aborted"):
                            return
                raise Unreachable(f"{self.url} closed the stream")
            except MookaoError as error:
                retries.wait_or_raise(error, self._wire.has_answered)


def read_events(chunks: Iterable[bytes]) -> Iterator[Event]:
    """Reads server-sent events. A message that was cut short is dropped."""
    unread, data = b"", list[bytes]()
    for chunk in chunks:
        # As bytes: text would also split at a U+2028 in somebody's name.
        *lines, unread = (unread + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                data.append(line[5:])
            elif data and not line.rstrip(b"\r"):
                yield json.loads(b"\n".join(data))
                data = []
