"""What is particular to ods and xls, and the files that would cost a lot to read."""

import struct

import pytest
import xlwt

from tests.support.roster_files import (
    FORM,
    NAMES,
    WORKBOOKS,
    edited,
    edited_xls,
    names_in,
    ods,
    ods_cell,
    ods_row,
    read,
    refusal,
    saved_xls,
    xls,
    xlsx,
)


def test_repeated_rows_and_cells_keep_their_places_and_empty_ones_cost_nothing():
    padding = ods_row(ods_cell(times=16_384), times=1_000_000)
    book = ods([["a", "b", "c", "name"], padding, ods_row(ods_cell("x", times=3) + ods_cell("Ala")), padding])
    assert [(person.name, person.row) for person in read(book).people] == [("Ala", 1_000_002)]
    assert refusal(ods([["name"], ods_row(ods_cell("Ala"), times=2)])).rows == [2, 3]


def test_a_comment_is_no_part_of_a_name():
    xml = "<office:annotation><text:p>late</text:p></office:annotation>\n<text:p>Ala<text:s/>Kot</text:p>"
    assert names_in(ods([["name"], ods_row(ods_cell(xml=xml))])) == ["Ala Kot"]


def test_a_formula_in_ods_gives_its_saved_result_and_is_never_skipped_for_want_of_one():
    formula = '<table:table-cell table:formula="of:=[.B2]" {}/>'
    saved = formula.format('office:value-type="string" office:string-value="Ala"')
    assert names_in(ods([["name"], ods_row(saved)])) == ["Ala"]
    assert "not saved" in str(refusal(ods([["name"], ods_row(formula.format(""))])))


def test_strings_in_xls_run_on_from_one_record_to_the_next():
    names = [f"{'Żółć' if i % 3 else 'Zoe'} {i} {'x' * (i % 40)}".strip() for i in range(800)]
    assert names_in(xls([["name"], *([name] for name in names)])) == names


def test_numbers_in_xls_are_read_however_they_are_packed():
    numbers = [7, -3, 0.25, 1.23, 2**40, 3.14159]
    saved = xls([["name", "a", "b"], *([number, 1, 2] for number in numbers)])
    assert names_in(saved) == [str(number) for number in numbers]


def test_a_formula_or_an_error_in_xls_gives_what_was_saved():
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    sheet.write(0, 0, "name")
    sheet.write(1, 0, xlwt.Formula("B2"))
    alone = saved_xls(book)
    sheet.row(2).set_cell_error(0, "#REF!")
    saved = edited_xls(saved_xls(book), b"\x03\0\0\0\0\0\xff\xff", struct.pack("<d", 7))
    assert str(refusal(saved)) == "Row 3: The name's cell holds the error #REF!."
    assert names_in(edited_xls(alone, b"\x03\0\0\0\0\0\xff\xff", struct.pack("<d", 7))) == ["7"]


def test_a_far_cell_in_xls_costs_only_its_row():
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    for row, column, value in [(0, 0, "name"), (65_535, 0, "Ala"), (65_535, 255, "x")]:
        sheet.write(row, column, value)
    assert [(person.name, person.row) for person in read(saved_xls(book)).people] == [("Ala", 65_536)]
    farther = edited_xls(saved_xls(book), b"\xfd\0\x0a\0\xff\xff\xff\0", b"\xfd\0\x0a\0\xff\xff\xff\xff")
    assert "more than 1,000 columns" in str(refusal(farther))


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (ods_row(ods_cell("x"), times=20_000), "10,000 rows"),
        (ods_row(ods_cell("x", times=1_001)), "1,000 columns"),
        (ods_row(ods_cell("x", times=1_000), times=1_000_000), "too many cells"),
        (ods_row(ods_cell(times=2**31) + ods_cell("x")), "too many cells"),
        (ods_row(ods_cell("x" * 5_000), times=5_000), "too much text"),
        (ods_row(ods_cell(xml='<text:p><text:s text:c="2000000000"/></text:p>')), "too much text"),
        (ods_row(ods_cell("x" * 2**20)), "over 1 MB"),
        ("</table:table><table:table>" * 1_000, "1,000 sheets"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_small_ods_that_stands_for_a_huge_one_is_refused(row, words):
    error = refusal(ods([["name"], row]))
    assert error.reason == "too_large"
    assert words in str(error)


def test_one_long_text_in_many_cells_of_xls_is_refused():
    assert "too much text" in str(refusal(xls([["x" * 30_000] * 100] * 7)))


@pytest.mark.parametrize("book", WORKBOOKS)
def test_a_workbook_that_is_cut_short_is_refused(book):
    saved = book(FORM)
    assert {refusal(saved[:size]).reason for size in (8, 100, len(saved) // 2)} == {"damaged_file"}


def test_a_deceitful_ods_or_xls_is_refused():
    old = xls(FORM)
    for data in (
        edited(
            ods(FORM),
            b"<office:document-c",
            b'<!DOCTYPE d [<!ENTITY a "A">]><office:document-c',
            "content.xml",
        ),
        ods([["name"], ods_row(ods_cell("Ala"), times=-1)]),
        ods([["name"], "<a>" * 200 + "</a>" * 200]),
        old[:30] + b"\x1f" + old[31:],  # sectors of 2 GB
        old[:72] + b"\xff\xff\xff" + old[75:],  # millions of sector tables
        edited_xls(
            old, b"\x11\0\0Sygnatura", b"\x11\0\x04\xf9\xff\xff\xffatura"
        ),  # a string that leads backwards
    ):
        assert refusal(data).reason == "damaged_file"


def test_styles_too_large_to_read_lose_no_names():
    assert names_in(edited(xlsx(FORM), b"<fonts", b" " * 600_000 + b"<fonts", "xl/styles.xml")) == NAMES


@pytest.mark.parametrize("stream", ["Root Entry", "Workbook"])
def test_an_xls_whose_sectors_go_round_in_a_circle_is_refused(stream):
    data = bytearray(xls(FORM))
    (table,) = struct.unpack_from("<I", data, 76)
    struct.pack_into("<I", data, 512 * (table + 1), 0)  # the first sector follows itself
    struct.pack_into("<II", data, data.index("Workbook".encode("utf-16-le")) + 116, 0, 100)
    struct.pack_into("<II", data, data.index(stream.encode("utf-16-le")) + 116, 0, 2**31)
    error = refusal(bytes(data))
    assert (error.reason, str(error.__cause__)) == ("damaged_file", "A stream is larger than its file.")
