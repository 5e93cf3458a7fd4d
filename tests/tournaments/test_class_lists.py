"""A class list is sent again with one more pupil, and its student numbers are kept."""

import pytest

from tests.support.clubs import Club
from tests.support.tournaments import Event

LIST = "Nr albumu,Imię i nazwisko\n412301,Anna Nowak\n412302,Anna Nowak\n412303,Olek Bąk\n"


def ids_in(answer):
    return [(one["name"], one["external_id"]) for one in answer["items"]]


def test_a_list_with_one_more_pupil_enters_just_that_one(server):
    event = Event(server)
    *_, olek = event.roster(LIST.encode()).json()["items"]
    event.withdraw(olek["id"])
    longer = f"{LIST}412304,Anna Nowak\n".encode()
    assert ids_in(event.roster(longer, 200, dry_run="true").json()) == [("Anna Nowak", "412304")]
    answer = event.roster(longer).json()
    assert ids_in(answer) == [("Anna Nowak (4)", "412304")]
    assert [(row["row"], row["reason"], row["status"]) for row in answer["left_out"]] == [
        (2, "already_entered", "active"),
        (3, "already_entered", "active"),
        (4, "already_entered", "withdrawn"),
    ]
    assert answer["left_out"][2]["entrant_id"] == olek["id"]
    assert event.roster(longer).json()["items"] == []
    assert "Reinstate it" in event.add(409, name="olek bąk")["detail"]
    assert event.now()["entrant_count"] == 4


def test_only_the_organiser_sees_the_numbers(server):
    event = Event(server)
    event.roster(LIST.encode())
    assert ids_in(event.organiser.get(f"{event.path}/entrants"))[1] == ("Anna Nowak (2)", "412302")
    for other in (server.anybody, server.register()):
        assert "4123" not in str([list(row.values()) for row in other.get(f"{event.path}/entrants")["items"]])


@pytest.mark.parametrize(
    ("sheet", "query", "kept"),
    [
        ("Student ID,Name\n007,Ala\n", {}, "007"),
        ("Imię,Nazwisko,Numer indeksu\nAla,Lis,s1\n", {}, "s1"),
        ("Student ID,Name\n007,Ala\n", {"id_column": ""}, None),
        ("Nr w dzienniku,Name\n1,Ala\n", {}, None),
        ("Name,E-mail\nAla,ala@uczelnia.example\n", {}, None),
        ("Student ID,Name\n9.00101E+10,Ala\n", {}, None),
    ],
)
def test_student_numbers_are_kept_by_default_and_nothing_else_is(server, sheet, query, kept):
    preview = Event(server).roster(sheet.encode(), 200, dry_run="true", **query).json()
    assert (preview["items"][0]["external_id"], bool(preview["id_column"])) == (kept, bool(kept))


def test_numbers_that_are_kept_by_default_neither_double_a_member_nor_mistake_one(server):
    club = Club(server)
    club.add("Ala Lis", external_id="ala@uczelnia.example")
    assert ids_in(club.roster("Student ID,Name\n1,Ala Lis\n2,Jan Żuk\n")) == [("Jan Żuk", "2")]
    another_class = "Student ID,Name\n1,Ewa Kruk\n2,Piotr Wilk\n"
    assert club.roster(another_class, 422)["reason"] == "bad_id_column"
    assert ids_in(club.roster(another_class, id_column="")) == [("Ewa Kruk", None), ("Piotr Wilk", None)]
