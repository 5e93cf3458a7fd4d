"""From a clone to a game: by `./run`, from built wheels, and from a git URL."""

import io
import os
import shutil
import signal
import sys
import sysconfig
import zipfile

import pytest

from mookao.service.kit import files
from tests.support.lab import FIRST_MOVE, write_bot
from tests.support.manual import DEFAULT_URL, blocks
from tests.support.processes import (
    TIMEOUT,
    Process,
    clean_environment,
    free_port,
    is_gone,
    output_of,
    program,
)
from tests.support.roster_files import zipped
from tests.support.sdk import ROOT
from tests.support.server import Caller
from tests.support.start_page import commands_on_start, kit_of

pytestmark = pytest.mark.downloads
LITTER = shutil.ignore_patterns("__pycache__", "build", "dist")


@pytest.fixture
def clone(tmp_path):
    folder, git = tmp_path / "my games", program("git")
    for name in ("server", "sdk"):
        shutil.copytree(ROOT / name, folder / name, ignore=LITTER)
    for name in (".gitignore", "LICENSE", "README.md", "pyproject.toml", "run"):
        shutil.copy(ROOT / name, folder)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "A release"]):
        output_of(git, *words, cwd=folder)
    return folder


def play_the_readmes_example(command, python, folder):
    """Serves, plays, and stops with Ctrl-C."""
    url = f"http://127.0.0.1:{(port := free_port())}"
    with Process([*command, "--port", port], clean_environment(), folder) as server:
        server.wait_until(lambda: f"running at {url}" in server.output, "the address", seconds=4 * TIMEOUT)
        example = blocks("README.md", "python")[0].replace(DEFAULT_URL, url)
        printed = output_of(python, "-c", example, cwd=folder, timeout=TIMEOUT)
        assert [line.split()[0] for line in printed.splitlines() if "'places'" in line] == ["mookao", "makao"]
        for path in ("/", "/static/main.js", "/static/fonts/OFL.txt", "/docs", "/docs/swagger-ui-bundle.js"):
            Caller(url).request("GET", path, expect=200)
        handed_out = kit_of(url)
        lab = zipfile.ZipFile(io.BytesIO(handed_out[commands_on_start(url)["install"].rpartition("/")[2]]))
        assert set(lab.namelist()) > {*files.of_server(), *files.of_sdk(), "mookao/starters/go/run"}
        family = server.family()
        os.killpg(server.popen.pid, signal.SIGINT)
        assert server.popen.wait(TIMEOUT) == 0
        assert [process for process in family if not is_gone(process)] == []


@pytest.mark.timeout(600)
def test_run_sets_up_and_serves_in_a_folder_with_a_space_and_leaves_it_clean(clone):
    play_the_readmes_example(["./run"], clone / ".venv/bin/python", clone)
    assert output_of("git", "status", "--porcelain", cwd=clone) == ""


def install(home, clone, source, parts, *flags):
    """`source` is "git", "wheels", or a wheel's address."""
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    output_of(sys.executable, "-m", "venv", "--without-pip", home)
    wanted = [f"git+{clone.as_uri()}#subdirectory={part}" for part in parts] if source == "git" else [source]
    if source == "wheels":
        output_of(
            *pip, "wheel", "--no-deps", "--wheel-dir", home / "wheels", *(clone / part for part in parts)
        )
        wanted = list(home.glob("wheels/*.whl"))
    output_of(*pip, "--python", home / "bin/python", "install", "--no-compile", *flags, *wanted)
    shutil.rmtree(clone)


@pytest.mark.parametrize("source", ["wheels", "a server"])
def test_the_sdk_installs_with_requests_alone_and_plays_a_zip(clone, tmp_path, server, source):
    if source == "a server":
        source = commands_on_start(server.url)["sdk"].split()[-1]
    install(home := tmp_path / "elsewhere", clone, source, ["sdk"])
    installed = {path.name.partition("-")[0] for path in home.glob("lib/*/site-packages/*.dist-info")}
    assert installed == {"mookao_sdk", "requests", "urllib3", "idna", "certifi", "charset_normalizer"}
    (home / "bot.zip").write_bytes(zipped({"bot.py": FIRST_MOVE}))
    words = [
        "bot.zip",
        "--url",
        server.url,
        "--register",
        "Ala",
        "--against",
        "greedy",
        "--games",
        1,
        "--strict",
    ]
    assert output_of(home / "bin/mookao-bot", *words, cwd=home).endswith(" of 1.\n")


# pip makes the same wheels of either source, so the other two pairings would show nothing more.
@pytest.mark.parametrize(
    ("source", "parts"),
    [("git", ["."]), ("wheels", [".", "sdk"])],
    ids=["git alone", "wheels with the SDK's own"],
)
def test_the_server_serves_and_plays_outside_the_checkout(clone, tmp_path, source, parts):
    # It borrows the dependencies: the test of `./run` shows that those declared are enough.
    install(home := tmp_path / "elsewhere", clone, source, parts, "--no-deps")
    [packages] = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = output_of(home / "bin/python", "-c", "import mookao, mookao_sdk as s; print(mookao, s)", cwd=home)
    assert where.count(str(packages)) == 2
    assert output_of(home / "bin/mookao-bot", "--version").startswith("mookao-bot ")
    assert "Wins" in output_of(home / "bin/mookao", "arena", write_bot(home), "greedy", "--games", 2)
    play_the_readmes_example([home / "bin/mookao", "serve"], home / "bin/python", home)
