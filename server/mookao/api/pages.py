"""The playing table and the API's browser: static files, with nothing fetched from elsewhere.

Every address in them is relative, so they work under any path.
"""

import hashlib
import mimetypes
from functools import cache
from html import escape
from pathlib import Path

import flask_swagger_ui
from flask import Blueprint, Response, redirect, request, send_from_directory
from werkzeug import Response as BaseResponse

from mookao.api.http import context

blueprint = Blueprint("pages", __name__)

_TABLE = Path(__file__).parents[1] / "web"
_DOCS = Path(__file__).parent / "docs"
_SWAGGER_UI = Path(flask_swagger_ui.__file__).parent / "dist"

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# Swagger UI sets style attributes.
_DOCS_POLICY = _POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'")

# The system's own table may be missing, or wrong, and browsers are strict about modules.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("font/woff2", ".woff2")


@blueprint.get("/")
def table() -> Response:
    config = context.backend().config
    html = (_TABLE / "index.html").read_text(encoding="utf-8")
    # Only the embedded table may be framed: it alone never uses the token that the browser has saved.
    ancestors = ("embed" in request.args and config.frame_ancestors) or "'none'"
    return page(html.format(static=static_folder(), public_url=escape(config.public_url)), ancestors)


@blueprint.get("/static/<path:name>")
@blueprint.get("/static-<edition>/<path:name>")
def static_file(name: str, edition: str = "") -> Response:
    """Each screen loads some fifty files. Under their edition's name, a browser keeps them."""
    max_age = 365 * 86_400 if edition == _edition() else None
    return _guarded(send_from_directory(_TABLE, name, max_age=max_age), _POLICY)


@blueprint.get("/docs/")
def to_docs() -> BaseResponse:
    return redirect("../docs")


@blueprint.get("/docs")
@blueprint.get("/docs/<name>")
def docs(name: str = "index.html") -> Response:
    folder = _DOCS if name in ("index.html", "start.js") else _SWAGGER_UI
    return _guarded(send_from_directory(folder, name), _DOCS_POLICY)


def page(html: str, ancestors: str = "'none'") -> Response:
    """`ancestors` are the sites that may frame it."""
    response = Response(html)
    response.cache_control.no_cache = True
    return _guarded(response, _POLICY.replace("frame-ancestors 'none'", f"frame-ancestors {ancestors}"))


def static_folder() -> str:
    return f"static-{_edition()}"


@cache
def _edition() -> str:
    """Returns a hash of all the table's files, so that a browser mixes no old and new ones."""
    digest = hashlib.sha256()
    for path in sorted(path for path in _TABLE.rglob("*") if path.is_file()):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:12]


def _guarded(response: Response, policy: str) -> Response:
    response.headers["Content-Security-Policy"] = policy
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
