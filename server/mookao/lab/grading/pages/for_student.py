"""The page for one student. Its template gets only the fields that are named here."""

from collections.abc import Sequence

from mookao.json_values import Json
from mookao.lab.grading.pages.rendering import render
from mookao.lab.grading.pages.scale import Scale, digits_for
from mookao.lab.grading.pages.turns import told

_WHO = ("name", "external_id", "status", "error")
_BOT = ("version", "sha256", "files", "sent_at", "late", "extension")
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
        digits=digits_for(student),
        scale=Scale([*(student["interval"] or ()), *(mark["score"] for mark in marks)]),
        faults=[{field: fault[field] for field in _FAULT} for fault in faults],
        lost=[told(game) for game in lost],
    )
