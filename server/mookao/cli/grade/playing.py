"""Plays an exam's games, and shows how far they are."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from mookao.cli.lab.loading import blame
from mookao.cli.lab.progress import progress_bar
from mookao.cli.terminal import terminal, warn
from mookao.lab.durations import in_words
from mookao.lab.grading.grading import Grading
from mookao.lab.grading.table import OpponentFailed
from mookao.lab.grading.workers import Workers

_LINE_EVERY_SECONDS = 30  # where there is no terminal for a bar


def play(grading: Grading, workers: Workers, jobs: int, has_bands: bool) -> None:
    with progress_bar(len(grading.to_practise)) as bar:
        bar.update(task := bar.task_ids[0], description="Trying the bots")
        for _ in grading.practise(workers):
            bar.advance(task)
    grading.add_ismcts_if_needed()
    least, played, said_at = grading.games_to_play(), dict[str, int](), time.monotonic()
    _forecast(grading, least, jobs, has_bands)

    def on_played(key: str, games: int) -> None:
        nonlocal said_at
        played[key] = games
        if games > least.get(key, 0):  # it is playing on
            least[key] = next(end for end in ends if end >= games)
        done, total = sum(played.values()), sum(least.values())
        bar.update(bar.task_ids[0], completed=done, total=total)
        if not is_terminal and time.monotonic() > said_at + _LINE_EVERY_SECONDS:
            said_at = time.monotonic()
            warn(f"Played {done:,} of {total:,} games.")

    ends = [rounds * grading.exam.games_a_round for rounds in grading.exam.looks]
    is_terminal = terminal(stderr=True).is_terminal
    with progress_bar(sum(least.values())) as bar:
        grading.sit(workers, on_played)


@contextmanager
def blaming_opponents(names: Sequence[str]) -> Iterator[None]:
    try:
        yield
    except OpponentFailed as failed:
        error = blame(f"The opponent {names[failed.opponent]}", failed.failure)
        raise click.ClickException(
            f"{error.message}\nIts faults would raise grades, so the exam stops."
        ) from None


def _forecast(grading: Grading, games: dict[str, int], jobs: int, has_bands: bool) -> None:
    if kept := len(grading.sittings.keys() - games.keys()):
        warn(f"Resuming. Bots whose games are kept: {kept:,}.")
    if not all(practice.opponents_repeat for practice in grading.practice.values()):
        warn("Warning: an opponent doesn't repeat its moves, so equal bots may get unequal scores.")
    if not games:
        return
    exam, seconds = (
        grading.exam,
        [count * grading.practice[key].seconds_a_game for key, count in games.items()],
    )
    needed = max(sum(seconds) / jobs, *seconds)
    warn(f"Each student plays {exam.games:,} games. That will take {in_words(needed)}, with --jobs {jobs}.")
    if has_bands and exam.max_games > exam.games:
        longest = in_words(needed * exam.max_games / exam.games)
        warn(
            f"One who is near a mark plays on, up to {exam.max_games:,}. If all are, it will take {longest}."
        )
