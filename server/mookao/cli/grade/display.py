"""An exam's results in the terminal."""

import click

from mookao.cli.organiser.times import local_time
from mookao.cli.terminal import printable, show, table_of
from mookao.json_values import Json

_MOST_PAIRS = 20
_LONGEST_NOTE = 200


def print_grades(grades: Json) -> None:
    headings = ("Rank", "Could be", "Name", "Score", "95% interval", "Status", "Games", "Faults")
    show(table_of(headings, map(_cells, grades["students"]), is_narrow=False))
    marks = [
        f"{band['name']} from {band['score']:.1%}{f' ({band_bot})' if (band_bot := band['bot']) else ''}"
        for band in grades["bands"]
    ]
    paragraphs = [
        [f"{one['name']}: {note}" for one in grades["students"] if (note := notes_on(one))],
        [
            f"Bands: {', '.join(marks)}.",
            f"One that isn't borderline is wrong at most {grades['error_rate'] * 100:g} times in 100.",
        ]
        * bool(marks),
        _similar(grades),
        [f"{grades['games']:,} games of {grades['ruleset']} each, against {', '.join(grades['against'])}"],
    ]
    for lines in filter(None, paragraphs):
        click.echo("\n".join(["", *map(printable, lines)]))


def notes_on(student: Json) -> str:
    error = (student["error"] or "").partition("\n")[0]
    notes = [
        error if len(error) <= _LONGEST_NOTE else f"{error[:_LONGEST_NOTE]}…",
        student["late"] and student["status"] != "missing" and "It was handed in late.",
        student["extension"] and f"Own deadline: {local_time(student['extension'])}.",
        student["handed_in_by"] and f"It was handed in by {student['handed_in_by']}.",
        student["repeats"] is False and "The bot doesn't repeat its moves.",
        student["forfeits"] and f"It kept crashing or hanging, and forfeited {student['forfeits']:,} games.",
    ]
    return " ".join(note for note in notes if note)


def _cells(student: Json) -> tuple[object, ...]:
    if student["status"] != "graded":
        return "", "", student["name"], "", "", student["status"], "", ""
    (best, worst), (low, high) = student["rank_interval"], student["interval"]
    band = f"band {student['band']}" if student["band"] else "no band" if student["marks"] else "graded"
    return (
        *(student["rank"], f"{best} to {worst}", student["name"]),
        *(f"{student['score']:.1%}", f"{100 * low:.1f} to {100 * high:.1f}"),
        f"{band}, borderline" if student["borderline"] else band,
        *(f"{student['games']:,}", f"{student['faults']:,}"),
    )


def _similar(grades: Json) -> list[str]:
    pairs = [
        f"  {' and '.join(one['bots'])}: "
        + (
            "identical files"
            if one["identical"]
            else f"alike in {one['agreement']:.1%} of {one['choices']:,} choices"
        )
        for one in grades["similar"]
    ]
    if not pairs:
        return []
    usual = grades["usual_agreement"]
    return [
        "Similar bots. This is evidence for a person to look at, and no proof: two can have one idea.",
        *pairs[:_MOST_PAIRS],
        *[f"  And {len(pairs) - _MOST_PAIRS:,} more pairs."] * (len(pairs) > _MOST_PAIRS),
        *([] if usual is None else [f"  The usual pair here is alike in {usual:.0%}."]),
    ]
