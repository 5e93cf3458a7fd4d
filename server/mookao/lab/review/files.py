"""Finds the records in the files and folders that a user names."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mookao.competition import archive_format
from mookao.json_values import Json
from mookao.lab.record_file import export_lines, is_export, parse_record, read_record
from mookao.rules import record_format
from mookao.rules.errors import InvalidInput
from mookao.rules.replay import check_record


def records_in(
    paths: Sequence[Path], encoding: str, say: Callable[[str], None]
) -> Iterator[tuple[str, Json]]:
    """Yields each checked record once, after where it is. Raises InvalidInput."""
    digests = set()
    for path in paths:
        for file in _files_in(path) if path.is_dir() else [path]:
            for where, document in _documents(file, encoding):
                is_record = isinstance(document, dict) and document.get("format") == record_format.FORMAT
                if file != path and not is_record:  # a folder may also hold results or settings
                    say(f"{where} is not a record, and is left out.")
                    continue
                with _at(where):
                    check_record(document)
                if document["digest"] not in digests:
                    digests.add(document["digest"])
                    yield where, document


def _files_in(folder: Path) -> list[Path]:
    """Hidden files, such as those that macOS leaves in a zip, are passed over."""
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if (file.suffix.lower() == ".json" or is_export(file.name))
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and file.is_file()
    ]
    if not files:
        raise InvalidInput(f"{folder} holds no records: no .json file and no export.")
    return files


def _documents(path: Path, encoding: str) -> Iterator[tuple[str, Any]]:
    with _at(str(path)), path.open("rb") as file:
        if is_export(path.name):
            for number, line in export_lines(file, path.name, encoding):
                with _at(f"Line {number}"):
                    document = parse_record(line.encode())
                yield f"{path}, line {number}", document
            return
        document = read_record(file)
    is_archive = isinstance(document, dict) and document.get("format") == archive_format.FORMAT
    if is_archive and isinstance(games := document.get("games"), list):
        for number, game in enumerate(games, 1):
            yield f"{path}, game {number}", game.get("record") if isinstance(game, dict) else game
    else:
        yield str(path), document


@contextmanager
def _at(where: str) -> Iterator[None]:
    try:
        yield
    except InvalidInput as refusal:
        raise InvalidInput(f"{where}: {refusal}") from None
    except OSError as error:
        raise InvalidInput(f"{where}: {error.strerror}.") from None
