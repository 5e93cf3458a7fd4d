import csv
import random
import zipfile
from datetime import datetime

import pytest

from mookao.csv_out import write_csv
from mookao.uploads.rosters import MAX_BYTES, RosterError
from mookao.uploads.rosters.files.workbook import MAX_UNPACKED_BYTES
from tests.support.roster_files import (
    FORM,
    NAMES,
    SHEET,
    WORKBOOKS,
    edited,
    edited_xls,
    names_in,
    ods,
    parts_of,
    refusal,
    text,
    xls,
    xlsx,
    zipped,
)

LAYOUTS = {
    "a web form": FORM,
    "a title and empty rows": [["Turniej, klasa 3; wiosna"], [], FORM[0], [""] * 4, *FORM[1:], []],
    "a title that is a heading": [["Uczestnicy"], *FORM],
    "facts above the header": [["Nazwa:", "Puchar wiosny"], [], *FORM],
    "stray spaces": [[f" {cell.replace(' ', '  ')}\xa0" for cell in row] for row in FORM],
    "an empty first column": [["", *row] for row in FORM],
    "the header again": [*FORM[:3], FORM[0], *FORM[3:]],
    "surname first": [["NAZWISKO", "imie"], *(name.split()[::-1] for name in NAMES)],
    "name and surname": [["Name", "Surname"], *(name.split() for name in NAMES)],
    "one column": [["Drużyna"], *([name] for name in NAMES)],
    "one column under a title": [["Uczestnicy, klasa 3"], ["name"], *([name] for name in NAMES)],
    "no header": [[name] for name in NAMES],
    "no header, numbers and addresses": [[i, name, f"{i}@example.com"] for i, name in enumerate(NAMES)],
    "unsigned numbered lines": [["Lp.", "Nazwa"], *enumerate([*NAMES, "", ""], 1)],
    "an anonymous form": [["Name", "Podaj imię i nazwisko *"], *(["", name] for name in NAMES)],
    "two columns that agree": [["team", "name"], *([name, name] for name in NAMES)],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_sheet_gives_the_same_names_however_it_is_saved(layout):
    rows = LAYOUTS[layout]
    assert names_in(xlsx(rows)) == names_in(ods(rows)) == names_in(xls(rows)) == NAMES
    for delimiter in ",;\t":
        for saved in (
            text(rows, delimiter),
            text(rows, delimiter, quoting=csv.QUOTE_ALL, lineterminator="\r"),
            f"sep={delimiter}\r\n" + text(rows, delimiter),
        ):
            assert names_in(saved.encode()) == names_in(saved.encode("utf-8-sig")) == NAMES, saved
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "iso8859-2"):
                assert names_in(saved.encode(encoding), encoding=encoding) == NAMES, (saved, encoding)


@pytest.mark.parametrize(
    ("name", "encoding", "row"),
    [
        ("Inés Peña", "cp1252", 3),
        ("Łucja Gęś", "cp1250", 3),
        ("Łucja Gęś", "ISO-8859-2", 3),
        ("Łucja Gęś", "utf-16", 1),
        ("Ola Lis", "utf-16-le", 1),
        ("Ola Lis", "utf-16-be", 1),
        ("Ola Lis", "utf-32", 1),
    ],
)
def test_an_encoding_is_never_guessed(name, encoding, row):
    saved = f"name\r\nAla Kot\r\n{name}\r\n".encode(encoding)
    error = refusal(saved)
    assert (error.reason, error.rows) == ("bad_encoding", [row])
    for words in (f"Row {row} ", "--encoding cp1250", "encoding=cp1250", '"CSV UTF-8" or .xlsx'):
        assert words in str(error)
    assert names_in(saved, encoding=encoding) == ["Ala Kot", name]


@pytest.mark.parametrize("name", ["polish", "base64", "rot13", "punycode", "unicode_escape", "a\0", "\udc80"])
def test_a_name_that_is_no_encoding_of_text_files_is_refused(name):
    error = refusal(b"Ala", encoding=name)
    assert error.reason == "bad_encoding"
    assert "is not an encoding of text files" in str(error)
    assert str(error).isprintable()


def test_a_file_that_is_not_in_the_named_encoding_is_refused():
    error = refusal("Ala\nOla\nŁucja".encode(), encoding="cp1252")
    assert (error.reason, error.rows) == ("bad_encoding", [3])
    assert '"cp1252"' in str(error)
    assert refusal("Ala\nOla".encode("utf-16"), encoding="cp1250").reason == "bad_encoding"
    assert names_in(xlsx(FORM), encoding="cp1252") == NAMES


@pytest.mark.parametrize(
    ("saved", "names"),
    [
        ("Ala", ["Ala"]),
        ("Ala\nKowalski, Jan\nOla", ["Ala", "Kowalski, Jan", "Ola"]),
        ("name\nKowalski, Jan\nNowak, Ewa", ["Kowalski, Jan", "Nowak, Ewa"]),
        ("Nazwa;Klasa\nKowalski, Jan;3, B", ["Kowalski, Jan"]),
        ('name\n"Rudy" Kot\n"Ala ""As"""\nx;', ['"Rudy" Kot', 'Ala "As"', "x;"]),
        ('name , age\n "Kot, Ala" , 3', ["Kot, Ala"]),
        ("name\nTeam\nPlayer 1\n007\nNone\n=1+1", ["Team", "Player 1", "007", "None", "=1+1"]),
        ("name,role\nAla,player\nOla,team", ["Ala", "Ola"]),
        ("Ala,\nOla,\nEla", ["Ala", "Ola", "Ela"]),
        ("1. Ala\n2. Ola", ["Ala", "Ola"]),
        ("1. FC Koty\nOla", ["1. FC Koty", "Ola"]),
        ("```csv\nname\nAla\n```\n", ["Ala"]),
        ("Ala\n\nOla\nEla\n\x1a", ["Ala", "Ola", "Ela"]),
        ("Imie\u0328\nZ\u0307aneta", ["Żaneta"]),
    ],
)
def test_names_are_read_as_they_were_meant(saved, names):
    assert names_in(saved.encode()) == names


@pytest.mark.parametrize(
    ("saved", "reason", "rows", "words"),
    [
        ("name\nAla Kot\n\nOla\nALA  kot", "duplicate_name", [2, 5], 'Rows 2 and 5: The name "Ala Kot"'),
        ('sep=;\nname;x\nAla;"a\nb"\n;1', "bad_name", [4], "Row 4: A name can't be empty"),
        (f"name\n{'a' * 65}\nb\x1b[0m", "bad_name", [2, 3], "has 65. Row 3: A name can't contain"),
        ("name\nAla,ala@example.com", "bad_name", [2], "e-mail"),
        ("name\n#ADR!", "bad_name", [2], "#ADR!"),
        ("name\nMicha\ufffd", "bad_name", [2], "encoding"),
        ("name,team\nAla,Koty", "ambiguous_column", [1], '"name" (A) and "team" (B)'),
        ("Imię;Nazwisko;Drużyna\nAla;Kot;Koty", "ambiguous_column", [1], '"Imię+Nazwisko" (A+B)'),
        ("Kot, Ala\nNowak, Ewa", "ambiguous_column", [1], "No header"),
        ("Turniej 2026\n\nAla\nOla", "ambiguous_row", [1], "a title or a name"),
        ("points\n1\n2", "ambiguous_row", [1], "a title or a name"),
        ("Ala\nOla\nTeam\nEla", "ambiguous_row", [1, 2, 3], "looks like the header"),
        ("name,fee\nAla,5\nRazem,5", "ambiguous_row", [3], "total"),
        ("name,class\nAla,3\nKowalski, Jan,3", "extra_cells", [3], "quotation marks"),
        ('name,note\nAla,"hi\nOla,\nEla,"ho"\n', "open_quote", [2], "quotation mark"),
        ('name,note\nAla,\nOla,"hi', "open_quote", [3], "quotation mark"),
        ("Łucja\n".encode() + "Michał\n".encode("cp1250"), "bad_encoding", [2], "UTF-8"),
        ("Ala\nBłażej Gęś\nWięcek".encode("cp852"), "bad_encoding", [2], "UTF-8"),
        (b"\xef\xbb\xbfAla\n\xa3ucja", "bad_encoding", [2], "UTF-8"),
        pytest.param(random.Random(1).randbytes(2000), "bad_encoding", [1], "not text in UTF-8", id="noise"),
        (" \n,,\n", "empty", [], "empty"),
        ("name,email\n", "empty", [], "no names"),
    ],
)
def test_a_refusal_names_the_rows_and_the_cause(saved, reason, rows, words):
    error = refusal(saved)
    assert (error.reason, error.rows) == (reason, rows)
    assert words in str(error)
    assert str(error).isprintable()


def test_a_long_list_of_problems_is_cut_short_but_every_row_is_given():
    error = refusal("".join(f"n{i}\nn{i}\n" for i in range(500)))
    assert str(error).endswith("And 490 more.")
    assert error.rows == list(range(1, 1001))


@pytest.mark.parametrize(
    ("column", "name"),
    [("DRUZYNA", "Koty"), ("kto", "As"), ("Imię + Nazwisko", "Ala Kot"), ("c", "Koty"), ("2+1", "Kot Ala")],
)
def test_the_organiser_can_name_the_column(column, name):
    assert names_in("Zapisy\nImię;Nazwisko;Drużyna;Kto?\nAla;Kot;Koty;As".encode(), column) == [name]


def test_a_cell_that_reads_like_a_column_letter_or_number_is_no_header():
    saved = b"1,Ala,Koty,A\n2,Ola,Psy,B\n3,Ela,Lwy,B"
    assert names_in(saved, "B") == names_in(saved, "2") == ["Ala", "Ola", "Ela"]


def test_every_column_that_a_refusal_offers_can_be_chosen():
    saved = "Imię;Nazwisko;Drużyna\nAla;Kot;Koty".encode()
    offered = refusal(saved).columns
    assert offered == {"A+B": "Imię+Nazwisko", "C": "Drużyna"}
    assert [names_in(saved, column) for column in offered] == [["Ala Kot"], ["Koty"]]
    assert names_in(b"Ala,Koty\nOla,Psy", "B") == ["Koty", "Psy"]
    assert refusal(saved, "Klasa").reason == refusal(saved, "D").reason == "unknown_column"


@pytest.mark.parametrize("delimiter", ",;")
def test_our_own_csv_reads_back(delimiter):
    names = ["=1+1", "-x-", "a;=b", 'Kot, "Ala"', "'t Hart", *NAMES]
    assert names_in(write_csv(["rank", "name"], enumerate(names), delimiter)) == names


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (xls(FORM).replace("Workbook".encode("utf-16-le"), "Document".encode("utf-16-le")), "Word"),
        (edited_xls(xls(FORM), b"\x09\x08\x10\0\0\x06", b"\x09\x08\x10\0\0\x05"), "Excel 95"),
        (edited_xls(xls(FORM), b"\xe1\0\x02\0", b"\x2f\0\x02\0"), "password"),
        (zipped({"content.xml": "", "META-INF/manifest.xml": "<manifest:encryption-data/>"}), "password"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n", "picture"),
        (zipped({"content.xml": "<office:text/>"}), "not a spreadsheet"),
        (zipped({"word/document.xml": ""}), "Word"),
        (zipped({"names.csv": "Ala"}), "zip archive"),
        (b'[{"name": "Ala"}]', "JSON"),
        (b"<html><table>", "web page"),
        (b"--x\r\nContent-Disposition: form-data", "form upload"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_kind_of_file_is_told_what_it_is(data, kind):
    error = refusal(data)
    assert error.reason == "unsupported_file"
    assert kind in str(error)


def test_the_limits_on_rows_and_bytes_are_exact():
    most = "name\n" + "".join(f"n{i}\n" for i in range(10_000))
    assert len(names_in(most.encode())) == 10_000
    assert refusal(most + "one more").reason == "too_large"
    assert names_in(b"Ala".ljust(MAX_BYTES)) == ["Ala"]
    assert refusal(b"Ala".ljust(MAX_BYTES + 1)).reason == "too_large"


@pytest.mark.parametrize("book", WORKBOOKS)
def test_the_one_visible_sheet_with_a_header_is_the_roster(book):
    assert names_in(book([["Jak się zapisać"]], [], FORM, [["name"], ["Old"]], hidden=[3])) == NAMES
    assert '"Arkusz1" and "Arkusz2"' in str(refusal(book(FORM, FORM)))


def test_a_workbook_that_misstates_its_size_loses_no_rows():
    assert names_in(edited(xlsx(FORM), b'ref="A1:D5"', b'ref="A1:A1"')) == NAMES


def test_a_formula_gives_its_saved_result_and_is_never_skipped_for_want_of_one():
    book = xlsx([["name"], [7.0], [], ["=B4"]])
    assert refusal(book).rows == [4]
    cell = b'<c r="A4"><f>B4</f><v /></c>'
    assert names_in(edited(book, cell, b'<c r="A4" t="str"><f>B4</f><v>Ala</v></c>')) == ["7", "Ala"]
    assert names_in(edited(book, cell, b'<c r="A4" t="str"><f>B4</f><v></v></c>')) == ["7"]


@pytest.mark.parametrize("book", WORKBOOKS)
def test_a_name_that_excel_turned_into_a_date_is_refused(book):
    assert "Row 2: The name's cell holds a date" in str(refusal(book([["name"], [datetime(2026, 1, 2)]])))


@pytest.mark.parametrize(
    ("filler", "times", "words"),
    [
        (b" ", MAX_UNPACKED_BYTES, "more than 20 MB"),
        (b"<row/>", 1_000_001, "too many cells"),
        (b'<row><c r="XFD9"/></row>', 200, "too many cells"),
    ],
)
def test_a_small_workbook_that_unpacks_to_a_huge_one_is_refused(filler, times, words):
    error = refusal(edited(xlsx(FORM), b"</sheetData>", filler * times + b"</sheetData>"))
    assert error.reason == "too_large"
    assert words in str(error)


def test_a_damaged_or_deceitful_workbook_is_refused():
    book = xlsx(FORM)
    understated = bytearray(book)
    size_at = book.rindex(SHEET.encode()) - 22  # in the zip's central directory
    understated[size_at : size_at + 4] = (100).to_bytes(4, "little")
    for data in (
        book[: len(book) // 2],
        bytes(understated),
        zipped(parts_of(book), zipfile.ZIP_BZIP2),
        edited(book, b"<worksheet", b'<!DOCTYPE w [<!ENTITY a "Ala">]><worksheet'),
        edited(xlsx(FORM, FORM), b"sheet2.xml", b"sheet1.xml", "xl/_rels/workbook.xml.rels"),
    ):
        assert refusal(data).reason == "damaged_file"


def test_any_text_gives_clean_names_or_a_refusal():
    rng = random.Random(4)
    pieces = [
        *',;\t"\n\n\n\r |\0+',
        "name",
        "Team",
        "Imię",
        "Nazwisko",
        "Ala",
        "ż",
        "1",
        "sep=",
        "Lp",
        "a@b.pl",
    ]
    read = 0
    for _ in range(2000):
        encoding = rng.choice(["utf-8", "cp1250", "utf-16"])
        data = "".join(rng.choices(pieces, k=rng.randrange(14))).encode(encoding)
        try:
            column = rng.choice([None, None, "B", "name", "+"])
            names = names_in(data, column, encoding=rng.choice([encoding, encoding, None]))
        except RosterError:
            continue
        read += 1
        assert names
        assert all(name.isprintable() and name == name.strip() != "" for name in names)
    assert read > 100
