"""Fills in a template, so that users' text stays text."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

import mookao
from mookao.lab.pages.cards import face_of
from mookao.lab.pages.language import Language
from mookao_sdk.errors import printable

# Control characters but tabs and line ends, what turns the direction of text, and what UTF-8 can't hold.
_UNSAFE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def render(template: str, language: str, **context: Any) -> str:
    return _templates(language).get_template(template).render(**context)


@cache
def _templates(code: str) -> Environment:
    language = Language(code)
    templates = Environment(
        # The site's own folder has the icon.
        loader=FileSystemLoader([Path(__file__).parent / "templates", Path(mookao.__file__).parent / "web"]),
        undefined=StrictUndefined,
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_spell_out,
    )
    templates.globals.update(language=code, t=language.say, words=language.words)
    templates.filters.update(
        number=language.number,
        amount=language.amount,
        percent=language.percent,
        points=language.points,
        time=language.time,
        name=language.name,
        face=cache(lambda card: face_of(card, language)),
        shortened=_shortened,
    )
    return templates


def _spell_out(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return _UNSAFE.sub(lambda found: printable(found[0]), value)
    return value


def _shortened(text: str, most: int) -> str:
    """Leaves out the middle, since a traceback ends with its error."""
    text = text.strip()
    return text if len(text) <= most else f"{text[: most // 2]} […] {text[-most // 2 :]}"
