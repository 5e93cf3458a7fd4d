"""`mookao grade --check`"""

import json
from dataclasses import replace
from pathlib import Path

import click

from mookao.cli.grade.playing import blaming_opponents
from mookao.cli.lab.progress import progress_bar
from mookao.cli.organiser.people import find_student
from mookao.cli.terminal import printable
from mookao.lab.grading.appeal import Appeal
from mookao.lab.grading.folder import ExamFolder
from mookao.lab.grading.workers import Workers
from mookao.lab.processes.reaper import reaping
from mookao.lab.processes.running import Limits, running_bots
from mookao.rules.errors import InvalidInput

_AGREED = {
    "played_again": "Played again, all {games:,} games agree move for move. The score is {score:.2%}.",
    "stored_moves": "The bot or an opponent doesn't repeat its moves, so the stored ones were verified. "
    "They are legal on the exam's deals, and all {games:,} games agree with the score of {score:.2%}.",
    "tried_again": "The bot was tried again, and fails as it did, which agrees with the grades.",
}


def check_student(path: Path, wanted: str, limits: Limits, as_json: bool) -> None:
    """Exits with 1 unless the grade stands."""
    folder = ExamFolder(path)
    contents, grades = folder.contents(), folder.grades()
    if contents is None or grades is None:
        raise InvalidInput(f"{path} holds no finished exam. Name the folder that `grade --out` wrote.")
    student, exam = find_student(grades["students"], wanted), contents.exam
    if student["sha256"] not in contents.bots:
        raise InvalidInput(f"{student['name']} has no games to check. {student['error']}".splitlines()[0])
    appeal = Appeal(folder, exam, contents.bots[student["sha256"]], student)
    repeats = student["repeats"] and grades["opponents_repeat"]
    method = "tried_again" if student["status"] == "failed" else "played_again" if repeats else "stored_moves"
    limits = replace(limits, load_seconds=exam.load_seconds, memory_mb=exam.memory, hidden=[path])
    with progress_bar(student["games"]) as bar:

        def show(games: int) -> None:
            bar.update(bar.task_ids[0], completed=games)

        finding = "" if method == "tried_again" else appeal.verify_stored(show)
        if method != "stored_moves" and not finding:
            # A worker has a sandbox of its own. This one is only tried, so that a failure is explained.
            with (
                reaping() as run,
                running_bots(run, limits),
                Workers(run, limits, 1) as workers,
                blaming_opponents(grades["against"]),
            ):
                finding = (
                    appeal.play_again(workers, run.folder, show) if repeats else appeal.fail_again(workers)
                )
    if as_json:
        own = {name: student[name] for name in ("name", "external_id", "sha256", "games", "score")}
        click.echo(json.dumps({**own, "agrees": not finding, "method": method, "finding": finding or None}))
    else:
        verdict = f"The check fails. {finding}" if finding else _AGREED[method].format_map(student)
        click.echo(printable(f"{student['name']}: {verdict}"))
    if finding:
        raise SystemExit(1)
