"""The page for the whole class."""

from collections import Counter
from statistics import mode

from mookao.json_values import Json
from mookao.lab.grading.pages.rendering import render
from mookao.lab.grading.pages.scale import Scale, digits_for
from mookao.lab.grading.pages.similar import groups_of


def class_page(grades: Json, language: str) -> str:
    students = grades["students"]
    graded = [student for student in students if student["status"] == "graded"]
    names = {student["name"] for student in students}
    drawn = [end for student in graded for end in student["interval"]]
    drawn += (mark["score"] for student in graded for mark in student["marks"] or ())
    # The heading shows the marks as most rows have them, since they shift with the number of games.
    marks = {student["games"]: student["marks"] or () for student in graded}
    usual_marks = marks[mode(student["games"] for student in graded)] if graded else ()
    groups = groups_of(grades["similar"], names)
    return render(
        "class.html",
        language,
        grades,
        students=students,
        graded=graded,
        names=names,
        scale=Scale(drawn),
        usual_marks=usual_marks,
        digits_for=digits_for,
        in_band=Counter(student["band"] for student in graded),
        borderline_in_band=Counter(student["band"] for student in graded if student["borderline"]),
        open_deadlines=grades["open_deadlines"],
        groups=groups,
        group_of={name: number for number, group in enumerate(groups, 1) for name in group.names},
        usual_agreement=grades["usual_agreement"],
    )
