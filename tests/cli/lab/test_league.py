import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import psutil
import pytest

from mookao.lab.verify import verify
from tests.cli.sheets import rows_of
from tests.support.lab import CLEVER, FIRST_MOVE, interruptible, run, run_json, save_files, write_bot
from tests.support.processes import eventually, is_gone, program
from tests.support.sdk import EXAMPLES

pytestmark = pytest.mark.second_stage

COIN = "import random\nplay = lambda hand: random.choice(hand['legal_moves'])\n"


def doing(line):
    return f"import os, sys, time\ndef play(hand):\n    {line}\n    return hand['legal_moves'][0]\n"


BROKEN = {
    "raises": doing("hand['nope']"),
    # On one turn only, the first of its first game in seat 0, since a hang takes a whole turn.
    "hangs": doing("if int(hand['game_id'][7:]) <= 11 and hand['turn_token'][:2] == '1.': time.sleep(999)"),
    "exits": doing("os._exit(3)"),
    "floods": doing("while True: print('\\x1b[2J' * 100_000)"),
    "eats": doing("bytearray(2 << 30)"),
    "forks": doing("while os.fork(): pass\n    os.setsid(), time.sleep(999)"),
    "unloadable": "import tensorflaw\n",
}


@pytest.fixture
def _sandbox():
    program("bwrap")


def by_name(result):
    return {bot["name"]: bot for bot in result["bots"]}


@pytest.mark.usefixtures("_sandbox")
def test_broken_bots_lose_their_own_games_and_leave_nothing_behind(tmp_path):
    program("node")
    folder, out = tmp_path / "class", tmp_path / "out"
    for name, source in {"Żaneta Wójcik": FIRST_MOVE, "=coin": COIN, **BROKEN}.items():
        write_bot(folder, source, f"{name}.py")
    write_bot(folder / "olek" / "unzipped", CLEVER, "moj_bot.py")
    (folder / "notes.pdf").touch()
    words = ["--with", "greedy", "--with", EXAMPLES / "javascript", "--games", 8]
    seen = set()
    with interruptible("league", folder, *words, "--seed", 1, "--out", out, "--json") as league:
        eventually(lambda: seen.update(family(league.pid)) or league.poll() is not None, seconds=200)
        printed, said = league.communicate()
    assert (league.returncode, said) == (
        0,
        f"Left out {folder}/notes.pdf: it is no .py file and no bot's folder.\n",
    )
    assert len(seen) > 100
    eventually(lambda: all(map(is_gone, seen)), "its processes to go")

    result = json.loads(printed)
    bots = by_name(result)
    assert result["games"] == 44
    assert {name for name, bot in bots.items() if bot["faults"]} == BROKEN.keys() - {"unloadable"}
    assert [bot["games"] for bot in result["bots"]] == [8] * 11 + [0]
    assert "No module named 'tensorflaw'" in result["bots"][-1]["error"]
    assert [bot["rank"] for bot in result["bots"][:-1]] == sorted(bot["rank"] for bot in result["bots"][:-1])
    assert all(
        bots[name]["score"] == 0 or bots[name]["rating"] < 1500 for name in ("raises", "exits", "eats")
    )
    assert bots["exits"]["forfeits"] > 0 == bots["raises"]["forfeits"]

    rows = rows_of(out / "results.csv")
    assert [row["name"] for row in rows] == [name.replace("=", "'=") for name in bots]
    assert len((out / "crosstable.csv").read_text().splitlines()) == 12
    logs = {name: (out / "bots" / name / "log.txt").read_text() for name in bots}
    assert (logs["raises"].count("Traceback"), "hand['nope']" in logs["raises"]) == (1, True)
    causes = {"hangs": "time.sleep(999)", "eats": "MemoryError", "forks": "BlockingIOError", "floods": "8 MB"}
    assert all(cause in logs[name] for name, cause in causes.items())
    assert "\x1b" not in logs["floods"]
    assert len(logs["floods"]) < 2_000_000
    for path in (records := list((out / "bots" / "raises").glob("game-*.json"))):
        assert b'"auto": "fallback"' in path.read_bytes()
        assert verify(path.read_bytes()).digest
    assert len(records) == 3


def family(pid):
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.NoSuchProcess:
        return []


NOSY = """
    import json, os, socket

    def works(attempt):
        try:
            return bool(attempt())
        except OSError:
            return False

    def write(path, size=1):
        with open(path, "wb", buffering=0) as file:
            return file.write(bytes(size)) == size

    def has_secret(path):
        return works(lambda: b"hush" in open(path, "rb").read())

    told = json.load(open("told.json"))
    print(json.dumps({
        "reads": [path for path in told["files"] if works(lambda: open(path).read())],
        "writes": [path for path in told["targets"] if works(lambda: write(path))],
        "fills": works(lambda: write(told["targets"][0], 257 << 20)),
        "sees": any(map(has_secret, ["/proc/self/environ", f"/proc/{os.getppid()}/environ"])),
        "reaches": works(lambda: socket.create_connection(("127.0.0.1", told["port"]), 5)),
    }))
"""


@pytest.mark.usefixtures("_sandbox")
@pytest.mark.parametrize("is_sandboxed", [True, False])
def test_the_sandbox_keeps_a_bot_from_all_that_it_could_do_without(tmp_path, monkeypatch, is_sandboxed):
    # The folder that holds them all is shared, as /usr would be, so the others must be hidden within it.
    shared = tmp_path / "shared"
    home, folder = shared / "home", shared / "class"
    private = [write_bot(folder / "ala"), write_bot(folder, name="ola.py"), write_bot(home, name="diary")]
    nosy = Path(write_bot(folder / "nosy", textwrap.dedent(NOSY) + FIRST_MOVE)).parent
    (nosy / "link").symlink_to(private[0])
    files = [write_bot(shared, name="weights"), *private, write_bot(tmp_path, name="beside"), "link"]
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("TEST_SECRET", "hush")
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        tempfile.NamedTemporaryFile(dir="/tmp") as scratch,
    ):
        targets = [scratch.name, "own", *(str(place / "new") for place in (shared, home, folder))]
        told = {"files": files, "targets": targets, "port": listener.getsockname()[1]}
        (nosy / "told.json").write_text(json.dumps(told))
        flags = ["--share", shared] if is_sandboxed else ["--no-sandbox"]
        run_json("league", folder, "--games", 2, "--out", tmp_path / "out", *flags)
        assert (os.path.getsize(scratch.name) == 0) == is_sandboxed
    did = json.loads((tmp_path / "out/bots/nosy/log.txt").read_text().splitlines()[-1])
    others = dict.fromkeys(("fills", "sees", "reaches"), not is_sandboxed)
    kept = slice(1 if is_sandboxed else None)
    assert did == {"reads": files[kept], "writes": targets[kept], **others}


def test_a_bot_whose_processes_together_take_too_much_memory_is_stopped(tmp_path):
    source = "import os, time\nos.fork(), os.fork()\nkept = b'x' * (45 << 20)\ntime.sleep(999)\n"
    write_bot(tmp_path, source, "greedy.py")
    words = ["--with", "greedy", "--with", "greedy", "--memory", 128, "--games", 2, "--no-sandbox"]
    bots = by_name(run_json("league", tmp_path, *words))
    assert bots.keys() == {"greedy", "greedy (2)", "greedy (3)"}
    assert "more than 128 MB" in bots["greedy"]["error"]


def test_a_bot_that_has_used_up_its_spare_cpu_gives_way(tmp_path, monkeypatch):
    monkeypatch.setattr("mookao.lab.processes.usage._SPARE_CPU_SECONDS", -999)
    write_bot(tmp_path, f"import os, time\nwhile os.nice(0) < 19: time.sleep(0.05)\n{FIRST_MOVE}", "hog.py")
    words = ["--with", "greedy", "--games", 2, "--load-seconds", 60, "--no-sandbox"]
    assert by_name(run_json("league", tmp_path, *words))["hog"]["games"] == 2


def test_a_seed_repeats_for_any_jobs_even_as_a_bot_is_put_out_and_no_deal_comes_twice(tmp_path):
    folder, dealt = tmp_path / "class", tmp_path / "dealt"
    noting = f"hand['version'] > 8 or print(hand['game_id'], hand['cards'], file=open({str(dealt)!r}, 'a'))"
    write_bot(folder, doing(noting), "notes.py")
    write_bot(folder, COIN, "coin.py")
    after_its_trial = "case $hand in *league-0*playing*) echo {};; *league-0*) ;; *) exit 3;; esac"
    write_bot(folder / "crashes", f"while read -r hand; do {after_its_trial}; done", "run")
    words = (
        "league",
        folder,
        "--with",
        "random",
        "--table-size",
        3,
        "--games",
        29,
        "--seed",
        1,
        "--no-sandbox",
    )
    one, three = (run_json(*words, "--jobs", jobs) | {"seconds": 0} for jobs in (1, 3))
    assert one == three
    assert [bot["games"] for bot in one["bots"]] == [30] * 4
    assert sum(bot["score"] for bot in one["bots"]) == pytest.approx(2)
    assert one["bots"][-1]["forfeits"] > 0
    deals = {tuple(line.split(" ", 1)) for line in dealt.read_text().splitlines()}
    assert len({cards for _, cards in deals}) == len(deals) > 5


def test_ctrl_c_prints_and_saves_the_results_so_far(tmp_path):
    stall = f"open({str(tmp_path / 'busy')!r}, 'w'), time.sleep(999)"
    busy = f"if int(hand['game_id'][7:]) >= 60: {stall}"
    write_bot(tmp_path / "class", doing(busy), "[red]\x1b[2J.py")
    words = [
        "--with",
        "greedy",
        "--turn-seconds",
        999,
        "--jobs",
        1,
        "--out",
        tmp_path / "out",
        "--no-sandbox",
    ]
    with interruptible("league", tmp_path / "class", *words) as league:
        eventually((tmp_path / "busy").exists)
        league.send_signal(signal.SIGINT)
        printed, said = league.communicate()
    assert (league.returncode, "Stopped by Ctrl-C" in said) == (130, True)
    assert printed.count("[red]\\x1b[2J") == 2
    assert (tmp_path / "out/results.csv").exists()
    assert "already holds results" in run("league", tmp_path / "class", *words).stderr


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("", "needs 2 bots, and 1 can play"),
        ("submisions", "no folder 'submisions'"),
        ("class.rar", "'class.rar' can't play. Only a zip is read"),
        ("--with gredy", "no bot 'gredy'"),
        ("--with greedy --table-size 7", "takes 2 to 6 seats"),
        ("--with greedy --rules jokers=1", "no option 'jokers'"),
        ("--with greedy", "There is no sandbox here. It needs bwrap"),
    ],
)
def test_a_league_that_cannot_be_played_says_why_and_runs_no_bot(tmp_path, monkeypatch, words, said):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(save_files(tmp_path / ".elsewhere", {"class.rar": ""}))
    write_bot(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w')", "ola.py")
    result = run("league", tmp_path, *words.split())
    assert (result.exit_code, said in result.stderr) == (1, True), result.stderr
    assert not (tmp_path / "ran").exists()


def test_the_results_are_saved_though_nobody_reads_what_is_printed(tmp_path):
    write_bot(tmp_path / "class", FIRST_MOVE, "ala.py")
    words = [
        "league",
        tmp_path / "class",
        "--with",
        "greedy",
        "--games",
        "4",
        "--no-sandbox",
        "--out",
        tmp_path / "out",
    ]
    with subprocess.Popen([sys.executable, "-m", "mookao", *words], stdout=subprocess.PIPE) as league:
        league.stdout.close()
    assert len(rows_of(tmp_path / "out" / "results.csv")) == 2
