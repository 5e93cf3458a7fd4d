"""A term in miniature, through the real commands."""

import gzip
import json
import re
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.cli.sheets import rows_of
from tests.support.clubs import Club
from tests.support.lab import write_bot
from tests.support.ladders import Ladder
from tests.support.processes import TIMEOUT, eventually, mookao, program
from tests.support.roster_files import zipped
from tests.support.sdk import EXAMPLES, mookao_bot
from tests.support.server import Caller

NAMES = [
    "Ala",
    "Bartek",
    "Celina",
    "Darek",
    "Ewa",
    "Filip",
    "Gosia",
    "Henryk",
    "Iga",
    "Janek",
    "Kasia",
    "Łukasz",
]
RESIGNS = "def play(hand):\n    return {'type': 'resign'}\n"
HANGS = """
    import os, time

    def play(hand):
        if hand["ladder_id"] and os.path.exists({gate!r}):
            time.sleep(3600)
        return hand["legal_moves"][0]
"""


@pytest.mark.second_stage
def test_a_term_in_miniature(empty_server, run, tmp_path):
    program("bwrap"), program("node")
    server, home = empty_server, {"HOME": str(tmp_path / "home"), "XDG_CONFIG_HOME": str(tmp_path / "home")}
    Path("lista.csv").write_text(
        "".join(["Album;Imię\n", *(f"{n};{name}\n" for n, name in enumerate(NAMES, 100))])
    )
    printed = run(
        "club", "create", "Algorytmy", "--roster", "lista.csv", "--id-column", "Album", "--url", server.url
    )
    club_id = re.search(r"c\d+_\w+", printed)[0]
    settings = ["--games-per-version", 16, "--turn-seconds", 6, "--rules", "max_moves=12"]
    ladder_id = re.search(r"l\d+_\w+", run("ladder", "create", "Zima", "--club", club_id, *settings))[0]
    tokens = {row["name"]: row["token"] for row in rows_of(Path(f"tokens-{club_id}.csv"))}
    admin = Caller(
        server.url, json.loads(next(tmp_path.glob(f"home/**/{club_id}.json")).read_text())["token"]
    )
    ladder = Ladder.existing(Club.existing(server, admin, club_id), ladder_id)

    def student(name, *words):
        return mookao_bot(*words, cwd=tmp_path, MOOKAO_URL=server.url, MOOKAO_TOKEN=tokens[name])

    def submit(**paths):
        with ExitStack() as stack:
            sending = [stack.enter_context(student(name, "submit", path)) for name, path in paths.items()]
            return [(one.popen.wait(TIMEOUT), one.output) for one in sending]

    (gate := tmp_path / "shared" / "hang").parent.mkdir(mode=0o755)
    gate.touch()
    sound, javascript = write_bot(tmp_path, name="sound.py"), EXAMPLES / "javascript"
    from_windows = {
        "Mój bot\\run": "#!/bin/sh\r\nexec node bot.mjs\r\n",
        "Mój bot\\bot.mjs": (javascript / "bot.mjs").read_text(),
    }
    Path("bot.zip").write_bytes(zipped(from_windows))
    with ExitStack() as stack:
        host = stack.enter_context(
            mookao("host", "--club", club_id, "--share", gate.parent, "--load-seconds", 6, **home)
        )
        own = {"Janek": sound, "Kasia": javascript, "Łukasz": sound}
        running = {
            name: stack.enter_context(student(name, bot, "--ladder", ladder_id)) for name, bot in own.items()
        }
        handed_in = submit(
            Ala=write_bot(tmp_path, RESIGNS, "weak.py"),
            Celina=write_bot(tmp_path, HANGS.format(gate=str(gate)), "hangs.py"),
            Darek=javascript,
            Ewa="bot.zip",
            **dict.fromkeys(("Bartek", "Filip", "Gosia", "Henryk", "Iga"), sound),
        )
        assert {status for status, _ in handed_in} == {0}, handed_in

        def has_hung():
            games = admin.get("/v1/games", club_id=club_id, status="playing")["items"]
            moves = (admin.moves(game["id"]) for game in games if "Celina" in str(game["seats"]))
            return "fallback" in str(list(moves))

        eventually(has_hung, "the bot that hangs to be stopped")
        gate.unlink()
        before = ladder.wait_for_ranks(*NAMES)
        eventually(lambda: not ladder.get()["games_playing"], "the ladder to go quiet")
        running["Łukasz"].kill()
        eventually(lambda: not ladder.standings()["Łukasz"]["online"], "it to be offline")
        his_games = len(ladder.settled_records()), ladder.standings()["Łukasz"]["games"]

        broken = write_bot(tmp_path, "def play(hand):\n    return hand['ruchy'][0]\n", "broken.py")
        better, failed = submit(Ala=sound, Bartek=broken)
        assert (better[0], failed[0]) == (0, 1)
        assert re.search(r"line 2, in play\n.*KeyError: .ruchy.\n.*is still in play", failed[1], re.DOTALL)

        def kill_in_mid_play(process):
            played = ladder.get()["games_finished"]
            eventually(lambda: (now := ladder.get())["games_playing"] > 4 and now["games_finished"] > played)
            process.restart()

        run("ladder", "set", ladder_id, "--games-per-version", 100_000)
        kill_in_mid_play(server)
        kill_in_mid_play(host)
        run("ladder", "set", ladder_id, "--games-per-version", 16)
        ladder.wait_for_ranks("Ala")
        run("ladder", "finish", ladder_id)
        ladder.settled_records()
        assert "Traceback" not in host.output

    run("export", "gry.ndjson.gz", "--ladder-id", ladder_id)
    records = list(map(json.loads, gzip.decompress(Path("gry.ndjson.gz").read_bytes()).splitlines()))
    ladder.check_against(records)
    assert {record["status"] for record in records} == {"finished"}
    assert f"holds: {len(records):,} games" in run("verify", "gry.ndjson.gz")
    run("ladder", "standings", ladder_id, "--csv", "oceny.csv")
    grades = {row["name"]: row for row in rows_of(Path("oceny.csv"))}
    assert [grades[name]["external_id"] for name in NAMES] == list(map(str, range(100, 112)))
    assert {row["timeouts"] for row in grades.values()} == {"0"}
    assert [name for name, row in grades.items() if row["faults"] != "0"] == ["Celina"]
    assert (grades["Bartek"]["version"], int(grades["Bartek"]["games"]) >= 16) == (
        before["Bartek"]["version"],
        True,
    )
    assert (len(records) > his_games[0], int(grades["Łukasz"]["games"])) == (True, his_games[1])
    weak, strong = admin.get(f"{ladder.path}/entrants/{grades['Ala']['player_id']}/versions")["items"]
    assert weak["rating"] < strong["rating"]
    assert server.faults() == []
