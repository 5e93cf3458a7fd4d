"""A submission's files on the host's disk, where the system may clean them away at any time."""

import os
import shutil
from pathlib import Path

from mookao.lab.processes.running import Running
from mookao_sdk.bots.archives import is_zip
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bots.finding import unpack_bot
from mookao_sdk.bots.launch import Launch, python_bot
from mookao_sdk.bots.python.errors import NoSuchBot


class Unpacked:
    """Raises BotFailed if `data` is no bot. Any other error is no fault of the bot's."""

    def __init__(self, running: Running, data: bytes) -> None:
        folder, launch = running.run.new_folder(), None
        try:
            launch = written(data, folder)
            names = [path.relative_to(launch.folder or folder) for path in _all_in(launch.folder or folder)]
            self.launch = running.confine(launch)
        except NoSuchBot as refusal:
            raise BotFailed(f"can't be unpacked. {refusal}") from None
        finally:
            if running.sandbox or launch is None:  # the sandbox has a copy of its own
                shutil.rmtree(folder, ignore_errors=True)
        self._folder = self.launch.folder or folder
        # With no sandbox, a bot may delete its own files.
        self._names = names if running.sandbox else []

    @property
    def is_whole(self) -> bool:
        return self._folder.exists() and all(os.path.lexists(self._folder / name) for name in self._names)

    def delete(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def written(data: bytes, folder: Path) -> Launch:
    """Puts a submission into the empty `folder`. Raises NoSuchBot."""
    if is_zip(data):
        return unpack_bot(data, folder)
    (folder / "bot.py").write_bytes(data)
    return python_bot("bot.py", True, folder=folder)


def _all_in(folder: Path) -> list[Path]:
    return [Path(inside, name) for inside, _, files in os.walk(folder) for name in files]
