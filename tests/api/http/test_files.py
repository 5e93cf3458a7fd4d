"""Nobody's slow upload or download takes what others need."""

import socket
from contextlib import ExitStack, closing

import pytest

from mookao.api.app import create_app
from mookao.api.http import files
from tests.support.clubs import Club
from tests.support.ladders import hand_in
from tests.support.processes import TIMEOUT, eventually
from tests.support.server import Server
from tests.support.tournaments import Event


def begin_upload(server, caller, path, size):
    """Sends a request's head and none of its body."""
    line = socket.create_connection(("127.0.0.1", server.port), TIMEOUT)
    head = f"POST {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {caller.token}\r\n"
    line.sendall(f"{head}Idempotency-Key: k\r\nContent-Length: {size}\r\n\r\n".encode())
    return closing(line)


def test_the_right_is_checked_before_a_byte_of_the_file_is_read(sqlite_site):
    club, stranger = Club(sqlite_site), sqlite_site.register()
    for path in (f"{club.path}/submissions", f"{club.path}/roster", f"{Event(sqlite_site).path}/roster"):
        with begin_upload(sqlite_site, stranger, path, 2_000_000) as line:
            assert line.recv(12) == b"HTTP/1.1 403"
    assert hand_in(club, stranger, b"#" * 20_000_000, 403)["code"] == "forbidden"


@pytest.mark.second_stage
def test_stalled_uploads_use_up_only_their_senders_own_allowance(redis_server, tmp_path):
    with Server(
        redis_server.url, role="web", database=f"sqlite:///{tmp_path}/db", MOOKAO_RATE_LIMITS="on"
    ) as server:
        club, members = Club(server), [server.register() for _ in range(2)]
        with ExitStack() as stalled:
            for member in members:
                club.join(member), club.join(managed := member.manage("Bot"))
                for _ in range(files.MAX_UPLOADS_EACH):
                    line = stalled.enter_context(
                        begin_upload(server, member, f"{club.path}/submissions", 20 << 20)
                    )
                    line.sendall(b"#" * (19 << 20))
                assert hand_in(club, managed, "1", 429)["code"] == "too_many_uploads"
            hand_in(club, club.add("Ala"), b"#" * (20 << 20))
        eventually(lambda: members[0].request("POST", f"{club.path}/submissions", data=b"1").ok)


def test_downloads_of_one_file_share_one_copy_on_disk_which_then_goes(sqlite_site, monkeypatch):
    club, backend, content = Club(sqlite_site), sqlite_site.backend, bytes(range(35, 127)) * 3000
    submission_id = hand_in(club, club.admin, content)["id"]
    reads, read = [], backend.history.files.read
    monkeypatch.setattr(backend.history.files, "read", lambda *args: reads.append(args) or read(*args))
    client, headers = create_app(backend).test_client(), {"Authorization": f"Bearer {club.admin.token}"}
    answers = [
        client.get(f"{club.path}/submissions/{submission_id}/file", headers=headers) for _ in range(60)
    ]
    assert len(reads) == 1
    assert {(answer.content_length, answer.data) for answer in answers} == {(len(content), content)}
    assert submission_id not in files._being_fetched
