import codecs
import csv
import io
import re

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.styles import Font

from mookao.rules.errors import InvalidInput
from mookao.uploads.gradebooks import read_gradebook
from mookao.uploads.rosters import MAX_BYTES
from tests.support.gradebook_files import (
    CANVAS,
    MOODLE,
    MOODLE_PL,
    PLAIN,
    USOS,
    WORKSHEET,
    WORKSHEET_PL,
    cells_of,
)
from tests.support.roster_files import SHEET, edited, ods, parts_of, text, xls, xlsx, zipped

SCORES = {0: 62.5, 1: 0.0}
BANDS = {0: "4,5", 1: "3"}
WITH_SCALE = WORKSHEET.replace('"Maximum Grade"', "Scale").replace("20.00", '"ndst\n4.5\nbdb"')
CLASS = [["Imię i nazwisko", "Nr albumu"], ["Ala Nowak", "0412"], ["Olek Bąk", 413], ["Ewa Lis"]]


def filled(export, grades, heading="MooKao"):
    return read_gradebook(export.encode()).filled(heading, grades).decode()


def with_ends(export, *ends):
    """Returns the export with one of `ends` added to each line."""
    lines = [re.fullmatch(r"(.*?)([\r\n]*)", line) for line in export.splitlines(keepends=True)]
    return "".join(line[1] + end + line[2] for line, end in zip(lines, ends, strict=True))


def values(data, **options):
    return [list(row) for row in openpyxl.load_workbook(io.BytesIO(data), **options).worksheets[0].values]


def saved(book):
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    ("export", "grades", "ends"),
    [
        (MOODLE, SCORES, [",MooKao", ",62.50", ",0.00", ","]),
        (MOODLE_PL, BANDS, [";MooKao", ";4.5", ";3", ";"]),  # Moodle's new item takes only a point
        (USOS, {0: "4.5", 2: "bdb"}, [";MooKao", ";4,5", ";", ";bdb"]),
        (PLAIN, SCORES, ["", "", "\tMooKao", "\t62,50", "\t\t0,00", "\t", "\t"]),
        ('Name,Test\rAla,"1,5"\r\rOlek,2', SCORES, [",MooKao", ',"62,50"', "", ',"0,00"']),
        ("sep=;\nName;Test\nAla;1.5\n;\nOlek;2;;\n", {0: 50.0}, ["", ";MooKao", ";50.00", ";", ";"]),
        ("Name\nNowak, Ala\nBąk, Olek\n", BANDS, [";MooKao", ";4.5", ";3"]),
        ("Name,x\nAla,1\nName,x\nOlek,2\n\x1a", BANDS, [",MooKao", ",4.5", ",MooKao", ",3", ""]),
    ],
)
def test_a_csv_gains_a_column_and_keeps_every_other_byte(export, grades, ends):
    assert filled(export, grades) == with_ends(export, *ends)


@pytest.mark.parametrize(
    ("mark", "codec", "named"),
    [
        (b"", "utf-8", None),
        (codecs.BOM_UTF8, "utf-8", None),
        (b"", "utf-8", "utf-8-sig"),
        (b"", "cp1250", "cp1250"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "utf-16"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "utf-16"),
    ],
)
def test_the_encoding_and_its_mark_stay(mark, codec, named):
    book = read_gradebook(mark + USOS.encode(codec), named)
    expected = with_ends(USOS, ";Próba", ";", ";słabo", ";")
    assert book.filled("Próba", {1: "słabo"}) == mark + expected.encode(codec)


@settings(deadline=None, max_examples=60, derandomize=True)
@given(
    st.lists(st.text(' ",;\t\r\n=0ą\u2028', max_size=6), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_no_other_cell_moves_a_grade_to_another_row(notes, delimiter, quoting):
    rows = [["Name", "Notes"], *([f"Ala {n}", note] for n, note in enumerate(notes))]
    out = filled(text(rows, delimiter, quoting=quoting), {n: f"b{n}" for n in range(len(notes))})
    added = ["MooKao", *(f"b{n}" for n in range(len(notes)))]
    read = csv.reader(io.StringIO(out, newline=""), delimiter=delimiter)
    assert list(read) == [[*row, cell] for row, cell in zip(rows, added, strict=True)]


def test_canvas_gets_an_assignment_before_its_totals():
    assert filled(CANVAS, SCORES).splitlines() == [
        CANVAS.splitlines()[0].replace("(31),", "(31),MooKao,"),
        ",,,,,Manual Posting,,,,",
        "    Points Possible,,,,,10.00,100.00,(read only),(read only),(read only)",
        '"Nowak, Ala",101,0412,anowak,Lab 1,7.50,62.50,75.00,75.00,75.00',
        '"Bąk, Olek",102,0413,obak,Lab 1,,0.00,,,0.00',
        '"Lis, Ewa",103,,elis,Lab 2,EX,,,,',
        '"Student, Test",999,,4f2a9c,Lab 1 and Lab 2,,,,,0.00',
    ]
    assert "Points Possible,,,,,10.00,,(read only)" in filled(CANVAS, BANDS)


@pytest.mark.parametrize(("grade", "cell"), [(62.5, "6.25"), ("bdb", "bdb")])
def test_an_assignment_that_canvas_has_is_filled_in_out_of_its_own_points(grade, cell):
    assert filled(CANVAS, {1: grade}, "Team") == CANVAS.replace("obak,Lab 1,", f"obak,Lab 1,{cell}")


@pytest.mark.parametrize(
    ("export", "grade", "cell"),
    [
        (WORKSHEET, 62.5, "12.50"),
        (WORKSHEET, "4,5", "4.5"),
        (WORKSHEET_PL, 62.5, '"62,50"'),
        (WITH_SCALE, "4,5", "4.5"),
        (WITH_SCALE, "BDB", "bdb"),
    ],
)
def test_a_worksheet_is_filled_in_the_one_column_that_moodle_imports(export, grade, cell):
    assert filled(export, {0: grade}) == export.replace(",,", f",{cell},", 1)
    assert read_gradebook(export.encode()).check("MooKao", [grade] * isinstance(grade, str)) in (
        "Grade",
        "Ocena",
    )


@pytest.mark.parametrize(
    ("export", "heading", "bands", "cause"),
    [
        (WORKSHEET, "MooKao", ["3", "bdb"], '"bdb": this assignment takes a number up to 20.00'),
        (WORKSHEET, "MooKao", ["21"], "up to 20.00"),
        (WITH_SCALE, "MooKao", ["5"], 'as in its scale: "ndst", "4.5" and "bdb"'),
        (WITH_SCALE, "MooKao", [], "takes no score"),
        (WORKSHEET.replace(",Grade,", ",Mark,"), "MooKao", [], 'no column "Grade"'),
        (CANVAS, "MooKao", ["bdb"], 'make an assignment "MooKao" with a grading scheme'),
        (CANVAS, "Final Score", [], "one of its totals"),
        ("Name,MooKao,mookao\nAla,,\n", "MooKao", [], "several columns for the grades"),
        (MOODLE, "a\nb", [], "control character"),
        (MOODLE, "MooKao", ["a\uffff"], "doesn't exist"),
    ],
)
def test_what_the_site_would_not_import_is_refused_before_and_after_the_games(export, heading, bands, cause):
    book = read_gradebook(export.encode())
    with pytest.raises(InvalidInput, match=re.escape(cause)):
        book.check(heading, bands)
    with pytest.raises(InvalidInput, match=re.escape(cause)):
        book.filled(heading, dict(enumerate(bands or [50.0])))


def test_a_band_that_the_encoding_lacks_is_refused():
    with pytest.raises(InvalidInput, match='in cp1252, which has no "ł"'):
        read_gradebook(b"Name\nAla\n", "cp1252").check("MooKao", ["słabo"])


@pytest.mark.parametrize("data", [text(CLASS).encode(), xlsx(CLASS)], ids=["csv", "xlsx"])
def test_a_column_that_is_there_is_filled_in_but_no_grade_is_replaced(data):
    first = read_gradebook(data).filled("MooKao", {0: "4,5", 2: "3"})
    again = read_gradebook(first).filled("mookao", {0: "4.50", 1: "5"})
    assert [cells[-1] for cells in cells_of(again).values()] == ["MooKao", "4.5", "5", "3"]
    assert [len(cells) for cells in cells_of(again).values()] == [3, 3, 3, 2]
    with pytest.raises(InvalidInput, match=r'Rows 2 and 4 .* "MooKao" already has another grade'):
        read_gradebook(first).filled("MooKao", {0: "5", 1: "5", 2: "4"})


def test_no_new_cell_is_a_formula():
    grades = {0: "=1+1", 1: '<b>&"x";@A1'}
    assert filled("Name,x\nAla,\nOlek,\n", grades, "+A1") == (
        'Name,x,\'+A1\nAla,,\'=1+1\nOlek,,"<b>&""x"";\'@A1"\n'
    )
    sheet = openpyxl.load_workbook(io.BytesIO(read_gradebook(xlsx(CLASS)).filled("=A1", grades))).active
    assert [(cell.value, cell.data_type) for cell in sheet["C"][:3]] == [
        (value, "s") for value in ["=A1", *grades.values()]
    ]


def test_a_workbook_keeps_its_other_parts_and_its_formulas_results():
    book = openpyxl.load_workbook(io.BytesIO(xlsx([["Grupa 2"], [], *CLASS], [["Uwagi"], ["Brak"]])))
    sheet = book.worksheets[0]
    sheet["C3"], sheet["C4"], sheet["C3"].font = "Suma", "=1+2", Font(bold=True)
    sheet["D4"].number_format = "0%"
    sheet.auto_filter.ref = "A3:C6"
    data = edited(saved(book), b"<f>1+2</f><v />", b"<f>1+2</f><v>3</v>")
    data = zipped({**parts_of(data), "xl/media/image1.png": b"\x89PNG" * 200_000})

    out = read_gradebook(data).filled("Próba", {0: 62.5, 1: "4,5"})

    assert {**parts_of(out), SHEET: b""} == {**parts_of(data), SHEET: b""}
    assert values(out, data_only=True, read_only=True)[2:] == [
        ["Imię i nazwisko", "Nr albumu", "Suma", "Próba"],
        ["Ala Nowak", "0412", 3, 62.5],
        ["Olek Bąk", 413, None, 4.5],
        ["Ewa Lis", None, None, None],
    ]
    sheet = openpyxl.load_workbook(io.BytesIO(out)).worksheets[0]
    assert (sheet["C4"].value, sheet["D3"].font.b, sheet["D4"].number_format) == ("=1+2", True, "General")
    assert sheet.auto_filter.ref == "A3:D6"


def test_the_students_sheet_need_not_be_the_first():
    out = read_gradebook(xlsx([["Uwagi"], ["Brak"]], CLASS)).filled("MooKao", SCORES)
    first, second = openpyxl.load_workbook(io.BytesIO(out)).worksheets
    assert (first.max_column, second["C2"].value) == (1, 62.5)


def test_a_new_column_is_past_every_note_merged_cell_and_hidden_column():
    book = openpyxl.load_workbook(io.BytesIO(xlsx([*CLASS, ["Jan Kos", None, "a note"]])))
    book.active.merge_cells("C5:D5")
    book.active.column_dimensions["E"].hidden = True
    out = read_gradebook(saved(book)).filled("MooKao", {3: "bdb"})
    assert values(out)[4] == ["Jan Kos", None, "a note", None, None, "bdb"]


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda xml: re.sub(rb' r="\w+"', b"", xml),
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
        lambda xml: xml.replace(b"</row>", b"<!-- </row> -->\n</row >").replace(
            b"<row ", b'<row spans="1:2" '
        ),
    ],
    ids=["no positions", "a prefix", "comments and spans"],
)
def test_any_programs_xml_is_written_in_its_own_way(rewrite):
    parts = parts_of(xlsx(CLASS))
    out = read_gradebook(zipped({**parts, SHEET: rewrite(parts[SHEET])})).filled(
        "MooKao", {0: "bdb", 2: 50.0}
    )
    assert [row[2] for row in values(out)] == ["MooKao", "bdb", None, 50]


def test_formulas_are_worked_out_again_once_their_column_is_filled_and_none_is_replaced():
    data = xlsx([["Name", "MooKao", "Twice"], ["Ala", None, "=2*B2"], ["Olek", '=""']])
    data = edited(data, b'<c r="B3">', b'<c r="B3" t="str">')
    book = read_gradebook(edited(data, b' fullCalcOnLoad="1"', b"", "xl/workbook.xml"))
    out = book.filled("MooKao", {0: "4"})
    assert values(out)[1] == ["Ala", 4, "=2*B2"]
    assert b'fullCalcOnLoad="1"' in parts_of(out)["xl/workbook.xml"]
    with pytest.raises(InvalidInput, match="cell B3 has a formula"):
        book.filled("MooKao", {1: "4"})


REFUSED = {
    "an .xls workbook": xls(CLASS),
    "an .ods workbook, so grades can't be added. Export or save it as .xlsx or CSV": ods(CLASS),
    "Row 3 of the file is not text in UTF-8. Name its encoding: --encoding cp1250": USOS.encode("cp1250"),
    "a PDF": b"%PDF-1.7",
    "damaged or cut short": xlsx(CLASS)[:900],
    "workbook is damaged": edited(xlsx(CLASS), b'<row r="3"', b'<row r="2"'),
    "More than one sheet could be the gradebook": xlsx(CLASS, CLASS),
    "is empty": b"\n",
    "at most 2 MB": b"Name\n" + b"a" * MAX_BYTES,
    "no names under it": b"Name,ID\n",
    "no students under it": "\n".join(CANVAS.splitlines()[:3]).encode(),
    "No heading in the gradebook says who": b"Ala Nowak,4\nEwa Lis,5\n",
    "could hold the names": b"Name,Full name\nAla,Ewa Lis\n",
    "Row 2: more cells than the header": b"Name,ID\nNowak, Ala,1\n",
    "cells can't be told apart": b'Name\n"Al""a\nEwa"\nOlek\n',
    "quotation mark": b'Name,ID\n"Ala,1\nEwa,2\n',
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_filled_in_is_refused_with_the_cause(cause):
    with pytest.raises(InvalidInput, match=re.escape(cause)):
        read_gradebook(REFUSED[cause])
