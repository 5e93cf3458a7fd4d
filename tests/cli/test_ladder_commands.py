"""`mookao ladder`, as a lecturer uses it."""

import re

import pytest

from mookao_sdk import Client
from tests.cli.sheets import rows_of

pytestmark = pytest.mark.second_stage


def test_a_ladder_is_run_with_the_token_that_was_kept_for_its_club(run, server, tmp_path):
    club = re.search(r"the club (\w+)", run("club", "create", "Class", "--url", server.url))[1]
    run("club", "add", club, "--name", "Ala", "--external-id", "7", "--tokens", "t.csv")
    made = run("ladder", "create", "Term", "--club", club, "--game-seconds", 90)
    ladder = re.search(r"the ladder (\w+)", made)[1]
    for printed in (made, run("ladder", "standings", ladder)):
        assert "10 s for a move, and 90 s for all its moves in a game." in printed
    assert f"{ladder}  Term: running" in run("ladder", "list", club)
    assert "Term: paused" in run("ladder", "pause", ladder)
    assert "Winter: paused until 2099" in run(
        "ladder", "set", ladder, "--name", "Winter", "--ends-at", "2099-06-01"
    )
    assert "Winter: running" in run("ladder", "resume", ladder)

    with Client(server.url, rows_of(tmp_path / "t.csv")[0]["token"]) as ala:
        ala.enter_ladder(ladder, "first")
    assert "first (current)" in run("ladder", "versions", ladder, "7")
    assert "Ala" in run("ladder", "standings", ladder)
    run("ladder", "standings", ladder, "--csv", "s.csv", "--delimiter", "semicolon")
    assert {row["name"]: row["external_id"] for row in rows_of(tmp_path / "s.csv", ";")}["Ala"] == "7"
    assert "Saved the cross-table" in run("ladder", "crosstable", ladder, "--csv", "c.csv")
    assert "Saved 0 games" in run("export", "games.csv", "--ladder-id", ladder)
    assert "Ala [7] is off the ladder." in run("ladder", "withdraw", ladder, "ala")

    assert "Submissions close at 2099-06-01" in run("club", "deadline", club, "2099-06-01")
    assert run("club", "host-token", club).startswith(club)
    assert "no host now" in run("club", "host-token", club, "--end")
    run("ladder", "delete", ladder, "--yes")
    assert "no ladders" in run("ladder", "list", club)


def test_the_demo_ranks_its_bots_and_a_second_version(run, server):
    printed = run("ladder", "demo", "--games", 1, "--ruleset", "makao", "--url", server.url)
    assert re.search(r"Mruczek's versions:.*first.*second \(current\)", printed, re.DOTALL)
