"""The folder that keeps an exam, so that it can be resumed and appealed. docs/grading.md has its format."""

from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from mookao.json_values import Json
from mookao.lab.grading.exam import Exam
from mookao.lab.grading.frozen import FrozenBot
from mookao.lab.grading.sitting import Sitting
from mookao.rules.errors import InvalidInput
from mookao.rules.registry import earlier_values
from mookao_sdk.files import whole_file

FORMAT_VERSION = 1
T = TypeVar("T")


class _Versioned(Struct):
    format_version: int


class Contents(_Versioned):
    set_at: str
    exam: Exam
    bots: dict[str, FrozenBot]  # by id


class ExamFolder:
    """Its methods raise InvalidInput. A file is there whole or not at all."""

    def __init__(self, path: Path) -> None:
        self.path, self.shelf = path, path / "bots"

    def prepare(self) -> None:
        for own in (self.shelf, self.path / "games"):
            own.mkdir(0o700, exist_ok=True)
        for unfinished in self.path.glob("games/.*.part"):
            unfinished.unlink()

    def contents(self) -> Contents | None:
        found = self._read("exam.json", _Versioned)
        if found and found.format_version > FORMAT_VERSION:
            raise InvalidInput(f"{self.path} holds the exam of a later release of MooKao. Use that one.")
        if contents := self._read("exam.json", Contents):  # a later house rule must not change its games
            rules = earlier_values(contents.exam.ruleset) | contents.exam.rules
            contents.exam = replace(contents.exam, rules=rules)
        return contents

    def save_contents(self, contents: Contents) -> None:
        self._write("exam.json", msgspec.json.format(msgspec.json.encode(contents)))

    def grades(self) -> Json | None:
        return self._read("grades.json", dict)

    def games_file(self, bot: FrozenBot) -> Path:
        return self.path / "games" / f"{bot.file_name}.ndjson.gz"

    def sitting(self, bot: FrozenBot) -> Sitting | None:
        return self._read(f"games/{bot.file_name}.json", Sitting) if self.games_file(bot).exists() else None

    def save_sitting(self, bot: FrozenBot, sitting: Sitting) -> None:
        self._write(f"games/{bot.file_name}.json", msgspec.json.encode(sitting))

    def forget_sitting(self, bot: FrozenBot) -> None:
        """Call it before the games are written again, or an interruption could leave the two at odds."""
        (self.path / f"games/{bot.file_name}.json").unlink(missing_ok=True)

    def _read(self, name: str, kind: type[T]) -> T | None:
        try:
            return msgspec.json.decode((self.path / name).read_bytes(), type=kind)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise InvalidInput(f"Can't read {self.path / name}: {error.strerror}.") from None
        except (ValueError, RecursionError) as error:
            raise InvalidInput(f"{self.path / name} is damaged: {error}.") from None

    def _write(self, name: str, content: bytes) -> None:
        try:
            with whole_file(self.path / name, 0o600) as file:
                file.write(content + b"\n")
        except OSError as error:
            raise InvalidInput(f"Can't write {self.path / name}: {error.strerror}.") from None
