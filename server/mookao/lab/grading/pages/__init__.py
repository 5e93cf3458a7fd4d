"""The pages that a lecturer files: one for the class, and one for each student."""

from collections.abc import Sequence
from html import escape
from typing import Any

Json = dict[str, Any]


def class_page(grades: Json, language: str) -> str:
    rows = "".join(f"<li>{escape(each['name'])}: {each['score']}" for each in grades["students"])
    return f'<!doctype html><html lang="{language}"><meta charset="utf-8"><ul>{rows}</ul>'


def student_page(
    grades: Json, student: Json, faults: Sequence[Json], lost: Sequence[Json], language: str
) -> str:
    return f'<!doctype html><html lang="{language}"><meta charset="utf-8">{escape(student["name"])}: {student["score"]}'
