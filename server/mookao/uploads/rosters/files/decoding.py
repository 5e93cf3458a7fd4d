"""Turns a file's bytes into text, or says what else the file is."""

import codecs
import re

from mookao.uploads.rosters.sheet import RosterError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16's, with which it begins
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_BINARY_KINDS = {
    rb"\x09[\0\x02\x04\x08][\x04-\x10]\0[\0-\x07]": "a workbook of Excel 95 or older",
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x1f\x8b|Rar!\x1a|7z\xbc\xaf": "a compressed archive",
}
_TEXT_KINDS = {
    r"\{\\rtf": "a rich text document",
    r"<(\?xml|!doctype|html|table|meta)\b": "a web page or XML",
    r'\[\s*["{]|\{\s*"': "JSON",
    r"--\S+\r?\ncontent-disposition:": "a form upload, and a roster is sent as the request's whole body",
}
_POLISH_IN_UTF8 = re.compile(b"|".join(letter.encode() for letter in "ąćęłńóśźżĆĘŁŃÓŚŹŻ"))
# ą, ś, Ą, Ś and Ź of ISO 8859-2 beside a letter. In Windows-1250 these bytes are ±, ¶ and the like.
_POLISH_IN_ISO = re.compile(rb"[a-z\xb3][\xb1\xb6\xbc]|[\xa1\xa6\xac\xb6][A-Za-z]")
_POLISH_IN_WINDOWS = re.compile(rb"[\x80-\x9f\xa5\xb9]")
# What other code pages' letters turn into when read as Windows-1250: a symbol inside a word.
_GARBLED = re.compile(r"[^\W\d][†‡‰‹›ˇ˘¤¦§¨©«¬±˛¶¸˝˙][^\W\d]")


def not_a_roster(kind: str) -> RosterError:
    return RosterError(
        "unsupported_file",
        f"This file is {kind}. Save the names as .xlsx or CSV, or as text with one to a line.",
    )


def decode(data: bytes) -> str:
    for signature, kind in _BINARY_KINDS.items():
        if re.match(signature, data):
            raise not_a_roster(kind)
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise _garbled(data[: error.start].decode(encoding, "replace"), encoding) from None
    if encoding == "cp1250" and (garbled := _GARBLED.search(text)):
        raise _garbled(text[: garbled.start()], encoding)
    text = text.lstrip("\ufeff").rstrip("\x1a\0")  # DOS ends a file with Ctrl-Z
    for opening, kind in _TEXT_KINDS.items():
        if re.match(opening, text.lstrip(), re.IGNORECASE):
            raise not_a_roster(kind)
    return text


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:4096]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > 1 + len(start) / 5 and min(even, odd) <= max(even, odd) / 10:
        return "utf-16-be" if even > odd else "utf-16-le"
    if len(re.findall(rb"[\0-\x08\x0e-\x19]", start)) > 1 + len(start) / 25:
        raise not_a_roster("neither text nor a workbook")
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        if not _POLISH_IN_UTF8.search(data):  # else it is UTF-8 with something pasted in
            iso = _POLISH_IN_ISO.search(data) and not _POLISH_IN_WINDOWS.search(data)
            return "iso8859-2" if iso else "cp1250"
    return "utf-8"


def _garbled(before: str, encoding: str) -> RosterError:
    row = len(re.findall(r"\r\n?|\n", before)) + 1
    expected = (
        "UTF-8, UTF-16 or Windows-1250" if encoding == "cp1250" else f"{encoding.upper()} like the rest"
    )
    return RosterError(
        "bad_encoding", f'Row {row} is not in {expected}. Save the file as "CSV UTF-8" or .xlsx.', [row]
    )
