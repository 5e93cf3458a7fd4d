"""`mookao grade --club`"""

import json

import pytest

from tests.support.lab import FIRST_MOVE, run
from tests.support.ladders import Host, Ladder, hand_in
from tests.support.processes import program

LAST_MOVE = FIRST_MOVE.replace("[0]", "[-1]")
WRAPPER = "from mookao.engine import house_move\nplay = lambda hand: house_move('greedy', hand)\n"


def grade(ladder, *words, caller=None):
    online = ("--url", ladder.admin.url, "--token", (caller or ladder.admin).token)
    return run("grade", "--ladder", ladder.id, *online, "--games", 30, "--seed", 1, "--json", *words)


@pytest.mark.second_stage
def test_each_member_is_graded_on_the_latest_bot_that_passes_and_was_in_time(server, tmp_path):
    program("bwrap")
    ladder = Ladder(server, ruleset="makao", rules={"hand_size": 8}, turn_seconds=7)
    club, host = ladder.club, Host(ladder.club)
    names = ("Ala", "Karol", "Wiktor", "Zofia", "Marta", "Spóźniony", "Edyta", "Chory", "Ala")
    ala, karol, wiktor, zofia, _, late, edyta, ill, _ = (
        club.add(name, external_id=f"0{number}") for number, name in enumerate(names)
    )

    def sent(member, bot, passed=None):
        submission = hand_in(club, member, bot)
        if passed is not None:
            host.report(submission, passed, "It raised KeyError.")
        return submission

    in_time = sent(ala, FIRST_MOVE, True)
    sent(ala, "import tensorflaw", False)
    sent(karol, FIRST_MOVE, True)
    unchecked = sent(wiktor, WRAPPER)
    sent(wiktor, "import tensorflaw")
    sent(zofia, "play = 1", False)
    too_late = [sent(member, LAST_MOVE, True) for member in (ala, late, edyta)]
    ladder.admin.patch(club.path, {"submissions_close_at": too_late[0]["created_at"]})
    club.set(edyta, submissions_close_at="2099-01-01T00:00:00Z")
    hand_in(club, ladder.admin, f"# for a student who was ill\n{LAST_MOVE}", params={"player_id": ill.id})

    result = grade(ladder, "--out", tmp_path)
    grades = json.loads(result.stdout)
    assert (grades["ruleset"], grades["rules"]["hand_size"], grades["turn_seconds"]) == ("makao", 8, 7)
    rows = {one["name"]: one for one in grades["students"]}
    assert {name: one["status"] for name, one in rows.items()} == {
        **dict.fromkeys(("Ala (00)", "Karol", "Wiktor", "Edyta", "Chory"), "graded"),
        "Zofia": "failed",
        **dict.fromkeys(("Marta", "Spóźniony", "Ala (08)"), "missing"),
    }
    assert (rows["Ala (00)"]["version"], rows["Wiktor"]["version"]) == (
        in_time["version"],
        unchecked["version"],
    )
    assert "KeyError" in rows["Zofia"]["error"]
    assert [name for name, one in rows.items() if one["late"]] == ["Chory", "Spóźniony"]
    assert (rows["Chory"]["handed_in_by"], rows["Edyta"]["extension"][:4]) == ("Prowadząca", "2099")
    assert [one["bots"] for one in grades["similar"] if one["identical"]] == [["Ala (00)", "Karol"]]
    assert ["Wiktor", "greedy"] in [one["bots"] for one in grades["similar"]]
    assert (grades["open_deadlines"], "pages give deals away" in result.stderr) == (1, True)

    club.set(edyta, submissions_close_at="")
    closed = grade(ladder, "--out", tmp_path)
    assert (json.loads(closed.stdout)["open_deadlines"], "deals away" in closed.stderr) == (0, False)
    assert "Only an admin" in grade(ladder, caller=karol).stderr
