"""A webhook receiver on loopback."""

import json
import ssl
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.support.processes import eventually


class Received(NamedTuple):
    path: str
    headers: dict[str, str]
    body: bytes

    @property
    def id(self):
        return self.headers["webhook-id"]

    @property
    def type(self):
        return json.loads(self.body)["type"]

    @property
    def data(self):
        return json.loads(self.body)["data"]


def status(code, **headers):
    """An answer for a `Receiver`. Header names have _ for -."""
    lines = [f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items()]
    return raw(f"HTTP/1.1 {code} Whatever\r\nContent-Length: 0\r\n{''.join(lines)}\r\n".encode())


def raw(data):
    return lambda receiver, output: output.write(data)


def hang(receiver, output):
    receiver.released.wait()


def drip(receiver, output):
    output.write(b"HTTP/1.1 200 OK\r\nX-Slowly: ")
    while not receiver.released.wait(0.02):
        output.write(b"o")


class Receiver(ThreadingHTTPServer):
    """Gives its `answers` in order, and the last one ever after."""

    request_queue_size = 1024

    def __init__(self, *answers, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answers = list(answers) or [status(204)]
        self.received = []
        self.connections = 0
        self.server_names = []
        self.released = threading.Event()
        self.lock = threading.Lock()
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}/hook"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            context.sni_callback = lambda _, name, __: self.server_names.append(name)
            self.socket = context.wrap_socket(self.socket, server_side=True)

    def verify_request(self, *_):
        self.connections += 1
        return True

    def of_type(self, event_type):
        return [one for one in self.received if one.type == event_type]

    def wait_for(self, event_type, count=1):
        eventually(lambda: len(self.of_type(event_type)) >= count, f"{count} of {event_type}")
        return self.of_type(event_type)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver, length = self.server, int(self.headers["Content-Length"])
        received = Received(self.path, dict(self.headers), self.rfile.read(length))
        with receiver.lock:
            answer = receiver.answers.pop(0) if len(receiver.answers) > 1 else receiver.answers[0]
            receiver.received.append(received)
        with suppress(OSError):
            answer(receiver, self.wfile)
