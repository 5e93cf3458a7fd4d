import socket

import pytest

from mookao.runtime.client_socket import ClientSocket


@pytest.mark.parametrize(
    "writes",
    [
        [("sendall", b"head")],
        [("sendall", b"head"), ("sendall", b"body")],
        [("sendall", b"head"), ("sendall", b"one"), ("sendall", b""), ("sendall", b"two")],
        [("send", b"100 Continue"), ("sendall", b"head"), ("sendall", b"body")],
        [("sendall", b"head"), ("send", b"a file"), ("sendall", b"its end")],
    ],
)
def test_a_client_gets_the_same_bytes_as_from_a_plain_socket(writes):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        buffered = ClientSocket(ours, {})
        buffered.begin_request()
        for method, data in writes:
            getattr(buffered, method)(data)
        buffered.end_request()
        assert theirs.recv(100) == b"".join(data for _, data in writes)


def test_a_head_and_its_body_are_one_write_and_a_stream_is_not_held_back():
    ours, theirs = socket.socketpair(type=socket.SOCK_DGRAM)  # which keeps writes apart
    with ours, theirs:
        buffered = ClientSocket(ours, {})
        buffered.begin_request()
        for data in (b"head", b"one", b"two"):
            buffered.sendall(data)
        assert [theirs.recv(100, socket.MSG_DONTWAIT) for _ in range(2)] == [b"headone", b"two"]
