"""No client can keep a connection by never finishing what it began."""

import socket
from contextlib import ExitStack, suppress
from http.client import HTTPResponse

import psutil
import pytest

from mookao.runtime.listener import listen
from tests.support.long_games import long_game, store
from tests.support.processes import TIMEOUT, eventually
from tests.support.server import Caller, Server

pytestmark = pytest.mark.second_stage

HEAD = b"POST /v1/players HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n"
UNFINISHED = {
    "body": HEAD + b'Content-Length: 5000\r\n\r\n{"name',
    "chunks": HEAD + b"Transfer-Encoding: chunked\r\n\r\nfff\r\n{",
    "head": HEAD,
}


@pytest.fixture(scope="module")
def hasty(redis_server):
    with Server(redis_server.url, role="web", MOOKAO_CLIENT_TIMEOUT_SECONDS="1") as running:
        yield running
        assert running.faults() == []


def connect(server, sent):
    client = socket.create_connection(("127.0.0.1", server.port), timeout=TIMEOUT)
    client.sendall(sent)
    return client


@pytest.mark.parametrize("kind", ["body", "chunks"])
def test_a_body_that_only_trickles_gets_408(hasty, kind):
    with connect(hasty, UNFINISHED[kind]) as client:
        client.settimeout(0.1)

        def is_answered():
            with suppress(TimeoutError):
                return client.recv(1, socket.MSG_PEEK)
            with suppress(OSError):
                client.sendall(b" ")

        eventually(is_answered)
        answer = HTTPResponse(client)
        answer.begin()
        assert (answer.status, b'"request_timeout"' in answer.read()) == (408, True)


def test_waiting_for_news_or_between_requests_is_not_slowness(hasty):
    ala = hasty.register()
    assert ala.turns(wait=2.5)["turns"] == []
    with connect(hasty, b"") as idle:
        ala.turns(wait=2.5)
        idle.sendall(b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n")
        assert idle.recv(12) == b"HTTP/1.1 200"


def test_an_answer_that_is_never_read_is_given_up(hasty):
    ala = hasty.register()
    [game_id] = store(hasty, long_game(hasty, [ala.id] * 32, 2000))
    with connect(
        hasty, f"GET /v1/games/{game_id}/record HTTP/1.1\r\nHost: x\r\n\r\n".encode() * 40
    ) as client:
        client.recv(1)

        def is_held():
            held = (
                each for process in hasty.family() for each in psutil.Process(process.pid).net_connections()
            )
            return any(each.raddr == client.getsockname() for each in held)

        eventually(lambda: not is_held())


@pytest.mark.parametrize("kind", ["body", "head"])
def test_when_the_server_is_full_a_stalled_client_gives_way(redis_server, kind):
    server = Server(redis_server.url, role="web", MOOKAO_CLIENT_TIMEOUT_SECONDS="120")
    server.command = ["sh", "-c", 'ulimit -n 1024 && exec "$@"', "sh", *server.command]
    with server, ExitStack() as stack:
        for _ in range(500):
            stack.enter_context(connect(server, UNFINISHED[kind]))
        eventually(lambda: Caller(server.url).request("GET", "/readyz").ok)
        assert server.faults() == []


def test_an_ipv6_socket_takes_ipv4_too():
    # As `--host ::` does; this address is the same on loopback alone.
    if not socket.has_dualstack_ipv6():
        pytest.skip("This machine has no IPv6.")
    with (
        listen("::ffff:127.0.0.1", 0) as listener,
        socket.create_connection(("127.0.0.1", listener.getsockname()[1])),
    ):
        assert listener.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY) == 0


def test_an_idle_connection_or_an_unfinished_head_is_closed_after_the_keep_alive(redis_server):
    server = Server(redis_server.url, role="web")
    sooner = "from mookao.runtime import web; from mookao.cli import main; "
    sooner += "web._KEEP_ALIVE_SECONDS = 1; main.main()"
    server.command[1:3] = ["-c", sooner]
    with server, connect(server, b"") as idle, connect(server, HEAD) as unfinished:
        assert (idle.recv(1), unfinished.recv(1), server.faults()) == (b"", b"", [])
