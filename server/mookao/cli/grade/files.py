"""What the lecturer files and hands out: the tables, the gradebook and the pages."""

import json
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from mookao.cli.files import free_name, save_file
from mookao.cli.terminal import warn
from mookao.csv_out import Delimiter, write_csv
from mookao.json_values import Json
from mookao.lab.grading.grades import Candidate
from mookao.lab.grading.grading import Grading
from mookao.lab.grading.pages import class_page, student_page
from mookao.lab.grading.stored_games import read_games, replayed
from mookao.rules.errors import InvalidInput
from mookao.uploads.downloads.saved import NOTHING_HANDED_IN
from mookao.uploads.gradebooks import Gradebook, Person, read_gradebook
from mookao.uploads.rosters import MAX_BYTES

SAVED = ("grades.*", "class.html", "students")
_COLUMNS = (
    *("name", "external_id", "status", "band", "borderline", "score", "score_low", "score_high"),
    *("rank", "rank_best", "rank_worst", "games", "faults", "forfeits", "repeats", "version", "sent_at"),
    *("late", "extension", "handed_in_by", "similar_to", "error"),
)
_LOST_GAMES = 3
_MOST_NAMED = 5


class GradebookFile:
    """It is read and matched before any game is played. Raises InvalidInput."""

    def __init__(self, path: Path, encoding: str | None, heading: str, bands: Sequence[str]) -> None:
        try:
            with open(path, "rb") as file:
                self._book: Gradebook = read_gradebook(file.read(MAX_BYTES + 1), encoding)
        except OSError as error:
            raise InvalidInput(f"Can't read {path}: {error.strerror}.") from None
        self._heading = heading
        self.column = self._book.check(heading, bands)
        self.name = f"gradebook-filled{path.suffix}"
        self._rows: list[int | None] = []

    def match(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Returns those who are in the gradebook, and have no bot."""
        people = [Person(one.own_name or one.name, one.external_id, one.site_id) for one in candidates]
        self._rows = self._book.match(people)
        if candidates and all(row is None for row in self._rows):
            raise InvalidInput("The gradebook has a row for none of these students. Is it this course's?")
        for one, row in zip(candidates, self._rows, strict=True):
            if row is None:
                warn(f"Warning: {one.name} has no row in the gradebook, and is only in the other files.")
            else:
                one.external_id = one.external_id or self._book.people[row].external_id
        others = (person for row, person in enumerate(self._book.people) if row not in self._rows)
        return [Candidate(*person, error=NOTHING_HANDED_IN, is_missing=True) for person in others]

    def filled(self, students: Sequence[Json]) -> bytes:
        """A cell has the band, or with no bands the score. Any other is left for the lecturer."""
        grades = {
            row: one["band"] if one["marks"] else round(100 * one["score"], 2)
            for one, row in zip(students, self._rows, strict=False)
            if row is not None and one["status"] == "graded"
        }
        return self._book.filled(
            self._heading, {row: grade for row, grade in grades.items() if grade is not None}
        )


def save_grades(grading: Grading, grades: Json, language: str, delimiter: Delimiter) -> None:
    folder, taken = grading.folder.path, set[str]()
    for stale in folder.glob("students/*.html"):
        stale.unlink()
    for student in grades["students"]:
        student["page"] = f"students/{free_name(student['name'], taken)}.html"
        page = student_page(grades, student, *_faults_and_losses(grading, grades, student), language)
        save_file(folder / student["page"], page.encode())
    save_file(folder / "class.html", class_page(grades, language).encode())
    rows = [_row(student, grades["similar"]) for student in grades["students"]]
    save_file(folder / "grades.csv", write_csv(_COLUMNS, rows, delimiter))
    save_file(folder / "grades.json", f"{json.dumps(grades, indent=1)}\n".encode())


def _faults_and_losses(grading: Grading, grades: Json, student: Json) -> tuple[list[Json], list[Json]]:
    if student["status"] != "graded":
        return [], []
    exam, key = grading.exam, student["sha256"]
    games = read_games(grading.folder.games_file(grading.bots[key]))
    losses = (game for game in games if exam.points_in(game.number, game.places) < exam.most_points / 2)
    lost = [
        {
            "number": game.number,
            "seat": exam.seat_in(game.number),
            "opponent": grades["against"][exam.opponent_in(game.number)],
            "record": replayed(exam, game).record(),
        }
        for game in islice(losses, _LOST_GAMES)
    ]
    kinds = grading.sittings[key].kinds_of_fault
    return [{"what": k.what, "trace": k.trace, "count": k.count, "game": k.game} for k in kinds], lost


def _row(student: Json, similar: Sequence[Json]) -> list[str | float | None]:
    name = student["name"]
    others = [other for pair in similar if name in pair["bots"] for other in pair["bots"] if other != name]
    cells = student | {
        **dict(zip(("score_low", "score_high"), student["interval"] or (), strict=False)),
        **dict(zip(("rank_best", "rank_worst"), student["rank_interval"] or (), strict=False)),
        "similar_to": ", ".join([*others[:_MOST_NAMED], *["…"] * (len(others) > _MOST_NAMED)]),
        "error": (student["error"] or "").partition("\n")[0],
    }
    return [int(cell) if isinstance(cell := cells.get(column), bool) else cell for column in _COLUMNS]
