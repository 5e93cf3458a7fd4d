"""Responses that views return."""

from wsgiref.types import WSGIEnvironment

from flask import Response
from werkzeug.datastructures import Headers

from mookao.json_values import encode_json


class JsonResponse(Response):
    def get_wsgi_headers(self, environ: WSGIEnvironment) -> Headers:
        """They are complete already. Werkzeug would take 3 µs to copy them, and find nothing to mend."""
        return self.headers


def json_response(body: object, status: int = 200, content_type: str = "application/json") -> Response:
    return JsonResponse(encode_json(body), status, content_type=content_type)


def no_content() -> Response:
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response


def created(body: object, location: str) -> Response:
    response = json_response(body, 201)
    response.headers["Location"] = location
    return response
