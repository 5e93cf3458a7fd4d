"""Finishes flask-smorest's OpenAPI document: operationIds, security, headers and error responses."""

import json
from copy import deepcopy
from typing import Any

from flask import Flask
from flask_smorest import Api

from mookao import __version__
from mookao.api.games import examples
from mookao.api.games.schemas import ProblemSchema
from mookao.api.http.errors import MEDIA_TYPE, problem_document
from mookao.api.http.idempotency import MAX_KEY_LENGTH
from mookao.api.http.variants import PluginWithVariants
from mookao.api.live.schemas import UNIONS
from mookao.json_values import Json
from mookao.service.problems import Problem

_DESCRIPTION = """\
Play MooKao and Makao over HTTP. Register a player, create a game, get your Hand, and send one of its \
`legal_moves` with its `turn_token`. A bot needs only `POST /v1/turns`.

v1 only grows: ignore fields, event types and enum values that you don't know. An unknown field in a request \
is refused by name, and so is a parameter that is unknown or given twice. Errors are RFC 9457 problem \
documents with a stable `code`. Each error response below lists its codes; any path may also answer 405 \
`method_not_allowed` or 500 `internal_error`.

Bodies are JSON in UTF-8, and times are RFC 3339 in UTC. Ids are opaque, and can't be guessed. Cards may be \
sent in any letter case, with `T` for 10 or ♥♦♣♠ for suits, and with or without a MooKao card's `:effect`. \
Every answer has an `X-Request-Id`, which is in the server's log too; if you send one, it uses yours.

A JSON body may have 256 KB, and any body must arrive within 30 s. A URL may have 8 KB, and a request 100 \
headers of 8 KB each. A player and its managed players may send 8 files at once to each web process. A \
`wait` is at most 25 s, since hosted routers cut a silent request at 30.
"""

# By status: the component's name, what it means, and an example's code and detail.
_ERRORS = {
    400: (
        "BadRequest",
        "It is not HTTP, or its body is not JSON.",
        "malformed_json",
        "The body is not UTF-8.",
    ),
    401: ("Unauthorized", "There is no valid token.", "unauthorized", "This token belongs to no player."),
    403: ("Forbidden", "It is not the caller's.", "forbidden", "Seat 1 is not yours."),
    404: ("NotFound", "There is no such thing.", "not_found", "There is no game 'g0_x'."),
    408: ("TooSlow", "The body came too slowly.", "request_timeout", "The body didn't arrive in time."),
    409: ("Conflict", "It can't be done now.", "game_not_playing", "This game hasn't started."),
    413: ("TooLarge", "The body is too large.", "body_too_large", "The body may be at most 256 KB."),
    414: ("UrlTooLong", "The URL is too long.", "bad_request", "The URL may be at most 8 KB."),
    415: ("WrongType", "The Content-Type is wrong.", "unsupported_media_type", "Send application/json."),
    422: ("Invalid", "It is invalid or illegal.", "invalid_request", "sets: Unknown field."),
    426: ("NotAWebSocket", "It asks for no WebSocket.", "upgrade_required", "This route is a WebSocket."),
    429: ("Limited", "A rate or quota is used up.", "rate_limited", "The limit is 5000 new games an hour."),
    431: ("HeadersTooLarge", "The headers are too large.", "bad_request", "A header may be at most 8 KB."),
    501: ("NeedsDatabase", "This server has no database.", "needs_database", "Set MOOKAO_DATABASE_URL."),
    503: (
        "Unavailable",
        "Its storage is away, full or faulty, or the server is overloaded.",
        "unavailable",
        "Try again soon.",
    ),
}
# By status: every code that an error can have.
_CODES = {
    400: "bad_request malformed_json",
    401: "unauthorized",
    403: """forbidden banned suspended registration_closed seat_kept wrong_join_code wrong_invite_code
        wrong_kind hosted_here""",
    404: "not_found",
    408: "request_timeout",
    409: """damaged
        stale_turn_token game_not_playing game_not_waiting game_not_over game_damaged seat_taken player_in_use
        tournament_started tournament_not_started tournament_over tournament_not_over tournament_full
        too_few_entrants name_taken game_void round_closed too_many_voids cannot_replay needs_replay_or_lots
        too_many_absences check_in_not_open not_entered
        pool_closed pool_in_use pool_built_in too_many_pools
        last_admin too_many_admins external_id_taken already_member runs_no_hosts
        ladder_finished ladder_full hosted_only too_many_entrants too_many_ladders too_many_versions
        bot_handed_in submissions_closed submissions_full submission_not_active already_checked host_replaced
        too_many_secrets""",
    413: "body_too_large roster_too_large",
    414: "bad_request",
    415: "unsupported_media_type",
    422: "invalid_request illegal_move invalid_roster unreadable_bot idempotency_key_reused",
    426: "upgrade_required",
    429: """rate_limited quota_exceeded too_many_challenges too_many_topics too_many_waiters too_many_uploads
        too_many_versions""",
    431: "bad_request",
    501: "needs_database",
    503: "unavailable overloaded contended storage_full storage_fault",
}
# Generated clients use these components' names, so those stay when a class is renamed.
_PUBLISHED_NAMES = {
    "SentMoveSchema": "Submission",
    "MatchmakingRequest": "Match",
    "NoticeDataSchema": "WebhookData",
}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}
_HEADERS = {
    "ActAs": {
        "name": "Act-As",
        "description": "The id of one of the caller's managed players, to act as it.",
        "schema": {"type": "string"},
    },
    "IdempotencyKey": {
        "name": "Idempotency-Key",
        "description": "For 24 hours, the same caller, key and request make nothing new, and get the first "
        "answer, with `Idempotent-Replayed: true` and null for any token or secret. It may be in double "
        "quotes. On a request with no token, it is ignored.",
        "schema": {"type": "string", "minLength": 1, "maxLength": MAX_KEY_LENGTH},
    },
}
_PATH_PARAMETERS: dict[str, Json] = {
    "game_id": {"example": examples.GAME_ID},
    "player_id": {"description": "A player's id, or `me`.", "example": "me"},
    "seat": {"description": "A seat's number, or `me`.", "example": "me"},
}


class DocumentedApi(Api):
    DEFAULT_ERROR_RESPONSE_NAME = None

    def __init__(self, app: Flask, public_path: str = "") -> None:
        app.config.update(API_TITLE="MooKao", API_VERSION=__version__, OPENAPI_VERSION="3.1.0")
        plugin = PluginWithVariants(schema_name_resolver=_schema_name)
        info = {"description": _DESCRIPTION, "license": {"name": "MIT", "identifier": "MIT"}}
        servers = [{"url": public_path or "/"}]
        super().__init__(app, spec_kwargs={"marshmallow_plugin": plugin, "info": info, "servers": servers})
        self.spec.components.security_scheme("bearer", {"type": "http", "scheme": "bearer"})
        self.spec.components.schema("Problem", schema=ProblemSchema)
        assert plugin.resolver
        for name, union in UNIONS.items():
            self.spec.components.schema(name, plugin.resolver.resolve_schema_dict(deepcopy(union)))

    def document(self) -> Json:
        document: Json = json.loads(json.dumps(self.spec.to_dict()))
        components = document["components"]
        components["schemas"].pop("Error", None)
        components["schemas"].pop("PaginationMetadata", None)
        for schema in components["schemas"].values():
            _put_defaults_in_words(schema)
        components["responses"] = {name: _error_response(status) for status, (name, *_) in _ERRORS.items()}
        components["parameters"] = {name: {"in": "header", **header} for name, header in _HEADERS.items()}
        views = {
            (rule.rule.replace("<", "{").replace(">", "}"), method.lower()): rule.endpoint.rpartition(".")[2]
            for rule in self._app.url_map.iter_rules()
            for method in rule.methods
        }
        for path, item in document["paths"].items():
            for parameter in item.get("parameters", ()):
                parameter.update(_PATH_PARAMETERS.get(parameter["name"], {}))
            for method in item.keys() - {"parameters"}:
                _finish(item[method], views[path, method], method, path)
        return document


def _schema_name(schema: Any) -> str:
    name: str = (schema if isinstance(schema, type) else type(schema)).__name__
    return _PUBLISHED_NAMES.get(name) or name.removesuffix("Schema")


def _put_defaults_in_words(schema: Json) -> None:
    """Generators such as openapi-typescript make a field with a `default` one that must be sent."""
    for field in schema.get("properties", {}).values():
        if (default := field.pop("default", None)) is not None:
            field["description"] = f"{field.get('description', '')} Default: `{json.dumps(default)}`.".strip()


def _finish(operation: Json, view_name: str, method: str, path: str) -> None:
    first, *rest = view_name.split("_")
    operation["operationId"] = first + "".join(map(str.title, rest))
    operation.setdefault("security", [])
    errors = {
        *operation.pop("x-errors", ()),
        *(int(status) for status in operation["responses"] if status >= "400"),
    }
    headers = operation.pop("x-headers", ())
    errors |= {400, 414, 431}  # the HTTP server's own, for any request
    errors |= {404} if "{" in path else set()
    errors |= {409} if operation["security"] else set()  # what it reads may be damaged, even its caller
    errors |= {422} if method == "get" else {408, 413, 415, 422}  # a parameter or a body that it doesn't take
    operation["responses"] |= {
        str(code): {"$ref": f"#/components/responses/{_ERRORS[code][0]}"} for code in errors
    }
    operation["responses"] = dict(sorted(operation["responses"].items()))
    parameters = operation.get("parameters", []) + operation.pop("x-parameters", [])
    if parameters := parameters + [{"$ref": f"#/components/parameters/{name}"} for name in headers]:
        operation["parameters"] = parameters


def _error_response(status: int) -> Json:
    _, meaning, code, detail = _ERRORS[status]
    example = problem_document(Problem(status, code, detail))
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}, "example": example}}
    codes = ", ".join(f"`{name}`" for name in _CODES[status].split())
    return {
        "description": f"{meaning} Codes: {codes}.",
        "content": content,
        **({"headers": _RETRY_AFTER} if status in (429, 503) else {}),
    }
