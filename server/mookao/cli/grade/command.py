"""`mookao grade`"""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from mookao.cli import options
from mookao.cli.client import token_option, url_option
from mookao.cli.files import FILE, delimiter_option, make_room, save_file
from mookao.cli.grade import setting, sources
from mookao.cli.grade.checking import check_student
from mookao.cli.grade.display import print_grades
from mookao.cli.grade.files import SAVED, GradebookFile, save_grades
from mookao.cli.grade.playing import blaming_opponents, play
from mookao.cli.lab.limits import limits_options
from mookao.cli.organiser.target import Target, find
from mookao.cli.terminal import printable, warn
from mookao.clock import now_ms
from mookao.csv_out import Delimiter
from mookao.json_values import Json
from mookao.lab.grading.exam import Exam
from mookao.lab.grading.folder import FORMAT_VERSION, Contents, ExamFolder
from mookao.lab.grading.frozen import FrozenBot
from mookao.lab.grading.grades import Candidate, grades_of
from mookao.lab.grading.grading import Grading, NamedBot
from mookao.lab.grading.workers import Workers
from mookao.lab.processes.reaper import reaping
from mookao.lab.processes.running import Limits, Running, running_bots
from mookao.rules.errors import InvalidInput
from mookao.rules.registry import settle_options
from mookao.rules.times import write_time

GAMES, MOST_GAMES = 10_000, 1_000_000
_TIMES_AS_MANY = 4  # for a student near a mark
_OF_A_LADDER = ("ruleset", "rules", "table_size", "turn_seconds", "game_seconds")
_FOR_A_CHECK = {"source", "check", "as_json", "python", "share", "no_sandbox"}
_FOLDER = click.Path(file_okay=False, path_type=Path)


@dataclass
class Flags:
    source: str | None
    club_id: str | None
    ladder_id: str | None
    url: str | None
    token: str | None
    against: tuple[str, ...]
    marks: dict[str, float | str]
    games: int
    max_games: int | None
    gradebook: Path | None
    gradebook_column: str
    encoding: str | None
    out: Path | None
    language: str
    delimiter: Delimiter
    seed: str | None
    jobs: int


@click.command()
@click.argument("source", required=False)
@click.option("--club", "club_id", metavar="ID", help="Grade what its members have handed in.")
@click.option("--ladder", "ladder_id", metavar="ID", help="Take the game and its times from this ladder.")
@url_option
@token_option("a club admin's")
@click.option(
    "--against", multiple=True, default=["greedy"], metavar="BOT", help="An opponent. May be repeated."
)
@click.option(
    "--band",
    "marks",
    multiple=True,
    metavar="NAME=MARK",
    callback=setting.read_bands,
    help="A band, and the score or the bot that marks it, as 5=0.60 or 4=greedy. May be repeated.",
)
@click.option("--games", type=click.IntRange(1, MOST_GAMES), default=GAMES, help="For each student.")
@click.option(
    "--max-games",
    type=click.IntRange(1, _TIMES_AS_MANY * MOST_GAMES),
    help=f"For one whose band is unclear.  [default: {_TIMES_AS_MANY} times --games]",
)
@click.option("--gradebook", type=FILE, help="The course site's export, to be filled in.")
@click.option("--gradebook-column", default="MooKao", metavar="HEADING", help="The column to add or fill.")
@click.option("--encoding", metavar="NAME", help="Of a text gradebook, such as cp1250.  [default: UTF-8]")
@click.option("--out", type=_FOLDER, help="The folder that keeps the exam. Name it again to resume.")
@options.language_option
@delimiter_option
@click.option(
    "--check", type=_FOLDER, help="Check the games of one student of this exam: SOURCE is the name."
)
@options.ruleset_option
@options.rules_option
@options.table_size_option
@options.kept_seed_option
@options.jobs_option
@options.turn_seconds_option
@options.game_seconds_option
@limits_options
@options.json_option
def grade(check: Path | None, as_json: bool, limits: Limits, **given: Any) -> None:
    """Grade a class: every bot plays the same secret deals, against the same opponents.

    SOURCE is a folder or zip of the bots, such as Moodle's or Canvas's download. Or give --club.

    There may be 20 opponents, which take turns, and 20 bands. A student whose bot has changed since the last
    run is graded on the new one. Any change but to the bands, the language or the gradebook needs another
    --out.

    The JSON, also saved as grades.json, has `seed`, `games`, `bands`, `students` and `similar`. A student has
    `name`, `external_id`, `status`, `error`, `version`, `games`, `score`, `interval`, `faults`, `forfeits`,
    `repeats`, `rank`, `rank_interval`, `band`, `borderline` and `marks`. An item of `similar` has `bots`,
    `agreement`, `choices` and `identical`.

    In the JSON and in grades.csv, `status` is `graded`, `failed` or `missing`. Both also have `late`,
    `extension` (the student's own deadline) and `handed_in_by`. A student's page shows the score, the marks,
    the bot's hashes, its faults and three lost games, but no rank or seed.

    --check compares the bot's files with their hashes, and sees that the stored moves are legal, that a house
    bot's are its own, and that they add up to the score. It then plays the games again, unless a bot doesn't
    repeat. It exits with 1 unless all agrees, and its JSON has `agrees`, `method` and `finding`. Give it
    --python and --share as you did for the exam.
    """
    game = {name: given.pop(name) for name in _OF_A_LADDER}
    flags = Flags(**given)
    named = (flags.source, flags.out, *flags.against, *flags.marks.values())
    hidden = [Path(place) for place in named if isinstance(place, str | Path)]
    limits = replace(limits, hidden=hidden)
    if check:
        if flags.source is None or _typed() - _FOR_A_CHECK:
            raise click.UsageError(
                "--check takes the exam's folder and a student's name. The folder has the rest."
            )
        return check_student(check, flags.source, limits, as_json)
    _check_flags(flags)
    club, game = _club_and_game(flags, game)
    game["rules"] = json.loads(settle_options(game["ruleset"], game["rules"], game["table_size"]))
    gradebook = None
    if flags.gradebook:
        gradebook = GradebookFile(flags.gradebook, flags.encoding, flags.gradebook_column, list(flags.marks))
    if flags.out and not (flags.out / "exam.json").exists():
        make_room(flags.out, "other files of these names", *SAVED)
    try:
        with reaping() as run, running_bots(run, limits) as running:
            grades = _grade(flags, game, club, gradebook, running)
    except KeyboardInterrupt:
        warn(f"Stopped. {'The same command resumes the exam.' if flags.out else 'Nothing is kept.'}")
        raise SystemExit(130) from None
    if as_json:
        click.echo(json.dumps(grades))
    else:
        print_grades(grades)
        click.echo(
            printable(f"Saved in {flags.out}. Hand out only the pages in students/: the rest holds the seed.")
            if flags.out
            else f"With --seed {grades['seed']}. --out DIR saves the pages, and all that an appeal needs."
        )


def _grade(
    flags: Flags, game: Json, club: Target | None, gradebook: GradebookFile | None, running: Running
) -> Json:
    folder, scratch = ExamFolder(flags.out or running.run.new_folder()), running.run.new_folder()
    kept = folder.contents()
    folder.prepare()
    against = [setting.named_bot(target, scratch, folder.shelf) for target in flags.against]
    bands = setting.frozen_bands(flags.marks, scratch, folder.shelf)
    asked = _asked(flags, game, against, running.limits)
    exam = setting.settled(asked, kept.exam if kept else None, folder.path)
    if club:
        candidates, open_deadlines = sources.from_club(club, game, running, folder.shelf)
    else:
        candidates, open_deadlines = sources.from_download(str(flags.source), scratch, folder.shelf), 0
    if not candidates:
        raise InvalidInput("There is no student to grade.")
    candidates += gradebook.match(candidates) if gradebook else []
    _warn(flags, kept, candidates, open_deadlines)
    bots = {one.bot.id: one.bot for one in candidates if one.bot}
    set_at = kept.set_at if kept else write_time(now_ms())
    folder.save_contents(Contents(FORMAT_VERSION, set_at, exam, (kept.bots if kept else {}) | bots))
    models = [NamedBot("greedy", FrozenBot("greedy")), *(one for one in against if one.bot.words)]
    grading, names = Grading(exam, folder, bots.values(), bands, models), [one.name for one in against]
    with Workers(running.run, running.limits, flags.jobs) as workers, blaming_opponents(names):
        play(grading, workers, flags.jobs, bool(bands))
    grades, rows = grades_of(grading, candidates)
    grades = {"set_at": set_at, "against": names, "open_deadlines": open_deadlines, **grades}
    if (order := [band.name for band in grading.bands]) not in (list(flags.marks), list(flags.marks)[::-1]):
        warn(f"Warning: by their marks, the bands rise in another order than you gave: {', '.join(order)}.")
    if flags.out:
        save_grades(grading, grades, flags.language, flags.delimiter)
        if gradebook:
            save_file(flags.out / gradebook.name, gradebook.filled(rows))
            warn(f"The column {gradebook.column} is filled in {flags.out / gradebook.name}")
    return grades


def _typed() -> set[str]:
    """Returns the names of the flags that are on the command line."""
    context = click.get_current_context()
    return {
        name for name in context.params if context.get_parameter_source(name) is ParameterSource.COMMANDLINE
    }


def _check_flags(flags: Flags) -> None:
    is_inside = (
        flags.out and flags.source and flags.out.resolve().is_relative_to(Path(flags.source).resolve())
    )
    mistakes = {
        "Name a folder or zip of the bots, or give --club, but not both.": (flags.source and flags.club_id)
        or not (flags.source or flags.club_id or flags.ladder_id),
        "--max-games can't be less than --games.": flags.max_games and flags.max_games < flags.games,
        "--gradebook needs --out, where the filled one is saved.": flags.gradebook and not flags.out,
        "--encoding and --gradebook-column need --gradebook.": not flags.gradebook
        and _typed() & {"encoding", "gradebook_column"},
        "--out can't be inside the folder of the bots, where it would pass for a student's.": is_inside,
        f"There may be {setting.MAX_OPPONENTS} opponents at most.": len(flags.against)
        > setting.MAX_OPPONENTS,
        "--ladder has its own --ruleset, --rules and --table-size.": flags.ladder_id
        and _typed() & {*_OF_A_LADDER[:3]},
    }
    for mistake in filter(mistakes.get, mistakes):
        raise click.UsageError(mistake)


def _club_and_game(flags: Flags, game: Json) -> tuple[Target | None, Json]:
    club = find("club", flags.club_id, flags.url, flags.token) if flags.club_id else None
    if not flags.ladder_id:
        return club, game
    found = find("ladder", flags.ladder_id, club.client.url if club else flags.url, flags.token)
    ladder: Json = dict((club or found).client.get_ladder(found.id))
    if not (club or flags.source):
        club = Target("club", ladder["club_id"], found.client)
    return club, game | {name: ladder[name] for name in _OF_A_LADDER if name not in _typed()}


def _asked(flags: Flags, game: Json, against: list[NamedBot], limits: Limits) -> Exam:
    games = setting.whole_rounds(flags.games, game["table_size"], against)
    most = setting.whole_rounds(flags.max_games or _TIMES_AS_MANY * games, game["table_size"], against)
    sizes: Json = {
        "games": games,
        "max_games": most,
        "load_seconds": limits.load_seconds,
        "memory": limits.memory_mb,
    }
    return Exam(seed=flags.seed or "", against=tuple(one.bot for one in against), **game | sizes)


def _warn(flags: Flags, kept: Contents | None, candidates: list[Candidate], open_deadlines: int) -> None:
    for one in candidates:
        if kept and one.bot and one.bot.id not in kept.bots:
            warn(
                f"Warning: {one.name} has a bot that is new since this exam was set. That one is graded now."
            )
    if open_deadlines:
        warn(
            f"Warning: the deadline is still open for {open_deadlines:,} of the members. The students' "
            "pages give deals away, so hand none out until it has closed for all."
        )
    if not flags.out:
        warn("With no --out, nothing is kept: no pages, no resuming and no appeal.")
