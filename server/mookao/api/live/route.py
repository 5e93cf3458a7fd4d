"""Answers the request that opens a live connection."""

from urllib.parse import urlsplit

import flask
from flask import Response, request
from websockets.datastructures import Headers
from websockets.http11 import Request
from websockets.server import ServerProtocol

from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.headers import is_allowed_origin
from mookao.api.live import opening
from mookao.api.live.socket import WebSocket
from mookao.json_values import quote
from mookao.service.problems import Problem, forbidden

blueprint = Blueprint("live", "One WebSocket for moves, turns, events and notices.", "/v1/live")

_HANDSHAKE = ("Connection", "Upgrade", "Sec-WebSocket-Key", "Sec-WebSocket-Version")
_MESSAGES = {
    "send": {"$ref": "#/components/schemas/LiveRequest"},
    "receive": {"$ref": "#/components/schemas/LiveMessage"},
}


@blueprint.get("")
@blueprint.doc(**{"x-messages": _MESSAGES})
@blueprint.access("public", errors=(426,), or_host=True, or_play_token=True)
@blueprint.answers(101, description="It is a WebSocket now, on which each message is a JSON object.")
def open_live_connection() -> Response:
    """Open a live connection

    Send a `LiveRequest` of type `hello` first, with any token that this request didn't have. Each message
    from the server is a `LiveMessage`. A page must be of the server's own origin, or of one that CORS allows.
    """
    headers = Headers((name, request.headers[name]) for name in _HANDSHAKE if name in request.headers)
    protocol = ServerProtocol()
    accepted = protocol.accept(
        Request(request.path, headers, request.method, request.environ["SERVER_PROTOCOL"])
    )
    if accepted.status_code != 101:
        detail = "This route is a WebSocket. A proxy must pass on the Upgrade and Connection headers"
        raise Problem(426, "upgrade_required", f"{detail}: {quote(str(protocol.handshake_exc))}.")
    _check_origin()
    backend, address, in_headers = context.backend(), context.address(), context.state().credentials
    client = request.environ["gunicorn.socket"]
    # It is served once Flask is done with the request, so that an idle connection holds little memory.
    client.take_over = lambda read: opening.serve(backend, WebSocket(client, read), address, in_headers)
    response = Response(
        status=101, headers=[pair for pair in accepted.headers.raw_items() if pair[0] != "Date"]
    )
    del response.headers["Content-Type"]
    return response


# To werkzeug, a request that asks for a WebSocket is for another route than one that doesn't.
flask.Blueprint.add_url_rule(blueprint, "", view_func=open_live_connection, websocket=True)


def _check_origin() -> None:
    """CORS doesn't cover WebSockets, so the server has to refuse other sites' pages itself."""
    origin, config = request.headers.get("Origin"), context.backend().config
    own = (request.host, urlsplit(config.public_url).netloc or request.host)
    if (
        origin
        and origin.partition("://")[2] not in own
        and not is_allowed_origin(origin, config.cors_origins)
    ):
        raise forbidden(f"Pages of {quote(origin)} may not connect. The operator sets MOOKAO_CORS_ORIGINS.")
