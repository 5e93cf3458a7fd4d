"""With no Redis on PATH, `mookao serve` installs one or says how to. Every installer here is a stand-in."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support.processes import TIMEOUT, clean_environment, mookao, program
from tests.support.server import Server

pytestmark = pytest.mark.second_stage

APT = ["apt-get -qq update", "apt-get -qq install -y --no-install-recommends redis-server"]
SERVE = """
import os, sys
user, terminal, place = sys.argv[1:4]
os.geteuid = lambda: int(user)
if terminal:
    import fcntl, termios
    fcntl.ioctl(os.open(terminal, os.O_RDWR), termios.TIOCSCTTY, 0)
if place == "background":
    if child := os.fork():
        sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    os.setpgid(0, 0)
from mookao.runtime.errors import CannotStart
from mookao.runtime.redis_program import find_redis, install_redis_if_missing
install_redis_if_missing()
try:
    find_redis()
except CannotStart as refusal:
    sys.exit(str(refusal))
"""


class Machine:
    """A PATH that has only `env` and the stand-ins that a test adds."""

    def __init__(self, folder):
        self.path, self._log = folder / "bin", folder / "calls"
        self.path.mkdir()
        self._log.touch()
        (self.path / "env").symlink_to(shutil.which("env"))

    def add(self, name, script):
        (self.path / name).write_text(
            f'#!/bin/sh\necho {name} "$@" >>{shlex.quote(str(self._log))}\n{script}\n'
        )
        (self.path / name).chmod(0o755)

    def add_installer(self, name):
        """Its `update` fails, as it does when one of several sources is away."""
        link = [
            shutil.which("ln"),
            "-s",
            program("redis-server", "valkey-server"),
            f"{self.path}/redis-server",
        ]
        self.add(name, f'case "$*" in *install*) {shlex.join(link)} ;; *) exit 100 ;; esac')

    def add_sudo(self, wants_password):
        self.add("sudo", f'if [ "$1" = -n ]; then {"exit 1" if wants_password else "shift"}; fi\n"$@"')

    def calls(self, name=""):
        return [line for line in self._log.read_text().splitlines() if line.startswith(name)]

    def get_redis(self, user=1000, terminal="", place="foreground"):
        done = subprocess.run(
            [sys.executable, "-c", SERVE, str(user), terminal, place],
            env=clean_environment(PATH=str(self.path)),
            capture_output=True,
            text=True,
            start_new_session=True,
            timeout=TIMEOUT,
        )
        return done.returncode, done.stderr.splitlines()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.fixture
def terminal():
    ends = os.openpty()
    yield os.ttyname(ends[1])
    for end in ends:
        os.close(end)


def test_serve_installs_redis_once_and_keeps_its_games_there(machine, tmp_path):
    machine.add_installer("brew")
    with Server(data_dir=tmp_path / "data", PATH=str(machine.path)) as server:
        ala = server.register()
        game_id = ala.create(seats=["me", "open"])
        server.restart()
        assert ala.game(game_id)["status"] == "waiting"
        assert server.output.splitlines()[0] == "Redis is missing. Installing it with: brew install redis"
    assert machine.calls() == ["brew install redis"]


@pytest.mark.parametrize("command", [["serve", "--port=0"], ["restore", "tests/formats/backup-1.bin"]])
def test_without_redis_a_command_stops_with_one_line_and_makes_nothing(
    machine, tmp_path, command, pytestconfig
):
    machine.add("dnf", "")
    folder = tmp_path / "data"
    with mookao(*command, "--data-dir", folder, cwd=pytestconfig.rootpath, PATH=str(machine.path)) as process:
        assert process.popen.wait(TIMEOUT) == 1
    [line] = process.output.splitlines()
    assert (line.endswith(": dnf install redis"), machine.calls(), folder.exists()) == (True, [], False)


def test_root_needs_no_sudo(machine):
    machine.add_installer("apt-get")
    machine.add_sudo(wants_password=True)
    said = "Redis is missing. Installing it with: apt-get install redis-server"
    assert (machine.get_redis(user=0), machine.calls()) == ((0, [said]), APT)


def test_a_sudo_that_wants_no_password_needs_no_terminal(machine):
    machine.add_installer("apt-get")
    machine.add_sudo(wants_password=False)
    assert (machine.get_redis()[0], machine.calls("apt-get")) == (0, APT)


def test_at_a_terminal_sudo_may_ask_for_a_password(machine, terminal):
    machine.add_installer("apt-get")
    machine.add_sudo(wants_password=True)
    said = "Redis is missing. Installing it with: sudo apt-get install redis-server"
    assert (machine.get_redis(terminal=terminal), machine.calls("apt-get")) == ((0, [said]), APT)


@pytest.mark.parametrize("place", ["no terminal", "background"])
def test_where_nobody_can_answer_sudo_may_not_ask(machine, terminal, place):
    machine.add_installer("apt-get")
    machine.add_sudo(wants_password=True)
    status, said = machine.get_redis(terminal=terminal if place == "background" else "", place=place)
    assert (status, machine.calls()) == (1, ["sudo -n true"])
    assert said[-1].endswith("Install it with: sudo apt-get install redis-server")


@pytest.mark.parametrize(
    ("programs", "user", "advice"),
    [
        ("apt-get", 0, "with: apt-get install redis-server"),
        ("apt-get", 1000, "with, as root: apt-get install redis-server"),
        ("dnf sudo", 1000, "with: sudo dnf install redis"),
        ("pacman sudo", 1000, "with: sudo pacman -S valkey"),
        ("brew sudo", 1000, "with: brew install redis"),
        ("", 1000, "Install Redis or Valkey (on macOS, with Homebrew: brew install redis)."),
    ],
)
def test_where_it_cant_be_installed_the_last_line_has_this_systems_command(machine, programs, user, advice):
    for name in programs.split():
        machine.add(name, "exit 1")
    status, said = machine.get_redis(user)
    assert (status, said[-1].endswith(advice)) == (1, True)
