"""An exam's results, as the JSON from which every table and page is made."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import median

from mookao.competition.bands import ERROR_RATE, score_interval
from mookao.competition.rank_ranges import rank_ranges
from mookao.json_values import Json
from mookao.lab.grading.choices import agreements
from mookao.lab.grading.frozen import FrozenBot
from mookao.lab.grading.grading import Grading, NamedBot

LEAST_AGREEMENT = 0.95  # from which two bots are pointed out
_LEAST_CHOICES = 50  # on which that may rest
_FILES_LISTED = 10
_FIGURES = ("score", "interval", "rank", "rank_interval", "band", "repeats")


@dataclass
class Candidate:
    """A student. With no `bot`, `error` says why."""

    name: str
    external_id: str | None = None
    site_id: str | None = None
    own_name: str = ""  # without what tells namesakes apart
    bot: FrozenBot | None = None
    error: str = ""
    is_missing: bool = False
    version: str | None = None
    sent_at: str | None = None
    is_late: bool = False
    extension: str | None = None
    handed_in_by: str | None = None


def grades_of(grading: Grading, candidates: Sequence[Candidate]) -> tuple[Json, list[Json]]:
    """Returns the results, and the same students' rows in the order of `candidates`."""
    exam, rows = grading.exam, [_row(grading, one) for one in candidates]
    graded = [row for row in rows if row["status"] == "graded"]
    ranges = rank_ranges([grading.scores(row["sha256"]) for row in graded], exam.games_a_round)
    for row, (best, worst) in zip(graded, ranges, strict=True):
        row["rank"] = rank = 1 + sum(other["score"] > row["score"] for other in graded)
        row["rank_interval"] = [min(best, rank), max(worst, rank)]
    bands = [
        {"name": name, "bot": mark.name, "score": float(grading.scores(mark.bot.id).mean())}
        if isinstance(mark, NamedBot)
        else {"name": name, "bot": None, "score": mark}
        for name, mark in grading.bands
    ]
    settings = (
        "seed",
        "games",
        "max_games",
        "ruleset",
        "rules",
        "table_size",
        "turn_seconds",
        "game_seconds",
    )
    return {
        **{name: getattr(exam, name) for name in settings},
        "opponents_repeat": all(practice.opponents_repeat for practice in grading.practice.values()),
        "bands": bands,
        "error_rate": ERROR_RATE,
        "students": sorted(rows, key=lambda row: (row["rank"] is None, row["rank"] or 0, row["status"])),
        **_similar(grading, candidates),
    }, rows


def _row(grading: Grading, one: Candidate) -> Json:
    error = grading.practice[one.bot.id].error if one.bot else one.error
    row: Json = {
        "name": one.name,
        "external_id": one.external_id or one.site_id,
        "status": "missing" if one.is_missing else "failed" if error else "graded",
        "error": error or None,
        "version": one.version or (one.bot and one.bot.id[:8]),
        "sha256": one.bot and one.bot.id,
        "files": one.bot and dict(sorted(one.bot.files.items(), key=_nearest_first)[:_FILES_LISTED]),
        "sent_at": one.sent_at,
        "late": one.is_late,
        "extension": one.extension,
        "handed_in_by": one.handed_in_by,
        **dict.fromkeys(("games", "faults", "forfeits"), 0),
        **dict.fromkeys(_FIGURES),
        "borderline": False,
        "marks": [],
    }
    return row | _figures(grading, one.bot.id) if one.bot and not error else row


def _nearest_first(file: tuple[str, str]) -> int:
    return file[0].count("/")


def _figures(grading: Grading, key: str) -> Json:
    exam, sitting, bands = grading.exam, grading.sittings[key], grading.bands
    verdict = grading.rule.judge(scores := grading.scores(key))
    return {
        "games": len(sitting.points),
        "score": exam.score(sitting.points),
        "interval": list(score_interval(scores, exam.most_points * exam.games_a_round)),
        "faults": sitting.faults,
        "forfeits": sitting.forfeits,
        "repeats": sitting.practice.repeats,
        "band": None if verdict.band is None else bands[verdict.band].name,
        "borderline": verdict.is_borderline,
        "marks": [
            {
                "band": band.name,
                "score": one.mark,
                "difference": one.difference,
                "interval": [one.difference - one.margin, one.difference + one.margin],
                "reached": one.is_reached,
                "clear": one.is_clear,
            }
            for band, one in zip(bands, verdict.standings, strict=True)
        ],
    }


def _similar(grading: Grading, candidates: Sequence[Candidate]) -> Json:
    students = [NamedBot(one.name, one.bot) for one in candidates if one.bot]
    everyone = [*students, *grading.models.values()]
    played = [index for index, one in enumerate(everyone) if not grading.practice[one.bot.id].error]
    faced, usual = {}, []
    for a, b, alike, choices in agreements([grading.sittings[everyone[n].bot.id].choices for n in played]):
        if choices >= _LEAST_CHOICES and played[a] < len(students):
            usual.append(alike / choices)
            if alike / choices >= LEAST_AGREEMENT:
                faced[played[a], played[b]] = alike / choices, choices
    by_files = defaultdict(list)
    for index, one in enumerate(everyone):
        if one.bot.files:  # whatever they are called
            by_files[tuple(sorted(one.bot.files.values()))].append(index)
    identical = {
        pair for same in by_files.values() for pair in combinations(same, 2) if pair[0] < len(students)
    }
    similar = [
        {
            "bots": [everyone[index].name for index in pair],
            "agreement": 1.0 if pair in identical else faced[pair][0],
            "choices": faced[pair][1] if pair in faced else 0,
            "identical": pair in identical,
        }
        for pair in sorted(identical | faced.keys())
    ]
    similar.sort(key=lambda one: (not one["identical"], -one["agreement"]))  # type: ignore[operator]
    return {"similar": similar, "usual_agreement": median(usual) if usual else None}
