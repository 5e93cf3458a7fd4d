"""Rows that are no people, and people who are struck off."""

import pytest
import xlwt

from mookao.uploads.rosters import LeftOut
from tests.support.roster_files import (
    WORKBOOKS,
    Crossed,
    edited,
    names_in,
    ods,
    ods_cell,
    ods_row,
    parts_of,
    read,
    refusal,
    saved_xls,
    xlsx,
    zipped,
)

GRADEBOOKS = {
    "Canvas": (
        "Student,ID,Section,Essay\n,,,Manual Posting\n  Points Possible,,,(read only)\n"
        'Ola Kruk,5,A,3\nIgor Bąk,6,A,4\n"Student, Test",7,A,',
        [2, 3, 6],
    ),
    "Canvas, names apart": (
        "LastName,FirstName,ID\nPoints Possible,,\nKruk,Ola,5\nStudent,Test,7\nBąk,Igor,6",
        [2, 4],
    ),
    "Google Classroom": (
        "Last Name,First Name,Email Address,Essay\nDate,,,3-Mar-26\nPoints,,,100\nClass average,,,75%\n"
        "Kruk,Ola,o@example.com,70\nBąk,Igor,i@example.com,80",
        [2, 3, 4],
    ),
    "Moodle": (
        "First name,Surname,ID number,Quiz\nRange,,,0–10\nOla,Kruk,5,7\nIgor,Bąk,,8\nOverall average,,,7.5",
        [2, 5],
    ),
    "Blackboard": ("Last Name,First Name\nKruk,Ola\nLis_PreviewUser,Ewa\nBąk,Igor", [3]),
    "Librus": (
        "Nr;Uczeń;Okres 1;\n;;Oceny;Śr.\n1;Ola Kruk;5 4;4,5\n2;Igor Bąk;3;3\n;Średnia klasy;;3,75",
        [2, 5],
    ),
    "Vulcan": ("Lp.;Uczeń;Ocena\n1;Ola Kruk;5\n2;Igor Bąk;4\nŚrednia;;4,5\nRazem;;9", [4, 5]),
    "a teacher's own": ("Name,Test\nOla Kruk,5\nIgor Bąk,3\nMin,3\nMax,5\nAverage,4\nTotal,8", [4, 5, 6, 7]),
}


@pytest.mark.parametrize("gradebook", GRADEBOOKS)
def test_a_gradebooks_own_rows_are_left_out_and_reported(gradebook):
    saved, rows = GRADEBOOKS[gradebook]
    roster = read(saved)
    assert roster.names == ["Ola Kruk", "Igor Bąk"]
    assert [(entry.row, entry.reason) for entry in roster.left_out] == [(row, "not_a_person") for row in rows]
    assert all(entry.name for entry in roster.left_out)


def test_they_are_left_out_whichever_column_has_the_names():
    assert names_in(GRADEBOOKS["Canvas"][0], "ID") == ["5", "6"]


@pytest.mark.parametrize(
    ("heading", "stays", "gone"),
    [
        ("skreslony", "0", "1"),
        ("Rezygnacja", "N", "T"),
        ("Czy skreślony?", "nie", "TAK"),
        ("Withdrawn", "maybe", "x"),
        ("Suspended", "No", "Yes"),
        ("Data skreślenia", "-", "02.03.2026"),
        ("Status", "nieskreślona", "Skreślona z listy studentów"),
        ("Enrollment status", "waitlisted", "Dropped"),
        ("Attendee Status", "Attending", "Not Attending"),
        ("Uwagi", "rezygnacja?", "rezygnacja"),
        ("Last Access,Availability", ",Yes", ",No"),
    ],
)
def test_someone_marked_as_struck_off_is_left_out_and_reported(heading, stays, gone):
    roster = read(f"Name,{heading}\nOla,{stays}\nIgor,{gone}")
    assert roster.names == ["Ola"]
    detail = f'The column "{heading.split(",")[-1]}" has "{gone.strip(",")}".'
    assert roster.left_out == [LeftOut(3, "Igor", "struck_off", detail)]


@pytest.mark.parametrize(
    "saved",
    [
        "Name,Score\nOla,5\nMax,7",
        "Name,Email,Score\nMin,,4\nOla,o@example.com,5\nMax,,7",
        "Name,Score\nOla,5\nAverage,6\nIgor,7",
        "Name,ID,Score\nOla,1,5\nMedian,2,6",
        "Name,Email\nOla,o@example.com\nData,",
        "Bot,Rating\nGreedy,1500\nAverage,1200",
        "Team,Score\nKoty,5\nClass Average,7",
        "Name\nOla\nTest Student\nMean",
        "Name,Dropped\nOla,1\nIgor,2",
        "Name,Rezygnacja z obiadu\nOla,tak",
        "Name,Payment status\nOla,refunded",
        "Name,Availability\nOla,No",
        "Name,Status\nOla,inactive\nIgor,1",
    ],
)
def test_nobody_is_left_out_on_weak_evidence(saved):
    roster = read(saved)
    assert (len(roster.people), roster.left_out) == (saved.count("\n"), [])


def test_a_pupil_called_max_above_the_average_stays():
    assert names_in("Name,Score\nOla,5\nMax,7\nAverage,6") == ["Ola", "Max"]


def test_a_person_whose_name_is_missing_is_refused_and_not_left_out():
    assert refusal("Name,Email,Score\n,o@example.com,5\nIgor,i@example.com,7").reason == "bad_name"


def test_a_row_that_is_left_out_is_no_duplicate_and_keeps_its_place_in_the_numbering():
    assert names_in("Name,Status\n1. Ola,cancelled\n2. Ola,\n3. Igor (skreślony),") == ["Ola"]


def test_a_roster_with_nobody_left_is_refused():
    error = refusal("Name,skreslony\nOla,1\nIgor,1")
    assert (error.reason, error.rows) == ("empty", [2, 3])
    assert "skreslony" in str(error)


@pytest.mark.parametrize("book", WORKBOOKS)
def test_a_name_that_is_struck_through_is_left_out(book):
    rows = [
        ["Imię", "Nazwisko", "Klasa"],
        ["Ola", Crossed("Kruk"), Crossed("3B")],
        [Crossed("Igor "), Crossed("Bąk"), "3B"],
    ]
    roster = read(book(rows))
    assert roster.names == ["Ola Kruk"]
    assert roster.left_out == [LeftOut(3, "Igor Bąk", "struck_off", "The name is struck through.")]


def with_runs_in_xlsx():
    book = xlsx([["name"], [Crossed("mended")], ["gone"]])
    for index, name in enumerate([b"mended", b"gone"]):
        book = edited(book, b't="inlineStr"><is><t>%b</t></is>' % name, b't="s"><v>%d</v>' % index)
    kind = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = b'<Override PartName="/xl/sharedStrings.xml" ContentType="%b"/></Types>' % kind
    strings = (
        '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        "<si><r><t>Ala</t></r><r><rPr><b/></rPr><t> Ola</t></r></si>"
        "<si><r><rPr><strike/></rPr><t>Igor</t></r></si></sst>"
    )
    parts = parts_of(edited(book, b"</Types>", listed, "[Content_Types].xml"))
    return zipped({**parts, "xl/sharedStrings.xml": strings})


def with_runs_in_ods():
    line = '<text:p><text:span text:style-name="line">{}</text:span>{}</text:p>'
    return ods(
        [["name"], *(ods_row(ods_cell(xml=line.format(*runs))) for runs in [("Ala", " Ola"), ("Igor", "")])]
    )


def with_runs_in_xls():
    book, line = xlwt.Workbook(), xlwt.easyfont("struck_out on")
    sheet = book.add_sheet("a")
    sheet.write(0, 0, "name")
    sheet.write_rich_text(
        1, 0, ["Ala", (" Ola", xlwt.easyfont("bold on"))], xlwt.easyxf("font: struck_out on")
    )
    sheet.write_rich_text(2, 0, [("Igor", line)])
    return saved_xls(book)


@pytest.mark.parametrize("book", [with_runs_in_xlsx, with_runs_in_ods, with_runs_in_xls])
def test_a_line_through_only_a_part_of_a_cell_leaves_nobody_out(book):
    roster = read(book())
    assert (roster.names, [entry.name for entry in roster.left_out]) == (["Ala Ola"], ["Igor"])
