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

    `hello` is answered by `ready`, `follow` by `following`, `moves` by `results` and `ping` by `pong`: a
    browser can't see the WebSocket's own pings, so that is how it finds a dead line. Following a topic again
    starts it afresh. A refusal is a `problem`, with the `topic` or `id` that it concerns; a later one for a
    topic ends that topic. While the server's storage is away, a connection stays open and later catches up,
    but a `follow` or `moves` gets a 503.

    A caller may follow what it may GET. The operator may follow all but `turns` and `me`, a host token only
    `turns`, and a play token only `turns`, `me` and its games, unless its scope is `lobby`. A game's `state`
    comes at once, and whenever a player goes on- or offline. Its topic ends with its last event.

    `unfollow` has no answer. A play token's `me` has only the notices of the games that it is for.

    The server closes with:

    - 1008 if the token has ended or is refused, or there was no `hello` within 10 s. Don't come back with it;
    - 1002, 1003 or 1009 if a frame was malformed, binary, or over 256 KB;
    - 1012, 1013 or no code if it is restarting or full, can't reach its storage, or the client didn't read.
      Come back after a random pause.

    A connection may follow 1,000 topics. It may send 2,000 messages other than moves at once, and then 100 a
    second. It is cut if it reads nothing for 30 s once the network's buffers are full, leaves 10,000 notices
    of one topic unread, or hasn't answered a ping by the next, 25 s later.

    Each notice goes to these topics, and its `data` is under `LiveNotice`:

    - `game.created`, `game.started`, `game.finished`, `game.aborted`, `seat.taken`, `seat.left`: `me` of the
      game's creator and players, `lobby` if it is listed, and its club and tournament. A ladder plays
      hundreds of games a second, so its games make no notices here.
    - `seat.released`, when a seat is kept no longer: the same, and `me` of the player for whom it was kept.
    - `turn.started`, but not a house bot's: `me` of the player to move. Webhooks of all the players get it.
    - `challenge.created`, `challenge.withdrawn`: `me` of the challenged player. `challenge.declined`: that,
      and `me` of the game's creator and players.
    - `rematch.offered`: `me` of the old game's players.
    - `game.unlisted`: `lobby`, and `me` of its creator.
    - `rating.changed`: `me`, and its club.
    - `pool.changed`, for its settings, queue or status: the pool and its club.
    - `tournament.created`, `tournament.rescheduled`, `tournament.check_in_opened`, `tournament.started`,
      `tournament.finished`, `tournament.cancelled`, `tournament.unlisted`: the tournament, `me` of its
      organiser and entrants, `lobby` if it is listed, and its club.
    - `round.started`: the tournament, and `me` of its organiser and entrants.
    - `tournament.changed`, for an entry, a pause or a resumption: the tournament, `lobby` if it is listed,
      and its club.
    - `standings.changed`: the tournament, ladder or pool.
    - `ladder.changed`, when it is made, set, entered, finished or deleted: the ladder and its club.
    - `club.changed`, for its settings, members or host: the club.
    - `submission.created`, `submission.checked`, `submission.deleted`: `me` of its author; and the club, for
      its author and admins.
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
