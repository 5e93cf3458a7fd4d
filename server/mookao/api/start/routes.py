"""The page for a bot's author, and the files that it tells her to fetch."""

import json
import re
from functools import cache
from io import BytesIO
from pathlib import Path

from flask import Blueprint, Response, redirect, request, send_file
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup
from werkzeug import Response as BaseResponse

from mookao.api import pages
from mookao.api.games.examples import HAND
from mookao.api.http import context
from mookao.api.start.commands import SHELLS, commands
from mookao.json_values import quote
from mookao.rules.registry import RULESETS
from mookao.service.guides import writing
from mookao.service.kit.making import kit
from mookao.service.problems import Problem

blueprint = Blueprint("start", __name__)

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    undefined=StrictUndefined,
    autoescape=True,
    auto_reload=False,
)
_templates.filters["json"] = json.dumps


@blueprint.get("/start")
def start() -> Response:
    language, config = _language(), context.backend().config
    html = _templates.get_template(f"{language}.html").render(
        language=language,
        static=pages.static_folder(),
        config=config,
        kit=kit(),
        shells=SHELLS,
        commands=commands(_address(), kit()),
        hand=HAND,
        guides=[_guide(ruleset, language) for ruleset in RULESETS],
    )
    response = pages.page(html)
    response.vary.add("Accept-Language")
    return response


@blueprint.get("/kit/")
def list_kit() -> Response:
    return pages.page(_templates.get_template("kit.html").render(kit=kit()))


@blueprint.get("/kit/<name>")
def download(name: str) -> Response:
    if not (found := kit().find(name)):
        detail = f"There is no file {quote(name)}. A wheel's name changes with the server: see /start."
        raise Problem(404, "not_found", detail)
    return send_file(BytesIO(found.content), "application/octet-stream", True, found.name)


# These are relative, since Flask's own redirect would lose a path that the proxy has stripped.
@blueprint.get("/start/")
def to_start() -> BaseResponse:
    return redirect(f"../start?lang={_language()}" if "lang" in request.args else "../start")


@blueprint.get("/kit")
def to_kit() -> BaseResponse:
    return redirect("kit/")


def _language() -> str:
    """Chooses as the table does: `?lang=`, else the first of the browser's that we speak, else English."""
    tags = (request.args.get("lang", ""), *request.accept_languages.values())
    codes = (tag.lower().partition("-")[0] for tag in tags)
    return next((code for code in codes if code in writing.LANGUAGES), "en")


def _address() -> str:
    """With no public URL, the address comes from headers, which anybody may have written."""
    if public_url := context.backend().config.public_url:
        return public_url
    if not re.fullmatch(r"https?://[\w.:\[\]-]+", asked := f"{request.scheme}://{request.host}", re.ASCII):
        detail = "The Host or X-Forwarded-Proto header makes no address. Mend it, or set MOOKAO_PUBLIC_URL."
        raise Problem(400, "bad_request", detail)
    return asked


@cache
def _guide(ruleset: str, language: str) -> tuple[str, Markup]:
    """Returns the title and the rest. Cards stay written out, since a bot's author needs their notation."""
    title, _, rest = writing.for_options(ruleset, {}, language).partition("\n")
    html = MarkdownIt("js-default").render(re.sub("^#", "##", rest, flags=re.MULTILINE))
    return title.removeprefix("# "), Markup(html)
