"""The pages' phrases, numbers and dates in one language. The phrases are in `words`."""

import tomllib
from datetime import datetime
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "pl")


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.words = tomllib.loads((Path(__file__).parent / "words" / f"{code}.toml").read_text("utf-8"))

    def say(self, key: str, **blanks: Any) -> str:
        """Fills in a phrase such as `exam.games`. One that has plural forms is chosen by `count`."""
        table, _, name = key.partition(".")
        phrase = self.words[table][name]
        if "count" in blanks:
            phrase = phrase[self._plural(blanks["count"])] if isinstance(phrase, dict) else phrase
            blanks["count"] = self.number(blanks["count"])
        return str(phrase.format(**blanks))

    def name(self, value: str) -> str:
        """Names a suit, colour, symbol, rank or effect. A digit stands for itself."""
        return str(self.words["names"].get(value, value))

    def number(self, value: float, digits: int = 0, signed: bool = False) -> str:
        grouping = "," if abs(value) >= self.words["format"]["grouped_from"] else ""
        text = f"{value:{'+' if signed else '-'}{grouping}.{digits}f}" if value else f"{0:.{digits}f}"
        marks = {",": self.words["format"]["thousands"], ".": self.words["format"]["point"], "-": "−"}
        return text.translate(str.maketrans(marks))

    def amount(self, value: float) -> str:
        """Writes a setting with as many decimals as it has."""
        return self.number(value, len(f"{value:.6f}".rstrip("0").partition(".")[2]))

    def percent(self, share: float, digits: int = 1) -> str:
        return f"{self.number(100 * share, digits)}%"

    def points(self, difference: float, digits: int) -> str:
        """Writes a difference between shares in percentage points, with its sign."""
        return self.number(round(100 * difference, 9), digits, signed=True)

    def time(self, text: str) -> str:
        """Uses this computer's time zone, in which the lecturer thinks of deadlines, and names it."""
        moment = datetime.fromisoformat(text).astimezone()
        month, offset = self.words["format"]["months"][moment.month - 1], f"{moment:%z}"
        zone = f"UTC{offset[:3]}:{offset[3:5]}".removesuffix("+00:00")
        return f"{moment.day} {month} {moment.year}, {moment:%H:%M:%S} ({zone})"

    def _plural(self, count: int) -> str:
        if count == 1:
            return "one"
        is_few = self.code == "pl" and count % 10 in (2, 3, 4) and count % 100 not in (12, 13, 14)
        return "few" if is_few else "other"
