"""Sign-up sheets in every format that the reader takes, and short ways to read them."""

import csv
import io
import zipfile
from datetime import datetime
from xml.sax.saxutils import escape

import openpyxl
import pytest
import xlwt
from openpyxl.styles import Font

from mookao.uploads.rosters import RosterError, read_roster

NAMES = ["Łucja Żak", "Józef Śliwa", "Anna Nowak-Bąk", "Sean O'Brien"]
FORM = [
    ["Sygnatura czasowa", "Adres e-mail", "Imię i nazwisko", "Uwagi"],
    *(
        ["2026-03-01 10:00", f"{i}@example.com", name, "tak, chętnie; może\njutro"]
        for i, name in enumerate(NAMES)
    ),
]
SHEET = "xl/worksheets/sheet1.xml"
_ODS = """<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0">
<office:automatic-styles>
 <style:style style:name="hidden"><style:table-properties table:display="false"/></style:style>
 <style:style style:name="line"><style:text-properties style:text-line-through-type="single"/></style:style>
 <style:style style:name="crossed" style:parent-style-name="line"/>
</office:automatic-styles>
<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>
</office:document-content>"""


class Crossed(str):
    """Text to be struck through."""


def text(rows, delimiter=",", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, **options).writerows(rows)
    return out.getvalue()


def xlsx(*sheets, hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Arkusz{index + 1}")
        sheet.sheet_state = "hidden" if index in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                if isinstance(value, Crossed):
                    sheet.cell(number, column).font = Font(strike=True)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def xls(*sheets, hidden=()):
    book = xlwt.Workbook()
    styles = {Crossed: xlwt.easyxf("font: struck_out on"), datetime: xlwt.easyxf(num_format_str="yyyy-mm-dd")}
    for index, rows in enumerate(sheets):
        sheet = book.add_sheet(f"Arkusz{index + 1}")
        sheet.visibility = int(index in hidden)
        for number, row in enumerate(rows):
            for column, value in enumerate(row):
                sheet.write(number, column, value, styles.get(type(value), xlwt.Style.default_style))
    return saved_xls(book)


def saved_xls(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def ods(*sheets, hidden=()):
    """A row is its values, or its XML."""
    tables = "".join(
        f'<table:table table:name="Arkusz{index + 1}" table:style-name="{"hidden" * (index in hidden)}">'
        + "".join(row if isinstance(row, str) else ods_row("".join(map(ods_cell, row))) for row in rows)
        + "</table:table>"
        for index, rows in enumerate(sheets)
    )
    content = _ODS.format(tables=tables)
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def ods_row(cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def ods_cell(value="", times=1, xml=""):
    attributes = f'table:number-columns-repeated="{times}"'
    if isinstance(value, datetime):
        attributes += f' office:value-type="date" office:date-value="{value.isoformat()}"'
    elif isinstance(value, int | float):
        attributes += f' office:value-type="float" office:value="{value}"'
    elif isinstance(value, Crossed):
        attributes += ' table:style-name="crossed"'
    paragraphs = "".join(f"<text:p>{escape(line)}</text:p>" for line in str(value).splitlines())
    return f"<table:table-cell {attributes}>{xml}{paragraphs}</table:table-cell>"


WORKBOOKS = [xlsx, ods, xls]


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(data, old, new, part=SHEET):
    parts = parts_of(data)
    assert old in parts[part]
    return zipped({**parts, part: parts[part].replace(old, new)})


def edited_xls(data, old, new):
    assert old in data
    assert len(old) == len(new)
    return data.replace(old, new, 1)


def read(data, column=None, **options):
    return read_roster(data.encode() if isinstance(data, str) else data, column, **options)


def names_in(data, column=None, **options):
    return read(data, column, **options).names


def refusal(data, column=None, **options):
    with pytest.raises(RosterError) as caught:
        read(data, column, **options)
    return caught.value
