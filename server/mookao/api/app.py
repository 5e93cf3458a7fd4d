"""The Flask application."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from flask import Flask, Response
from werkzeug.middleware.proxy_fix import ProxyFix

from mookao.api import (
    catalogue,
    events,
    games,
    health,
    moves,
    pages,
    players,
    ratings,
    seats,
    tournaments,
    turns,
    webhooks,
)
from mookao.api.edge import Edge
from mookao.api.errors import handle_errors
from mookao.api.spec import DocumentedApi
from mookao.service.backend import Backend

_RESOURCES = (catalogue, players, games, seats, moves, turns, events, ratings, tournaments, webhooks, health)


class _App(Flask):
    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """No view is async, and Flask would look again in each request."""
        return func


def create_app(backend: Backend) -> Flask:
    app = _App("mookao", static_folder=None)
    app.url_map.merge_slashes = False
    api = DocumentedApi(app)
    for resource in _RESOURCES:
        api.register_blueprint(resource.blueprint)
    app.register_blueprint(pages.blueprint)
    handle_errors(app)

    spec = cache(lambda: json.dumps(api.document(), indent=2, ensure_ascii=False) + "\n")
    app.add_url_rule("/openapi.json", "openapi", lambda: Response(spec(), content_type="application/json"))

    wsgi_app = Edge(app.wsgi_app, backend)
    proxies = backend.config.trusted_proxies
    # Flask's own way to add middleware.
    app.wsgi_app = ProxyFix(wsgi_app, proxies, 1) if proxies else wsgi_app  # type: ignore[method-assign]
    return app
