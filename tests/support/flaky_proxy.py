"""A proxy on loopback that loses, replaces or cuts the answers that a test names."""

import http.client
import json
import re
import socket
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit


class Seen(NamedTuple):
    method: str
    path: str
    headers: dict
    body: bytes
    at: float

    @property
    def json(self):
        return json.loads(self.body)


class FlakyProxy:
    """A pattern is searched for in "METHOD path body". Each fault strikes `times` requests that match."""

    def __init__(self, server_url):
        self.seen, self._faults, self._lock = [], [], threading.Lock()
        self.upstream = urlsplit(server_url).netloc
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.line, self._server.handle_error = self, lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def lose_answer(self, pattern, times=1):
        """The server gets the request, and the client hears nothing."""
        self._add(pattern, times, lambda handler, request: handler.fetch(request).read())

    def answer(self, pattern, status, body=b"", headers=None, times=1):
        """The server never gets the request."""
        self._add(pattern, times, lambda handler, _: handler.reply(status, (headers or {}).items(), [body]))

    def refuse(self, pattern, status, code, retry_after=None, times=1):
        body = json.dumps({"status": status, "code": code, "detail": "Not now."}).encode()
        headers = {"Retry-After": retry_after} if retry_after else {}
        self.answer(pattern, status, body, headers | {"Content-Type": "application/problem+json"}, times)

    def hang(self, pattern):
        """No answer, until the client hangs up."""
        self._add(pattern, 1, lambda handler, _: handler.rfile.read(1))

    def cut(self, pattern, keep, times=1):
        """`keep` is given the whole answer, and returns the part that arrives."""

        def strike(handler, request):
            answer = handler.fetch(request)
            handler.reply(answer.status, answer.getheaders(), [keep(answer.read())])

        self._add(pattern, times, strike)

    def matching(self, pattern):
        return [request for request in list(self.seen) if _matches(pattern, request)]

    def _add(self, pattern, times, strike):
        with self._lock:
            self._faults += [(pattern, strike)] * times

    def fault_for(self, request):
        with self._lock:
            self.seen.append(request)
            for index, (pattern, _) in enumerate(self._faults):
                if _matches(pattern, request):
                    return self._faults.pop(index)[1]
        return None

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


def _matches(pattern, request):
    return re.search(pattern, f"{request.method} {request.path} {request.body.decode(errors='replace')}")


class _Handler(BaseHTTPRequestHandler):
    """HTTP/1.0: one request a connection, and streams without chunks, as some proxies send them."""

    def relay(self):
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Seen(self.command, self.path, dict(self.headers), body, time.monotonic())
        self._upstream = http.client.HTTPConnection(self.server.line.upstream)
        with closing(self._upstream), suppress(OSError, http.client.HTTPException):
            if strike := self.server.line.fault_for(request):
                strike(self, request)
            else:
                answer = self.fetch(request)
                self.reply(answer.status, answer.getheaders(), iter(answer.read1, b""))

    do_GET = do_POST = do_PATCH = do_DELETE = relay

    def fetch(self, request):
        self._upstream.request(request.method, request.path, request.body, request.headers)
        return self._upstream.getresponse()

    def reply(self, status, headers, chunks):
        self.send_response_only(status)
        for name, value in headers:
            if name.lower() not in ("connection", "transfer-encoding"):
                self.send_header(name, value)
        self.end_headers()
        for chunk in chunks:
            self.wfile.write(chunk)
