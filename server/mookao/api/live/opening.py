"""Takes a live connection from its hello to its close, and says why it ends."""

import time
from contextlib import suppress

from websockets.frames import CloseCode

from mookao.api.http.context import Credentials
from mookao.api.http.errors import problem_for
from mookao.api.live.connection import Connection, Refused, refusal
from mookao.api.live.requests import Received, RequestReader
from mookao.api.live.socket import WebSocket
from mookao.json_values import Json, encode_json
from mookao.pacing import comings_and_goings
from mookao.service.backend import Backend
from mookao.service.listening import place_to_wait
from mookao.service.live.topics import FellBehind
from mookao.service.problems import Problem, invalid, unauthorized

HELLO_SECONDS = 10


def serve(backend: Backend, socket: WebSocket, address: str, in_headers: Credentials | None) -> None:
    code, reason = CloseCode.SERVICE_RESTART, ""
    try:
        with place_to_wait(backend, address):
            requests = RequestReader(socket)
            hello, others = _wait_for_hello(backend, socket, requests)
        if hello:
            comings_and_goings.wait()
            connection = Connection(backend, socket, _credentials(hello, in_headers), hello["managed"])
            with place_to_wait(backend, connection.caller.id if connection.caller else address):
                connection.run(requests, others)
    except FellBehind:
        code, reason = CloseCode.TRY_AGAIN_LATER, "Too many notices were left unread."
    except OSError:  # the client has gone, or was cut for not reading
        code = CloseCode.TRY_AGAIN_LATER
    except Exception as error:
        problem = problem_for(backend, error.args[0] if isinstance(error, Refused) else error)
        with suppress(OSError):
            socket.send([encode_json(refusal(problem, {}))])
        is_for_good = problem.status < 500 and problem.retry_after is None
        code, reason = CloseCode.POLICY_VIOLATION if is_for_good else CloseCode.TRY_AGAIN_LATER, problem.code
    finally:
        socket.close(code, reason)


def _wait_for_hello(
    backend: Backend, socket: WebSocket, requests: RequestReader
) -> tuple[Json | None, list[Received]]:
    """Returns the hello, unless the client or the server has gone, and the requests that came with it."""
    until = time.monotonic() + HELLO_SECONDS
    with backend.subscriber.waiter() as waiter:
        socket.on_arrival = waiter.wake
        while socket.is_open and not waiter.cancelled:
            if received := list(requests.read()):
                (first, _), *others = received
                if isinstance(first, Problem):
                    raise first
                if first["type"] != "hello":
                    raise invalid('The first message must be {"type": "hello"}, with any token.')
                return first, others
            if time.monotonic() > until:
                raise Problem(408, "request_timeout", f"There was no hello within {HELLO_SECONDS} s.")
            socket.send()
            if socket.is_open and not socket.arrived:
                waiter.wait(until - time.monotonic())
    return None, []


def _credentials(hello: Json, in_headers: Credentials | None) -> Credentials | None:
    if "token" not in hello:
        if "act_as" in hello:
            raise unauthorized("act_as needs the owner's token beside it.")
        return in_headers
    sent = hello["token"], hello.get("act_as")
    if in_headers not in (None, sent):
        raise invalid("The hello names another caller than the request's headers did.")
    return sent
