"""Turns a submission's bytes into a bot that can be started."""

import secrets
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from mookao.lab.processes.bot import BotProcess
from mookao.lab.processes.failure import BotFailed
from mookao.lab.processes.interpreter import Interpreter
from mookao.lab.processes.launch import Launch, folder_bot, python_bot
from mookao.lab.processes.process import Log
from mookao.lab.processes.running import Running
from mookao.uploads.bot_files import BotFiles, UnreadableBot


@dataclass(frozen=True)
class Launcher:
    running: Running
    python: Interpreter
    load_seconds: float

    def unpack(self, data: bytes) -> Launch:
        """Raises BotFailed; or OSError or InvalidInput, which are no fault of the bot's."""
        folder, sandbox = Path(tempfile.mkdtemp(dir=self.running.folder)), self.running.sandbox
        launch = None
        try:
            files = BotFiles(data)
            _write(files, folder)
            own = (
                folder_bot(folder)
                if files.start == "run"
                else python_bot(files.start, True, "", folder, self.python)
            )
            launch = sandbox.enclose(own) if sandbox else own
            return launch
        except UnreadableBot as refusal:
            raise BotFailed(f"can't be unpacked. {refusal}") from None
        finally:
            if sandbox or launch is None:
                shutil.rmtree(folder, ignore_errors=True)

    def process(self, launch: Launch, log: Log) -> BotProcess:
        """It starts when it is first asked. Set its `turn_seconds` before that."""
        watchdog, seed = self.running.watchdog, secrets.randbits(32)
        return BotProcess(launch, watchdog, 0, log=log, load_seconds=self.load_seconds, seed=seed)


def delete_files(launch: Launch) -> None:
    if folder := launch.copy or launch.folder:
        shutil.rmtree(folder, ignore_errors=True)


def _write(files: BotFiles, folder: Path) -> None:
    links = {}
    for file in files:
        path = folder.joinpath(*file.place)
        path.parent.mkdir(parents=True, exist_ok=True)
        if file.link_to is None:
            path.write_bytes(file.content)
            path.chmod(0o755)  # a zip from Windows has no run bits
        else:
            links[path] = file.link_to
    for path, target in links.items():  # last, so that nothing is written through one
        path.symlink_to(target)
