"""The lecturer's page and the students', pasted in order."""

import re

import pytest

from tests.cli.sheets import rows_of
from tests.support.lab import write_bot
from tests.support.manual import blocks
from tests.support.processes import Process, eventually, program

pytestmark = pytest.mark.second_stage


def test_from_a_class_list_to_grades(paste, tmp_path):
    program("bwrap")
    (tmp_path / "lista.csv").write_text("Nr albumu,Imię i nazwisko\n0412,Ala Nowak\n0413,Olek Bąk\n")
    club, _ = blocks("docs/clubs.md#making-a-club", "sh")
    ladder, host, follow, exam, closing = blocks("docs/ladders.md#from-a-class-list-to-grades", "sh")
    handing_in, by_oneself = blocks("docs/bots.md#handing-in", "sh")
    ids = {"CLUB": re.search(r"c\d+_\w+", paste(club))[0]}

    def filled(block):
        return re.sub(r"\b(CLUB|LADDER)\b", lambda word: ids[word[0]], block)

    def in_background(block, **more):
        return Process(["bash", "-c", f"exec {filled(block)}"], paste.environment | more, tmp_path)

    printed = paste(filled(ladder))
    assert "Submissions close at 2099-06-15 20:00" in printed
    ids["LADDER"] = re.search(r"l\d+_\w+", printed)[0]
    paste(filled("./run ladder set LADDER --games-per-version 2"))
    ala, olek = rows_of(tmp_path / f"tokens-{ids['CLUB']}.csv")
    (tmp_path / "bot.py").write_text(*blocks("docs/bots.md#your-first-bot", "python"))
    with in_background(host), in_background(by_oneself, MOOKAO_TOKEN=olek["token"]) as own:
        assert "is now your bot" in paste(handing_in, MOOKAO_TOKEN=ala["token"])
        own.wait_until(lambda: "On the ladder as version" in own.output, "it to enter")
        eventually(
            lambda: (
                "ranked"
                in paste(filled("./run ladder standings LADDER --csv t.csv >&2; grep Olek t.csv || true"))
            )
        )
        assert own.popen.poll() is None
        # The bots still run, or closing would wait out the clocks of a game that is under way.
        fewer_games = exam.replace("oceny", "oceny --games 20").replace("10000", "4 --with greedy")
        printed = paste(filled(follow + fewer_games + closing))
    for words in (
        r"1 +\w{8} \(current\)",
        r"Ala Nowak +0412 +\w{8} +bot\.py +active",
        r"With none \(1\): Olek Bąk",
        "Each row's",
        r"Olek Bąk +missing",
        r"\d +Ala Nowak +-?\d+ +-?\d+ to",
    ):
        assert re.search(words, printed)
    rows = rows_of(tmp_path / "tabela.csv")
    assert {(row["external_id"], row["hosted"]) for row in rows} == {("0412", "1"), ("0413", "0"), ("", "0")}
    [saved] = tmp_path.glob("boty/0412-Ala_Nowak-*.py")
    assert saved.read_bytes() == (tmp_path / "bot.py").read_bytes()
    grades = rows_of(tmp_path / "oceny/grades.csv")
    assert [(row["external_id"], row["status"]) for row in grades] == [
        ("0412", "graded"),
        ("0413", "missing"),
    ]


def test_from_a_download_to_an_appeal(paste, tmp_path):
    program("bwrap")
    write_bot(tmp_path / "download/Ala Nowak_7001_assignsubmission_file")
    exam, appeal = blocks("docs/grading.md", "sh")
    assert re.search(r"Ala Nowak .*band", paste(exam.rstrip() + " --games 20"))
    assert "agree move for move" in paste(appeal)


def test_the_demo_fills_a_ladder(run, server):
    words = blocks("docs/ladders.md", "sh")[0].split()[1:]
    printed = run(*words, "--games", 2, "--url", server.url)
    assert re.search(r"\d +Mućka +\d+ +-?\d+ to \d+.*1 +first .*2 +second \(current\)", printed, re.DOTALL)
