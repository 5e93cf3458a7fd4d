"""`mookao-bot --records`"""

import json
import tempfile
from pathlib import Path

from mookao_sdk.client import Client
from mookao_sdk.errors import ApiError, MookaoError, printable
from mookao_sdk.files import whole_file
from mookao_sdk.retries import log
from mookao_sdk.routes.base import segment


class RecordFolder:
    """Raises MookaoError unless it can be written in. What it already holds stays."""

    def __init__(self, name: str) -> None:
        self._as_named = Path(name)
        self._path = self._as_named.absolute()  # a bot's folder becomes the current one
        self._unsaved: set[str] = set()
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self._path).close()
        except OSError as error:
            raise MookaoError(f"Can't save records in {printable(name)}: {error.strerror}.") from None

    def save(self, client: Client, game_id: str) -> str | None:
        """Returns the file's name. If saving fails, the other games go on, and `finish` tries again."""
        self._unsaved.add(game_id)
        try:
            return self._save(client._with(retry_seconds=0), game_id)
        except MookaoError as error:
            log.warning(
                "Game %s: its record is not saved yet, and is tried again at the end. %s", game_id, error
            )
            return None

    def finish(self, client: Client) -> None:
        """Raises MookaoError if any record is still missing."""
        why = None
        for game_id in sorted(self._unsaved):
            try:
                self._save(client, game_id)
            except MookaoError as error:
                why = error
                if not isinstance(error, ApiError) or error.status >= 500:
                    break  # the rest would fare no better
        if why:
            raise MookaoError(
                f"The records of {printable(', '.join(sorted(self._unsaved)))} were not saved. {why}"
            )

    def _save(self, client: Client, game_id: str) -> str:
        name = f"{segment(game_id)}.json"
        text = json.dumps(client.get_record(game_id), ensure_ascii=False) + "\n"
        try:
            with whole_file(self._path / name) as file:
                file.write(text.encode())
        except OSError as error:
            raise MookaoError(
                f"Can't write {printable(str(self._as_named / name))}: {error.strerror}."
            ) from None
        self._unsaved.remove(game_id)
        return str(self._as_named / name)
