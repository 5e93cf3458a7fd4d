"""One attempt. The only name here is localhost, which a fake resolver points at the test's own receiver."""

import asyncio
import socket
import threading
import time
from email.utils import formatdate

import pytest

from mookao.service.webhooks.sending import Sender
from tests.support.certificates import self_signed
from tests.support.processes import TIMEOUT
from tests.support.receiver import Receiver, drip, hang, raw, status

MESSAGE = ([b"key"], "msg_1", b'{"type":"webhook.test"}')


def send(url, allow_private=True, resolve=None, seconds=TIMEOUT):
    return asyncio.run(Sender(allow_private, resolve, seconds).send(url, *MESSAGE))


def by_name(receiver):
    return receiver.url.replace("127.0.0.1", "localhost")


async def to_loopback(host):
    return ["127.0.0.1"]


@pytest.mark.parametrize(
    ("answer", "outcome", "status_code"),
    [
        (status(200), "delivered", 200),
        (status(299), "delivered", 299),
        (raw(b"HTTP/1.0 200\n\nold and terse"), "delivered", 200),
        (raw(b"HTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\nHTTP/1.1 202 Accepted\r\n\r\n"), "delivered", 202),
        (raw(b"HTTP/1.1 200 OK\r\nContent-Length: -1\r\n\r\n"), "delivered", 200),
        (raw(b"HTTP/1.1 200 OK\r\n\r\n" + bytes(5_000_000)), "delivered", 200),
        (status(404), "bad_status", 404),
        (status(500), "bad_status", 500),
        (raw(b"hello\r\n"), "bad_response", None),
        (raw(b"HTTP/1.1 200 OK\r\nCut: sho"), "bad_response", None),
        (raw(b"HTTP/1.1 200 OK\r\n" + b"Many: headers\r\n" * 9000 + b"\r\n"), "bad_response", None),
        (raw(b"HTTP/1.1 200 OK\r\nLong: " + b"o" * 200_000 + b"\r\n\r\n"), "bad_response", None),
        (raw(b""), "connection_failed", None),
    ],
)
def test_only_a_2xx_counts_as_delivered(answer, outcome, status_code):
    with Receiver(answer) as receiver:
        attempt = send(receiver.url).attempt
    assert (attempt.outcome, attempt.status_code) == (outcome, status_code)


@pytest.mark.parametrize("answer", [hang, drip])
def test_one_deadline_covers_the_whole_attempt(answer):
    with Receiver(answer) as receiver:
        assert send(receiver.url, seconds=0.2).attempt.outcome == "timed_out"


def test_a_body_that_never_ends_is_not_waited_for():
    def endless(receiver, output):
        output.write(b"HTTP/1.1 200 OK\r\n\r\n")
        drip(receiver, output)

    with Receiver(endless) as receiver:
        assert send(receiver.url).attempt.outcome == "delivered"


def test_retry_after_is_read_in_both_its_forms():
    in_an_hour = formatdate(time.time() + 3600, usegmt=True)
    with Receiver(*(status(503, Retry_After=value) for value in (120, in_an_hour, "soon"))) as receiver:
        waits = [send(receiver.url).retry_after for _ in range(3)]
    assert waits == [120, pytest.approx(3600, abs=TIMEOUT), None]


@pytest.mark.parametrize("code", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(receiver, code):
    with Receiver(status(code, Location=receiver.url)) as redirecting:
        attempt = send(redirecting.url).attempt
    assert (attempt.outcome, attempt.status_code, receiver.connections) == ("bad_status", code, 0)


def test_a_proxy_in_the_environment_is_ignored(receiver, monkeypatch):
    with Receiver() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/hook"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert send(receiver.url).attempt.outcome == "delivered"
    assert (receiver.connections, proxy.connections) == (1, 0)


def test_a_refused_address_is_never_connected_to(receiver):
    assert send(receiver.url, allow_private=False).attempt.outcome == "address_refused"
    assert receiver.connections == 0


def test_a_name_is_looked_up_once_and_kept_for_host_and_sni(tmp_path, monkeypatch):
    certificate, asked = self_signed(tmp_path, "DNS:localhost"), []
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate.path))

    async def resolve(host):
        asked.append(host)
        return ["127.0.0.1"]

    with Receiver(certificate=certificate) as receiver:
        monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: asked.append(host) or [])
        assert send(by_name(receiver) + "?room=1", resolve=resolve).attempt.outcome == "delivered"
    [received] = receiver.received
    assert asked == receiver.server_names == ["localhost"]
    assert (received.headers["Host"], received.path) == (f"localhost:{receiver.server_port}", "/hook?room=1")


@pytest.mark.parametrize(("names", "is_trusted"), [("DNS:localhost", False), ("IP:127.0.0.1", True)])
def test_the_certificate_must_be_trusted_and_for_the_name(tmp_path, monkeypatch, names, is_trusted):
    certificate = self_signed(tmp_path, names)
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate.path))
    with Receiver(certificate=certificate) as receiver:
        assert send(by_name(receiver), resolve=to_loopback).attempt.outcome == "tls_failed"
    assert receiver.received == []


def test_a_name_that_does_not_resolve_says_so(receiver, monkeypatch):
    def fail(*_, **__):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", fail)
    assert send(by_name(receiver)).attempt.outcome == "dns_failed"


def test_a_look_up_that_hangs_takes_one_thread_and_delays_nobody_else(receiver, monkeypatch):
    asked, answer_now = [], threading.Event()

    def hanging(host, *_, **__):
        asked.append(host)
        answer_now.wait()
        return [(None, None, None, None, ("127.0.0.1", 0))]

    async def outcomes():
        sender = Sender(allow_private=True, seconds=TIMEOUT)
        stuck = [asyncio.create_task(sender.send(by_name(receiver), *MESSAGE)) for _ in range(50)]
        other = await sender.send(receiver.url, *MESSAGE)
        assert not any(task.done() for task in stuck)
        for task in stuck[1:]:
            task.cancel()  # as their time-outs would
        await asyncio.wait(stuck[1:])
        answer_now.set()
        return [other.attempt.outcome, (await stuck[0]).attempt.outcome]

    monkeypatch.setattr(socket, "getaddrinfo", hanging)
    assert asyncio.run(outcomes()) == ["delivered", "delivered"]
    assert asked == ["localhost"]
