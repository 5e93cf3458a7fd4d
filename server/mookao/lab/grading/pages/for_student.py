"""The page for one student. Its template gets only the fields that are named here."""

from collections.abc import Sequence

from mookao.json_values import Json
from mookao.lab.grading.pages.rendering import render
from mookao.lab.grading.pages.scale import Scale
from mookao.lab.grading.pages.turns import told

_WHO = ("name", "external_id", "status", "error")
_BOT = ("version", "sha256", "sent_at", "late", "extension")
_VERDICT = ("games", "score", "interval", "faults", "forfeits", "repeats", "band", "borderline")
_MARK = ("band", "score", "difference", "interval", "reached", "clear")
_FAULT = ("what", "trace", "count", "game")


def student_page(
    grades: Json, student: Json, faults: Sequence[Json], lost: Sequence[Json], language: str
) -> str:
    marks = [{field: mark[field] for field in _MARK} for mark in student["marks"] or ()]
    return render(
        "student.html",
        language,
        grades,
        student={field: student[field] for field in (*_WHO, *_BOT, *_VERDICT)},
        is_from_admin=bool(student["handed_in_by"]),
        marks=marks,
        digits=_digits(student["score"], [mark["score"] for mark in marks]),
        scale=Scale([*(student["interval"] or ()), *(mark["score"] for mark in marks)]),
        faults=[{field: fault[field] for field in _FAULT} for fault in faults],
        lost=[told(game) for game in lost],
    )


def _digits(score: float, marks: Sequence[float]) -> int:
    """Returns enough decimals that a score which misses a mark doesn't seem to equal it."""
    gaps = [abs(score - mark) for mark in marks]
    return next((digits for digits in (3, 4, 5) if not any(1e-9 < gap <= 10**-digits for gap in gaps)), 6)
