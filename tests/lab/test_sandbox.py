"""Runtimes in the sandbox, and the limits that it holds them to."""

import fcntl
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from mookao.lab.processes.reaper import reaping
from tests.support.lab import FIRST_MOVE, run, run_json, write_bot
from tests.support.processes import program
from tests.support.sdk import EXAMPLES

# Each keeps 100 MB alive, and builds that anew for every move. Left to itself, its runtime would grow to
# fit the machine before it collected any garbage.
JAVA = """
    public class Bot {
        public static void main(String[] args) {
            for (var lines = new java.util.Scanner(System.in); lines.hasNextLine(); ) {
                var hand = lines.nextLine().split("\\"legal_moves\\":\\\\[");
                if (hand[1].startsWith("]")) continue;
                for (int search = 0; search < 3; search++) {
                    var nodes = new byte[100_000][1000];
                    System.err.println(nodes.length + " on " + Runtime.getRuntime().availableProcessors());
                }
                System.out.println(hand[1].substring(0, hand[1].indexOf('}') + 1));
            }
        }
    }
"""
NODE = """
    for await (const line of (await import("node:readline")).createInterface({ input: process.stdin })) {
      const [move] = JSON.parse(line).legal_moves;
      for (let search = 0; move && search < 3; search++) {
        const nodes = Array.from({ length: 100_000 }, () => Array(125).fill(0.5));
        console.log({ text: `${nodes.length} on ${process.env.MOOKAO_CORES}` });
      }
      if (move) console.log(JSON.stringify(move));
    }
"""
C_SHARP = """
    using System;
    using System.Linq;

    while (Console.ReadLine() is string line) {
        var moves = System.Text.Json.JsonDocument.Parse(line).RootElement.GetProperty("legal_moves");
        if (moves.GetArrayLength() == 0) continue;
        var nodes = Enumerable.Range(0, 100_000).Select(_ => new byte[1000]).ToList();
        Console.Error.WriteLine($"{nodes.Count} on {Environment.ProcessorCount}");
        Console.WriteLine(moves[0].GetRawText());
    }
"""
PROJECT = """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType>
<TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework></PropertyGroup></Project>"""
SEARCHERS = {
    "java": {"run": "exec java -Xmx8g Bot.java", "Bot.java": JAVA},
    "node": {"run": "exec node bot.mjs", "bot.mjs": NODE},
    "dotnet": {"run": "exec dotnet run", "Bot.cs": C_SHARP, "bot.csproj": PROJECT},
}


@pytest.fixture(autouse=True)
def _sandbox():
    program("bwrap")


def league_of(tmp_path, bot, *flags):
    """Returns its row and its log, after two short games."""
    words = ["--with", "greedy", "--with", "random", "--with", bot, "--games", 2, "--jobs", 1]
    (tmp_path / "none").mkdir()
    result = run_json("league", tmp_path / "none", *words, "--out", tmp_path / "out", *flags)
    [row] = (row for row in result["bots"] if row["name"] not in ("greedy", "random"))
    return row, (tmp_path / "out/bots" / row["name"] / "log.txt").read_text()


@pytest.mark.second_stage
@pytest.mark.parametrize(
    ("starter", "needs"), {"c": "cc", "go": "go", "java": "javac", "rust": "rustc"}.items()
)
def test_a_starter_is_built_and_plays_wherever_its_compiler_is_installed(tmp_path, starter, needs):
    program(needs)
    row, log = league_of(tmp_path, EXAMPLES / starter, "--ruleset", "makao")
    assert (row["games"], row["faults"]) == (2, 0), log


@pytest.mark.second_stage
@pytest.mark.parametrize("runtime", SEARCHERS)
def test_a_runtime_keeps_to_its_share_of_memory_and_cores(tmp_path, runtime):
    program(runtime)
    for name, source in SEARCHERS[runtime].items():
        write_bot(tmp_path / "ola", source, name)
    row, log = league_of(tmp_path, tmp_path / "ola", "--memory", 512, "--rules", "max_moves=6")
    assert (row["games"], row["faults"], "100000 on 1" in log) == (2, 0, True), log


def test_a_runtime_in_the_home_folder_is_seen_and_nothing_beside_it(tmp_path, monkeypatch):
    home = tmp_path / "home"
    # As a version manager does, it puts a stand-in on PATH.
    stand_in = write_bot(home / "shims", f"#!/bin/sh\necho {home}/.local/bin/node\n", "node")
    answers = f"#!/bin/sh\nls {home} {home}/.local/bin >&2\nexec sh -c 'exit 7'\n"
    for path in (stand_in, write_bot(home / ".local/bin", answers, "node")):
        os.chmod(path, 0o755)
    write_bot(home / ".local/bin", name="secret")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{home}/shims:{os.environ['PATH']}")
    row, log = league_of(tmp_path, Path(write_bot(tmp_path / "ola", "exec node", "run")).parent)
    assert ("exit code 7" in row["error"], "node" in log, "secret" in log, "shims" in log) == (1, 1, 0, 0)


@pytest.mark.parametrize(
    "opening",
    [
        "open(os.memfd_create('kept'), 'wb')",
        pytest.param("open(f'/tmp/{n}' if n % 2 else f'/dev/shm/{n}', 'wb')", marks=pytest.mark.second_stage),
    ],
)
def test_files_in_memory_count_towards_the_limit(tmp_path, opening):
    source = f"""
        import os, time

        kept, files = b"x" * (40 << 20), [{opening} for n in range(100)]
        for file in files:
            file.write(bytes(1 << 20))
        time.sleep(999)
    """
    row, _ = league_of(tmp_path, write_bot(tmp_path, source), "--memory", 128)
    assert "more than 128 MB" in row["error"]


def test_a_file_in_memory_counts_for_what_it_holds_and_only_once(tmp_path):
    source = """
        import mmap, os, time

        os.ftruncate(file := os.memfd_create("sparse"), 2 << 40)
        mapped = mmap.mmap(file, 80 << 20)
        for _ in range(80):
            mapped.write(bytes(1 << 20))
        time.sleep(0.5)
        play = lambda hand: hand["legal_moves"][0]
    """
    row, log = league_of(tmp_path, write_bot(tmp_path, source), "--memory", 128)
    assert (row["games"], row["faults"]) == (2, 0), log


def test_the_data_folder_is_hidden_in_a_shared_one_and_cannot_be_shared_itself(tmp_path, monkeypatch):
    data = Path(write_bot(tmp_path / "srv/data", name="hands.sqlite")).parent
    write_bot(data.parent, name="weights")
    monkeypatch.setenv("MOOKAO_DATA_DIR", str(data))
    bot = write_bot(tmp_path, f"import os\nos.system('find {data.parent}')\n{FIRST_MOVE}")
    _, log = league_of(tmp_path, bot, "--share", data.parent)
    assert ("weights" in log, "hands" in log) == (True, False)
    refused = run("league", tmp_path / "none", "--with", bot, "--with", bot, "--share", data / "hands.sqlite")
    assert "can't share the data folder" in refused.stderr


@pytest.mark.skipif(not os.path.exists("/proc/self/autogroup"), reason="This kernel has no autogroups.")
@pytest.mark.second_stage
def test_a_bot_gives_way_though_it_has_a_session_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr("mookao.lab.processes.usage._SPARE_CPU_SECONDS", -999)
    ours = Path("/proc/self/autogroup").read_text()
    waits = "while 'nice 19' not in open('/proc/self/autogroup').read(): __import__('time').sleep(0.05)"
    row, _ = league_of(tmp_path, write_bot(tmp_path, f"{waits}\n{FIRST_MOVE}"), "--load-seconds", 60)
    assert (row["games"], Path("/proc/self/autogroup").read_text()) == (2, ours)


def test_ubuntus_refusal_comes_with_the_commands_that_allow_it(tmp_path, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        refusal = "#!/bin/sh\necho 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2; exit 1"
        for path in (folder, write_bot(Path(folder), refusal, "bwrap")):
            os.chmod(path, 0o755)
        monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
        said = run("league", Path(write_bot(tmp_path)).parent, "--with", "greedy").stderr
    assert "\n  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict\n" in said


def test_the_temporary_folder_is_locked_against_systemd_and_made_again_if_it_goes():
    with reaping() as run:
        for _ in range(2):
            assert run.new_folder().is_dir()
            descriptor = os.open(run.folder, os.O_RDONLY)
            with pytest.raises(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.close(descriptor)
            shutil.rmtree(run.folder)
