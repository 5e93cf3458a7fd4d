"""The playing table and the API's browser: static files, with nothing fetched from elsewhere.

Every address in them is relative, so they work under any path.
"""

import mimetypes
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
@blueprint.get("/static/<path:name>")
def table(name: str = "index.html") -> Response:
    # Only the embedded table may be framed: it alone never uses the token that the browser has saved.
    ancestors = "embed" in request.args and context.backend().config.frame_ancestors
    return _send(
        _TABLE, name, _POLICY.replace("ancestors 'none'", f"ancestors {ancestors}") if ancestors else _POLICY
    )


@blueprint.get("/docs/")
def to_docs() -> BaseResponse:
    return redirect("../docs")


@blueprint.get("/docs")
@blueprint.get("/docs/<name>")
def docs(name: str = "index.html") -> Response:
    return _send(_DOCS if name in ("index.html", "start.js") else _SWAGGER_UI, name, _DOCS_POLICY)


def _send(folder: Path, name: str, policy: str) -> Response:
    response = send_from_directory(folder, name)  # with an ETag and no-cache, so an upgrade mixes nothing
    response.headers["Content-Security-Policy"] = policy
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
