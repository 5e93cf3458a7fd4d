"""Fills in one of an exam's templates."""

from typing import Any

from mookao.json_values import Json
from mookao.lab.pages import rendering
from mookao.rules.registry import choose_rules

_EXAM = ("set_at", "table_size", "turn_seconds", "game_seconds", "games", "max_games", "against")


def render(template: str, language: str, grades: Json, **context: Any) -> str:
    """Of `grades`, a template gets only what every student may know."""
    return rendering.render(template, language, exam=_exam(grades), **context)


def _exam(grades: Json) -> Json:
    rules = choose_rules(grades["ruleset"], grades["rules"] or {}, grades["table_size"])
    usual = choose_rules(grades["ruleset"], {}, grades["table_size"]).options
    return {field: grades[field] for field in _EXAM} | {
        "title": rules.title,
        "house_rules": {name: value for name, value in rules.options.items() if value != usual[name]},
        "bands": [{field: band[field] for field in ("name", "bot", "score")} for band in grades["bands"]],
        "error_percent": grades["error_rate"] * 100,
        "opponents_repeat": grades["opponents_repeat"],
        "is_early": bool(grades["open_deadlines"]),
    }
