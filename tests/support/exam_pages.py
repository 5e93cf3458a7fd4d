"""Made-up grades, as `mookao grade` gives them to its pages, with games that were really played."""

from itertools import combinations, count

from tests.support.lab import played_match

SEED = "5eed" * 16
BANDS = [
    {"name": "3", "bot": "random", "score": 0.31},
    {"name": "4", "bot": "greedy", "score": 0.5},
    {"name": "5", "bot": None, "score": 0.6},
]
_FIGURES = "games score interval faults forfeits repeats rank rank_interval band borderline marks"
_HANDING_IN = "external_id error version sha256 files sent_at late extension handed_in_by"


def ungraded(name, status, **fields):
    empty = dict.fromkeys(f"{_FIGURES} {_HANDING_IN}".split())
    return empty | {"name": name, "status": status, "page": f"students/{name}.html"} | fields


def graded(name, score, **fields):
    marks = [
        {
            "band": band["name"],
            "score": band["score"],
            "difference": (difference := score - band["score"]),
            "interval": [difference - 0.012, difference + 0.012],
            "reached": difference >= 0,
            "clear": abs(difference) > 0.012,
        }
        for band in BANDS
    ]
    figures = {
        "version": 3,
        "sha256": "0123456789abcdef" * 4,
        "sent_at": "2027-01-14T21:07:31.000Z",
        "games": 10_000,
        "score": score,
        "interval": [max(0, score - 0.01), min(1, score + 0.01)],
        "repeats": True,
        "rank": 1,
        "rank_interval": [1, 2],
        "band": next((mark["band"] for mark in reversed(marks) if mark["reached"]), None),
        "borderline": not all(mark["clear"] for mark in marks),
        "marks": marks,
    }
    return ungraded(name, "graded", **figures | fields)


def alike(*names, agreement=1.0, identical=False):
    return [
        {"bots": list(pair), "agreement": agreement, "choices": 1842, "identical": identical}
        for pair in combinations(names, 2)
    ]


def exam(*students, **fields):
    return {
        "seed": SEED,
        "set_at": "2027-01-16T09:30:00.000Z",
        "ruleset": "mookao",
        "rules": {},
        "table_size": 2,
        "turn_seconds": 0.5,
        "game_seconds": None,
        "games": 10_000,
        "max_games": 40_000,
        "against": ["greedy"],
        "opponents_repeat": True,
        "bands": BANDS,
        "error_rate": 0.05,
        "open_deadlines": 0,
        "usual_agreement": 0.62,
        "similar": [],
        "students": list(students),
    } | fields


def lost_games(ruleset, bot="random", seats=2, **settings):
    """Yields the games that `bot` loses to `greedy`."""
    for number in count(1):
        record = played_match(ruleset, bot, *["greedy"] * (seats - 1), number=number, **settings).record()
        if record["result"]["places"][0] > 1:
            yield {"number": number, "seat": 0, "opponent": "greedy", "record": record}
