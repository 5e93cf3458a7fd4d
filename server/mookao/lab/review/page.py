"""A review as one page: its habits, and for each game a graph and the mistakes."""

from collections import defaultdict

from mookao.json_values import Json
from mookao.lab.pages.rendering import render
from mookao.rules.registry import RULESETS

MOST_GAMES = 200


def review_page(review: Json, language: str) -> str:
    """The games with the costliest mistakes come first."""
    mistakes = defaultdict[int, list[Json]](list)
    for decision in review["decisions"]:
        if decision["mistake"]:
            mistakes[decision["game"]].append(decision)
    games, order = review["games"], list(dict.fromkeys([*mistakes, *range(len(review["games"]))]))
    return render(
        "review.html",
        language,
        review=review,
        titles=sorted({RULESETS[game["ruleset"]].title for game in games}),
        players=list(dict.fromkeys(game["player"] for game in games)),
        mistakes=sum(map(len, mistakes.values())),
        games=[_drawn(games[index], mistakes[index]) for index in order[:MOST_GAMES]],
        left_out=max(0, len(games) - MOST_GAMES),
    )


def _drawn(game: Json, mistakes: list[Json]) -> Json:
    """The graph's line ends in the game's result."""
    points = [(each["number"], each["chance"]) for each in game["chances"]]
    end = game["moves"] + 1
    if game["score"] is not None:
        points.append((end, game["score"]))
    return game | {
        "end": end,
        "points": points,
        "mistakes": sorted(mistakes, key=lambda decision: decision["number"]),
    }
