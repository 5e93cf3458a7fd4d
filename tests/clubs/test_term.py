"""A class's term: one upload, one token each, and grades that join on the student number."""

import csv
import io

from tests.support.clubs import Club
from tests.support.processes import eventually


def class_list(size):
    rows = (
        f"{n + 1};Żak{chr(97 + n % 26)}{'ski' * (n // 26)};Łucja;{n:06};s{n}@uni.example" for n in range(size)
    )
    return "\n".join(["Lp.;Nazwisko;Imię;Nr albumu;E-mail", *rows])


def test_a_class_of_30_plays_two_tournaments_and_matchmaking_with_the_same_tokens(server):
    club = Club(server)
    uploaded = club.roster(class_list(30), id_column="Nr albumu")["items"]
    students = {member["external_id"]: club.caller_for(member) for member in uploaded}
    assert list(students) == [f"{n:06}" for n in range(30)]

    for _ in range(2):
        event = club.event(
            table_size=5, games_per_table=1, rated=True, rules={"hand_size": 8, "max_moves": 5}
        )
        assert len(event.add(all_members=True)["items"]) == 30
        event.do("start")
        event.play(students.values())
        event.check()
        text = club.admin.request("GET", f"{event.path}/standings?format=csv", expect=200).content
        grades = {row["external_id"]: row for row in csv.DictReader(io.StringIO(text.decode("utf-8-sig")))}
        players = {row["entrant_id"]: row["player_id"] for row in event.items("standings")}
        assert {number: players[row["entrant_id"]] for number, row in grades.items()} == {
            number: student.id for number, student in students.items()
        }
        assert {(row["games"], row["timeouts"], row["faults"]) for row in grades.values()} == {
            ("1", "0", "0")
        }

    first, second, *_ = students.values()
    assert "external_id" not in first.request("GET", f"{event.path}/standings?format=csv").text
    club.duel(first, second)
    eventually(lambda: sorted(leader["games"] for leader in club.leaders()) == [2] * 28 + [3] * 2)

    again = club.roster(class_list(32), id_column="Nr albumu")
    assert [member["external_id"] for member in again["items"]] == ["000030", "000031"]
    assert (len(again["left_out"]), len(club.members())) == (30, 33)
    assert first.get("/v1/players/me")["ratings"] == {}
