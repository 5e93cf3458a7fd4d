"""The Flask application."""

import json
from functools import cache

from flask import Flask, Response
from werkzeug.middleware.proxy_fix import ProxyFix

from mookao.api import catalogue, health, history, pages, players, pools, ratings, webhooks
from mookao.api.clubs import members
from mookao.api.clubs import organising as clubs
from mookao.api.games import events, lifecycle, moves, seats, turns
from mookao.api.http.errors import handle_errors
from mookao.api.http.middleware import RequestMiddleware
from mookao.api.ladders import organising as ladders
from mookao.api.ladders import standings
from mookao.api.live import route as live
from mookao.api.spec import DocumentedApi
from mookao.api.start import routes as start
from mookao.api.submissions import handing_in as submissions
from mookao.api.submissions import host
from mookao.api.tournaments import routes as tournaments
from mookao.service.backend import Backend

_RESOURCES = (
    catalogue,
    players,
    lifecycle,
    seats,
    moves,
    turns,
    events,
    live,
    history,
    ratings,
    pools,
    tournaments,
    clubs,
    members,
    ladders,
    standings,
    submissions,
    host,
    webhooks,
    health,
)


def create_app(backend: Backend) -> Flask:
    app = Flask("mookao", static_folder=None)
    app.url_map.merge_slashes = False
    api = DocumentedApi(app, backend.config.public_path)
    for resource in _RESOURCES:
        api.register_blueprint(resource.blueprint)
    app.register_blueprint(pages.blueprint)
    app.register_blueprint(start.blueprint)
    handle_errors(app)

    spec = cache(lambda: json.dumps(api.document(), indent=2, ensure_ascii=False) + "\n")
    app.add_url_rule("/openapi.json", "openapi", lambda: Response(spec(), content_type="application/json"))

    wsgi_app = RequestMiddleware(app.wsgi_app, backend).wsgi_app
    proxies = backend.config.trusted_proxies
    # Flask's own way to add middleware.
    app.wsgi_app = ProxyFix(wsgi_app, proxies, 1) if proxies else wsgi_app  # type: ignore[method-assign]
    return app
