from datetime import datetime

import pytest

from mookao.uploads.rosters import MAX_ID_LENGTH, Person, clean_external_id
from tests.support.roster_files import WORKBOOKS, read, refusal, xlsx


@pytest.mark.parametrize("book", WORKBOOKS)
def test_an_id_is_kept_as_it_was_typed(book):
    saved = book([["Name", "Indeks"], ["Ala", 123456.0], ["Ola", " 007"], ["Ela"], ["Ula", 90010112345]])
    assert read(saved, id_column="indeks").people == [
        Person("Ala", 2, "123456"),
        Person("Ola", 3, "007"),
        Person("Ela", 4),
        Person("Ula", 5, "90010112345"),
    ]


@pytest.mark.parametrize("id_column", ["E-mail", "b", "2"])
def test_the_column_is_a_heading_a_letter_or_a_number(id_column):
    assert read("Name,Email\nAla,a@example.com", id_column=id_column).people == [
        Person("Ala", 2, "a@example.com")
    ]


def test_the_ids_are_not_taken_for_the_names():
    assert read("akot,Ala Kot\nolis,Ola Lis", id_column="A").names == ["Ala Kot", "Ola Lis"]
    assert read("Name,Player\nakot,Ala Kot", id_column="Name").names == ["Ala Kot"]
    assert refusal("Login,Kto\nakot,Ala Kot", id_column="Login").columns == {"B": "Kto"}


def test_namesakes_are_accepted_when_each_has_an_id():
    assert read("Name,ID\nAla,1\nAla,2", id_column="ID").names == ["Ala", "Ala"]


@pytest.mark.parametrize(
    ("saved", "id_column", "reason", "rows", "words"),
    [
        ("Name,ID\nAla,1", "Indeks", "bad_id_column", [1], '"ID" (B). Choose one with `id_column`'),
        ("Name,ID,Login\nAla,,a", "ID", "bad_id_column", [1], "empty for everyone"),
        ("Name,ID,ID\nAla,1,2", "ID", "bad_id_column", [1], "more than one column"),
        ("Name,ID\nAla,1", "Name", "bad_id_column", [1], "holds the names"),
        ("Imię,Nazwisko\nAla,Kot", "B", "bad_id_column", [1], "holds the names"),
        ("Ala\nOla", "A", "bad_id_column", [1], "holds the names"),
        ("Name,ID\nAla,1\nOla,2\nAla,1", "ID", "duplicate_id", [2, 4], 'Rows 2 and 4: The id "1"'),
        ("Name,ID\nAla,1\nAla,", "ID", "duplicate_name", [2, 3], "more than once"),
        ("Name,ID\nAla,#N/A\nOla,9.00101E+10", "ID", "bad_id", [2, 3], "rounded"),
        (xlsx([["Name", "ID"], ["Ala", datetime(2026, 1, 2)]]), "ID", "bad_id", [2], "a date"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_rows_and_the_cause(saved, id_column, reason, rows, words):
    error = refusal(saved, id_column=id_column)
    assert (error.reason, error.rows) == (reason, rows)
    assert words in str(error)


def test_an_id_is_trimmed_and_composed():
    assert clean_external_id("\xa0Z\u0307-1 ") == "Ż-1"
    assert clean_external_id("x" * MAX_ID_LENGTH) == "x" * MAX_ID_LENGTH


@pytest.mark.parametrize(
    ("text", "words"), [(" ", "empty"), ("x" * (MAX_ID_LENGTH + 1), "at most 128"), ("a\nb", "control")]
)
def test_a_bad_id_is_refused(text, words):
    with pytest.raises(ValueError, match=words):
        clean_external_id(text)
