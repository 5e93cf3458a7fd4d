"""A proxy on loopback that loses, replaces or cuts the answers that a test names."""

import http.client
import io
import json
import re
import socket
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import SimpleQueue
from typing import NamedTuple
from urllib.parse import urlsplit

from websockets.frames import Frame, Opcode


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
    """A pattern is searched for in "METHOD path body". Each fault strikes `times` requests that match.

    What a client sends on a WebSocket counts as a request too, with the method LIVE.
    """

    def __init__(self, server_url):
        self.tunnels, self.told = [], []  # the open WebSockets, and all that the server has sent on any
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

    def hang_up(self):
        for tunnel in list(self.tunnels):
            tunnel.hang_up()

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
        self.hang_up()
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
            elif "Upgrade" in self.headers:
                _Tunnel(self).run(request)
            else:
                answer = self.fetch(request)
                self.reply(answer.status, answer.getheaders(), iter(answer.read1, b""))

    do_GET = do_POST = do_PATCH = do_DELETE = relay

    def fetch(self, request):
        self._upstream.request(request.method, request.path, request.body, request.headers)
        return self._upstream.getresponse()

    def reply(self, status, headers, chunks):
        if "Upgrade" in self.headers:
            self.protocol_version = "HTTP/1.1"  # a WebSocket's client reads no other
        self.send_response_only(status)
        for name, value in headers:
            if name.lower() not in ("connection", "transfer-encoding"):
                self.send_header(name, value)
        self.end_headers()
        for chunk in chunks:
            self.wfile.write(chunk)


class _Tunnel:
    """One WebSocket. It has what a fault uses of a handler."""

    def __init__(self, handler):
        self._line, self._client, self.rfile = handler.server.line, handler.connection, handler.rfile
        host, port = self._line.upstream.split(":")
        self._server = socket.create_connection((host, int(port)))
        self._server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._writing, self._lost = threading.Lock(), SimpleQueue()
        self.is_silent = False  # nothing then reaches the client, not even a pong

    def run(self, request):
        headers = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
        self._server.sendall(f"GET {request.path} HTTP/1.1\r\n{headers}\r\n".encode())
        self._line.tunnels.append(self)
        threading.Thread(target=self._pass_down, daemon=True).start()
        try:
            for frame in _frames(self.rfile, mask=True):
                self._has_replied = False
                sent = Seen("LIVE", request.path, {}, bytes(frame.data), time.monotonic())
                if frame.opcode is Opcode.TEXT and (strike := self._line.fault_for(sent)):
                    self._request = sent.json
                    strike(self, sent)
                    if not self._has_replied:
                        return
                else:
                    self._server.sendall(frame.serialize(mask=True))
        finally:
            self._line.tunnels.remove(self)
            self.hang_up()
            self._server.close()

    def tell(self, message):
        self._write(Frame(Opcode.TEXT, json.dumps(message).encode()))

    def hang_up(self):
        for end in (self._client, self._server):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def fetch(self, request):
        self.is_silent = True
        self._server.sendall(Frame(Opcode.TEXT, request.body).serialize(mask=True))
        while self._lost.get() not in ("ready", "following", "results", "problem"):
            pass
        return io.BytesIO()

    def reply(self, status, headers, chunks):
        """A problem concerns the request's topic or id. Any other answer is a cut line."""
        if "application/problem+json" in dict(headers).values():
            concerns = {name: self._request[name] for name in ("topic", "id") if name in self._request}
            self.tell(json.loads(chunks[0]) | concerns | {"type": "problem"})
            self._has_replied = True

    def _pass_down(self):
        with suppress(OSError, ValueError), self._server.makefile("rb") as incoming:
            for line in incoming:
                self._client.sendall(line)
                if line == b"\r\n":
                    break
            for frame in _frames(incoming, mask=False):
                message = json.loads(bytes(frame.data)) if frame.opcode is Opcode.TEXT else {"type": None}
                is_lost = self.is_silent  # read first, since a test may change it once it sees the message
                self._line.told.append(message)
                if is_lost:
                    self._lost.put(message["type"])
                else:
                    self._write(frame)
        self._lost.put("problem")
        if not self.is_silent:
            self.hang_up()

    def _write(self, frame):
        with self._writing:
            self._client.sendall(frame.serialize(mask=False))


def _frames(incoming, mask):
    def read(size):
        if len(data := incoming.read(size)) < size:
            raise ConnectionResetError
        yield from ()
        return data

    while True:
        try:
            next(Frame.parse(read, mask=mask))
        except StopIteration as parsed:
            yield parsed.value
