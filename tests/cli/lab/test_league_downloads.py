"""A league of a class's download, and of what a club has saved."""

import json

import pytest

from tests.cli.sheets import rows_of
from tests.support.clubs import Club
from tests.support.lab import FIRST_MOVE, run, run_json, save_files
from tests.support.ladders import Host, hand_in
from tests.support.processes import program
from tests.support.roster_files import zipped
from tests.support.sdk import mookao_bot, run_to_end

pytestmark = pytest.mark.second_stage

RESIGNS = """while read -r hand; do case $hand in *'"playing"'*) echo '{"type": "resign"}';; esac; done"""
LEFTOVER = {"run": RESIGNS, "bot.py": "import the_old_prototype"}
NOTE = "This bot has both run and bot.py, so run starts it. To load bot.py instead, remove run."
SENT = {
    ("Jan Żółty", 11): {"bot.py": "from .mind import play", "mind.py": FIRST_MOVE},
    ("Jan Żółty", 12): {"projekt.zip": zipped({"p/bot.py": FIRST_MOVE}), "raport.pdf": "%PDF"},
    ("Jan Żółty (11)", 13): {"mine.py": FIRST_MOVE},
    ("Ewa", 14): LEFTOVER,
    ("Ola", 15): {"raport.pdf": "%PDF"},
    ("Olek", 16): {"bot.rar": "Rar!"},
}


def test_every_student_has_one_row_in_the_table_the_json_and_the_csv(tmp_path):
    program("bwrap")
    files = {
        f"{name}_{number}_assignsubmission_file/{file}": content
        for (name, number), sent in SENT.items()
        for file, content in sent.items()
    }
    path = save_files(tmp_path / "kurs.zip", zipped(files))
    errors = {
        **dict.fromkeys(["Jan Żółty (11)", "Jan Żółty (12)", "Jan Żółty (11) (13)", "Ewa"], ""),
        "Ola": "It has no bot.py and no run program. It has 'raport.pdf'.",
        "Olek": "It has no bot.py and no run program. It has 'bot.rar'. "
        "Only a zip is read, so unpack this first.",
    }
    bots = run_json("league", path, "--games", 2)["bots"]
    assert {bot["name"]: bot.get("error", "") for bot in bots} == errors
    assert [(bot["games"], bot["faults"]) for bot in bots] == [(2, 0)] * 4 + [(0, 0)] * 2

    printed = run("league", save_files(tmp_path / "kurs", files), "--games", 2, "--out", tmp_path / "out")
    assert printed.stderr.splitlines()[1:] == [f"Ewa: {NOTE}"]
    assert all(f"{name}: {error}" in printed.stdout for name, error in errors.items() if error)
    rows = sorted(rows_of(tmp_path / "out/results.csv"), key=lambda row: row["site_id"])
    assert [(row["name"], row["error"]) for row in rows] == list(errors.items())
    assert NOTE in (tmp_path / "out/bots/Ewa/log.txt").read_text()


def test_a_canvas_bot_has_its_own_files_and_nobody_elses(tmp_path):
    program("bwrap")
    folder = tmp_path / "shared/canvas"
    looks = f"import os\nprint(sorted(os.listdir()), os.listdir({str(folder)!r}))\nfrom mind import play"
    files = {"ala_LATE_7_101_bot-1.py": looks, "ala_LATE_7_102_mind-1.py": FIRST_MOVE}
    save_files(folder, files | {"olek_8_103_bot-2.zip": zipped({"bot.py": FIRST_MOVE})})
    bots = run_json("league", folder, "--games", 2, "--share", folder.parent, "--out", tmp_path / "out")[
        "bots"
    ]
    assert {(bot["name"], bot["site_id"], bot["late"], bot["games"]) for bot in bots} == {
        ("ala", "7", True, 2),
        ("olek", "8", False, 2),
    }
    assert "['bot.py', 'mind.py'] []" in (tmp_path / "out/bots/ala/log.txt").read_text()


def test_a_zipped_download_is_hidden_even_in_a_shared_folder(tmp_path):
    program("bwrap")
    path = tmp_path / "shared/kurs.zip"
    reads = f"open({str(path.with_name('weights'))!r})\nopen({str(path)!r})\n{FIRST_MOVE}"
    save_files(path.parent, {"weights": "", path.name: zipped({"ala.py": FIRST_MOVE, "sly.py": reads})})
    sly = run_json("league", path, "--with", "random", "--games", 2, "--share", path.parent)["bots"][-1]
    assert (sly["name"], "PermissionError" in sly["error"]) == ("sly", True)


def saved_league(club, folder, *flags):
    words = ("--url", club.server.url, "--token", club.admin.token, "--save", folder, *flags)
    assert run("club", "submissions", club.id, *words).exit_code == 0
    played = run("league", folder, "--with", "random", "--games", 2, "--no-sandbox", "--json")
    assert "Left out" not in played.stderr
    bots = json.loads(played.stdout)["bots"]
    return {bot["name"]: bot.get("error", bot["faults"]) for bot in bots if bot["name"] != "random"}


def test_a_league_reads_what_a_club_saves(server, tmp_path):
    host, long = Host(club := Club(server)), "Żółć/Gęślą: " + "𠮷" * 52
    host.accept(club.add(long, external_id="ż" * 40), f"open('bot.py')\n{FIRST_MOVE}")
    for number in "12":
        host.accept(jan := club.add("Jan Nowak", external_id=number), zipped(LEFTOVER))
    host.report(hand_in(club, jan, "import broken"), passed=False)
    host.report(hand_in(club, club.add("Ewa"), "import broken"), passed=False)
    club.add("Ola")
    assert saved_league(club, tmp_path / "all") == {
        **dict.fromkeys([long, "Jan Nowak (1)", "Jan Nowak (2)"], 0),
        "Ewa": "None of its submissions has passed the check.",
        "Ola": "Nothing was handed in.",
    }
    assert saved_league(club, tmp_path / "one", "--member", jan.id) == {"Jan Nowak": 0}
    assert sorted(path.suffix for path in (tmp_path / "one").iterdir()) == [".json", ".py", ".zip"]


def test_mookao_bot_and_submit_say_that_run_starts_the_bot(server, tmp_path):
    words = (save_files(tmp_path, LEFTOVER), "--url", server.url, "--token", Club(server).add("Ewa").token)
    for command in (("submit", *words, "--no-wait"), (*words, "--against", "random", "--games", 1)):
        status, said = run_to_end(mookao_bot(*command))
        assert (status, said.count(NOTE)) == (0, 1)
