"""`mookao serve --host-bots`: the server runs the hosts of the clubs that its operator allows."""

import configparser
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from mookao.runtime import children
from mookao.store.clubs import hosted_here
from mookao.store.redis.db import Db
from tests.support.clubs import Club
from tests.support.lab import FIRST_MOVE
from tests.support.ladders import Host, Ladder, checked, hand_in
from tests.support.manual import blocks
from tests.support.processes import TIMEOUT, eventually, is_gone, mookao, program, second_stage
from tests.support.server import ADMIN_TOKEN, Caller, Server

# On a ladder, it thinks for as long as a file is there.
WAITS_AT_THE_GATE = """
    import os, time

    def play(hand):
        while hand["ladder_id"] and os.path.exists({gate!r}):
            time.sleep(0.02)
        return hand["legal_moves"][0]
"""


@pytest.fixture(autouse=True)
def _sandbox():
    program("bwrap")


def hosting_server(*flags, **settings):
    return Server(role="serve", args=["--host-bots", *flags], **settings)


def hosts_of(server, club):
    found = []
    for child in psutil.Process(server.popen.pid).children():
        with suppress(psutil.Error):
            found += [child] * (f"--club={club.id}" in child.cmdline())
    return found


def wait_for_host(server, club, other_than=None):
    """Returns the club's host, once that process has checked in."""

    def found():
        said = [line for line in server.logged("A host says") if line["club_id"] == club.id]
        starts = sum("Hosting the club" in line["text"] for line in said)
        hosts = [host for host in hosts_of(server, club) if host != other_than]
        return starts > bool(other_than) and hosts

    [host] = eventually(found, "the club's host")
    return host


def allow(server, club, is_allowed=True, expect=200):
    return server.operator.patch(club.path, {"host_here": is_allowed}, expect)


def test_only_the_operator_allows_a_club_and_only_where_hosts_run(server, run):
    club = Club(server)
    for is_allowed in (True, False):
        assert "operator" in club.admin.patch(club.path, {"host_here": is_allowed}, 403)["detail"]
    refused = server.operator.patch(club.path, {"name": "Nowa", "host_here": True}, 409)
    assert refused["code"] == "runs_no_hosts"
    command = ("club", "host-here", club.id, "--url", server.url)
    assert "serve --host-bots" in run(*command, "--token", ADMIN_TOKEN, expect=1)
    assert "needs the operator's token" in run(*command, expect=1, MOOKAO_ADMIN_TOKEN=None)

    host = Host(club)
    unchanged = allow(server, club, False)
    assert (unchanged["name"], unchanged["host_here"]) == ("Algorytmy", False)
    host.check_in()


@pytest.mark.parametrize(
    ("flags", "settings", "why"),
    [
        (["--host-bots"], {"MOOKAO_REDIS_URL": "unix://{}/no.sock"}, "clubs need a database"),
        (["--host-flags=--jobs 1"], {}, "--host-flags needs --host-bots"),
        second_stage(["--host-bots"], {"PATH": "{}"}, "bubblewrap"),
        second_stage(["--host-bots", "--host-flags=--no-sandbox"], {}, "can't have --no-sandbox"),
        second_stage(["--host-bots", "--host-flags=--memory 1"], {}, "'--memory': 1 is not in the range"),
        second_stage([], {"MOOKAO_HOST_BOTS": "on", "MOOKAO_HOST_FLAGS": "--share {}"}, "the data folder"),
    ],
)
def test_it_doesnt_start_if_it_could_host_no_bot(tmp_path, flags, settings, why):
    settings = {name: value.format(tmp_path) for name, value in settings.items()}
    with mookao("serve", "--port=0", "--data-dir", tmp_path, *flags, **settings) as refused:
        assert refused.popen.wait(TIMEOUT) == 1
    assert why in refused.output
    assert "add --no-sandbox" not in refused.output
    assert list(tmp_path.iterdir()) == []


@pytest.mark.second_stage
def test_where_ubuntu_refuses_the_sandbox_it_says_how_to_allow_it(tmp_path):
    said = "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted"
    with tempfile.TemporaryDirectory() as folder:  # Root runs bots as nobody, who can't reach `tmp_path`.
        (bwrap := Path(folder, "bwrap")).write_text(f"#!/bin/sh\necho '{said}' >&2; exit 1\n")
        for path in (bwrap, bwrap.parent):
            path.chmod(0o755)
        paths = f"{folder}:{os.environ['PATH']}"
        with mookao("serve", "--port=0", "--host-bots", cwd=tmp_path, PATH=paths) as refused:
            assert refused.popen.wait(TIMEOUT) == 1
    assert "bwrap-userns-restrict" in refused.output


@pytest.mark.second_stage
def test_a_clubs_host_follows_its_allowance_and_has_only_its_own_token(tmp_path, run):
    secrets = {"DATABASE_URL": "secret", "PGPASSWORD": "secret"}
    server = hosting_server("--host-flags=--jobs 1", data_dir="data", **secrets)
    server.cwd = tmp_path
    with server:
        club, other = Club(server), Club(server)
        admins_own = Host(club)
        assert allow(server, club)["host_here"]
        admins_own.check_in(expect=401)
        host = wait_for_host(server, club)
        ours = {name: value for name, value in host.environ().items() if name.startswith("MOOKAO_")}
        token = ours.pop("MOOKAO_TOKEN")
        assert ours == {
            "MOOKAO_URL": server.url,
            "MOOKAO_DATA_DIR": str(tmp_path / "data"),
            "MOOKAO_WATCH_PARENT": "1",
        }
        assert not secrets.keys() & host.environ().keys()
        assert host.cmdline()[-4:] == ["host", f"--club={club.id}", "--jobs", "1"]
        assert Caller(server.url, token).post(f"{other.path}/check-ins", {"run_id": "a", "max_games": 1}, 403)

        # No admin can take it over, and it rests on none.
        as_admin = ("--url", server.url, "--token", club.admin.token)
        for command in (("club", "host-token"), ("club", "host-token", "--end"), ("host", "--club")):
            assert f"club host-here {club.id} --off" in run(*command, club.id, *as_admin, expect=1)
        ala, founder = club.add("Ala"), club.admin
        club.set(ala, role="admin")
        club.admin = ala
        club.set(founder, role="member")
        allow(server, club)
        assert checked(club, founder, hand_in(club, founder, FIRST_MOVE))["status"] == "active"
        assert (hosts_of(server, club), hosts_of(server, other)) == ([host], [])

        host.kill()
        host = wait_for_host(server, club, other_than=host)
        assert [line["club_id"] for line in server.logged("A host died")] == [club.id]
        assert Caller(server.url, token).request("POST", "/v1/turns").status_code == 401

        allow(server, other)
        assert allow(server, club, False)["needs_host"]
        eventually(lambda: is_gone(host), "the host to stop")
        Host(club).check_in(takes_over=True)
        host = wait_for_host(server, other)
        other.admin.delete(other.path)
        eventually(lambda: len(server.logged("A host was stopped")) == 2)
        assert is_gone(host)
        assert (token in server.output, server.faults()) == (False, [])


@pytest.mark.second_stage
def test_of_two_servers_one_runs_the_hosts_which_end_when_it_is_killed(redis_server, tmp_path):
    database = f"sqlite:///{tmp_path}/history"
    with hosting_server(redis_url=redis_server.url, database=database, data_dir=tmp_path) as first:
        club = Club(first)
        allow(first, club)
        wait_for_host(first, club)
        with hosting_server(**first.settings) as second:
            eventually(lambda: second.logged("Another server has the hosts"))
            assert hosts_of(second, club) == []
            family = first.family()
            first.popen.kill()
            eventually(lambda: all(map(is_gone, family)), "all to follow their parent")
            host = wait_for_host(second, club)
            second.popen.terminate()
            assert (second.popen.wait(TIMEOUT), is_gone(host)) == (0, True)
        with Server(role="serve", **first.settings) as plain:
            assert plain.logged("Clubs wait for a server with --host-bots")[0]["club_ids"] == [club.id]
            allow(plain, club, expect=409)


@pytest.mark.second_stage
def test_a_term_goes_on_after_everything_is_killed_and_the_temporary_folder_emptied(tmp_path, run):
    data, temporary, shared = tmp_path / "mookao-data", tmp_path / "tmp", tmp_path / "shared"
    for folder in (temporary, shared):
        folder.mkdir()
    gate = shared / "gate"
    flags = f"--host-flags=--share {shlex.quote(str(shared))}"
    with hosting_server(flags, data_dir=data, TMPDIR=str(temporary), MOOKAO_ADMIN_TOKEN="") as server:
        ladder = Ladder(server, games_per_version=8, turn_seconds=3600)
        club, names = ladder.club, ("Ala", "Olek")
        assert "hosts the bots of Algorytmy" in run("club", "host-here", club.id, MOOKAO_ADMIN_TOKEN=None)
        gate.touch()
        for name in names:
            member = club.add(name)
            checked(club, member, hand_in(club, member, WAITS_AT_THE_GATE.format(gate=str(gate))))
        games = eventually(lambda: club.admin.get("/v1/games", club_id=club.id)["items"], "games under way")
        token = (data / "operator-token").read_text()

        # All are stopped first, so that none sees another die, or tidies up.
        family = server.family()
        for end in (psutil.Process.suspend, psutil.Process.kill):
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    end(process)
        server.kill()
        shutil.rmtree(temporary)
        temporary.mkdir()
        gate.unlink()

        server.start()
        rows = ladder.wait_for_ranks(*names)
        assert [(rows[name]["faults"], rows[name]["timeouts"]) for name in names] == [(0, 0)] * 2
        assert {club.admin.wait_for_end(game["id"])["status"] for game in games} == {"finished"}
        assert ((data / "operator-token").read_text(), server.faults()) == (token, [])


@pytest.mark.second_stage
def test_the_kept_token_is_its_owners_alone_and_goes_only_to_the_server_that_keeps_it(tmp_path, run):
    kept = tmp_path / "mookao-data" / "operator-token"
    server = hosting_server(data_dir=kept.parent, MOOKAO_ADMIN_TOKEN="")
    with server, socket.create_server(("127.0.0.1", 0)) as stranger:
        club = Club(server)
        command = ("club", "host-here", club.id, "--off")
        assert kept.stat().st_mode & 0o777 == 0o600
        assert "doesn't host" in run(*command, f"--url=localhost:{server.port}", MOOKAO_ADMIN_TOKEN=None)
        elsewhere = f"--url=127.0.0.1:{stranger.getsockname()[1]}"
        assert "needs the operator's token" in run(*command, elsewhere, expect=1, MOOKAO_ADMIN_TOKEN=None)
        stranger.setblocking(False)
        with pytest.raises(BlockingIOError):
            stranger.accept()
        assert kept.read_text().strip() not in server.output
    assert "no running server" in run(*command, expect=1, MOOKAO_ADMIN_TOKEN=None)
    kept.chmod(0o644)
    with mookao("serve", "--port=0", **server.settings) as refused:
        assert (refused.popen.wait(TIMEOUT), "opened by other users" in refused.output) == (1, True)


def test_a_lease_is_taken_over_only_from_a_holder_who_is_silent(any_redis_url):
    db = Db(any_redis_url, f"lease{os.urandom(4).hex()}")
    assert hosted_here.claim_lease(db, "first")
    db.call("PEXPIRE", db.keys.hosts_lease, 3_600_000)
    hosted_here.release_lease(db, "second")
    assert (hosted_here.claim_lease(db, "second"), hosted_here.is_leased(db)) == (False, True)
    db.call("PEXPIRE", db.keys.hosts_lease, 10_000)
    assert hosted_here.claim_lease(db, "second")
    hosted_here.release_lease(db, "second")
    assert not hosted_here.is_leased(db)


def test_the_pause_before_a_restart_grows_until_the_process_stays_up(monkeypatch):
    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

    monkeypatch.setattr(children, "time", clock := Clock())
    backoff, pauses = children.Backoff(), []
    for lifetime in [1] * 9 + [11, 1]:
        clock.now = died_at = clock.now + lifetime
        assert (backoff.note_death(), backoff.note_death()) == (True, False)
        while not backoff.is_due():
            clock.now += 0.5
        pauses.append(clock.now - died_at)
        backoff.note_start()
    assert pauses == [0, 0.5, 1, 2, 4, 8, 16, 30, 30, 0, 0.5]


@pytest.mark.second_stage
def test_the_manuals_unit_is_valid_and_its_command_hosts_a_bot(tmp_path):
    [text] = blocks("docs/operating.md", "ini")
    text = text.replace("/opt/mookao/bin", str(Path(sys.executable).parent))
    (path := tmp_path / "mookao.service").write_text(text)
    verdict = subprocess.run([program("systemd-analyze"), "verify", path], capture_output=True, text=True)
    # A misspelt option is only a warning.
    assert (verdict.returncode, "mookao" in verdict.stdout + verdict.stderr) == (0, False), verdict.stderr

    (unit := configparser.ConfigParser()).read_string(text)
    assert (unit["Service"]["Restart"], unit["Install"]["WantedBy"]) == ("always", "multi-user.target")
    server = Server(data_dir=tmp_path / "data")
    server.command = ["setpriv", "--no-new-privs", *shlex.split(unit["Service"]["ExecStart"])]
    server.env["MOOKAO_PORT"] = str(server.port)
    with server:
        club = Club(server)
        allow(server, club)
        assert checked(club, club.admin, hand_in(club, club.admin, FIRST_MOVE))["status"] == "active"
