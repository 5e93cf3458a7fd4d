"""What the commands say when the thing at --url is not a working server."""

import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

LINES = b"HTTP/1.0 200 OK\r\nContent-Type: application/x-ndjson\r\n"


@pytest.fixture
def answering():
    """Gives the address, with no scheme, of a server that answers any connection with the given bytes."""

    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            self.request.recv(1 << 16)
            self.wfile.write(server.answer)

    def answering(answer):
        server.answer = answer
        return f"127.0.0.1:{server.server_port}"

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield answering
        server.shutdown()


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (b"HTTP/1.0 200 OK\r\n\r\n<html>", "What answers at {} is not a MooKao server."),
        (b"HTTP/1.0 404 Not Found\r\n\r\n", "What answers at {} is not a MooKao server."),
        (b"HTTP/1.0 502 Bad Gateway\r\n\r\n", "{} can't serve just now (502)."),
        (b"HTTP/1.0 301 Moved\r\nLocation: /a\r\n\r\n", "{} redirects to /a: use that address (HTTP 301)."),
        (LINES + b'\r\n{"game_id":', "{} broke off before the end. Try again."),
        (LINES + b"Content-Length: 99\r\n\r\n{}\n", "{} broke off before the end. Try again."),
        (b"", "Can't reach {}. Is `mookao serve` running there?"),
    ],
)
def test_a_bad_answer_is_told_in_one_line_and_saves_nothing(run, answering, tmp_path, answer, message):
    address = answering(answer)
    printed = run("export", "games.ndjson", "--url", address, expect=1)
    assert printed.strip() == f"Error: {message.format(f'http://{address}')}"
    assert list(tmp_path.iterdir()) == []


def test_https_to_a_plain_server_is_told(run, answering):
    url = f"https://{answering(b'HTTP/1.0 400 Bad Request')}"
    assert f"Can't make a secure connection to {url}." in run("export", "-", "--url", url, expect=1)


def test_a_missing_token_is_told_from_a_wrong_one(run, server):
    command = ("export", "-", "--url", server.url)
    assert "needs a player's or the operator's token" in run(*command, expect=1)
    assert "This needs" not in run(*command, "--token", "u_wrong.token", expect=1)
    assert "not a token" in run(*command, "--token", "żółw", expect=1)


def test_a_command_that_calls_no_server_loads_no_http_client():
    program = "import sys; from mookao.cli.main import main; "
    program += "main(['verify', '--help'], standalone_mode=False); sys.exit('requests' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
