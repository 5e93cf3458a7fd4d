"""Turns a file's bytes into text, or says what else the file is."""

import codecs
import re
from contextlib import suppress

from mookao.uploads.rosters.sheet import RosterError, quoted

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
# Python lists these among its text encodings, but no file is saved in one, and some take minutes to decode.
_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape", "utf-7")
_CONTROL = re.compile(r"[\0-\x08\x0e-\x19]")
_WAYS_ON = (
    "Name its encoding: --encoding cp1250 (in a URL, encoding=cp1250) for a Polish Excel's CSV, cp1252 for a "
    'Western one, or utf-16 for "Unicode Text". Or save it as "CSV UTF-8" or .xlsx.'
)


def not_a_roster(kind: str) -> RosterError:
    return RosterError(
        "unsupported_file",
        f"This file is {kind}. Save the names as .xlsx or CSV, or as text with one to a line.",
    )


def decode(data: bytes, encoding: str | None) -> str:
    """Reads the file as UTF-8, unless `encoding` names another. An encoding is never guessed."""
    for signature, kind in _BINARY_KINDS.items():
        if re.match(signature, data):
            raise not_a_roster(kind)
    codec = _checked(encoding or "utf-8")
    try:
        text = data.decode(codec)
    except UnicodeDecodeError as error:
        raise _bad_encoding(error.object[: error.start].decode(codec, "replace"), encoding) from None
    text = text.lstrip("\ufeff").rstrip("\x1a\0")  # DOS ends a file with Ctrl-Z
    # UTF-16 with no mark can be valid UTF-8, in which every other character is a control.
    controls = list(_CONTROL.finditer(start := text[:4096]))
    if len(controls) > 1 + len(start) / 25:
        raise _bad_encoding(text[: controls[0].start()], encoding)
    for opening, kind in _TEXT_KINDS.items():
        if re.match(opening, text.lstrip(), re.IGNORECASE):
            raise not_a_roster(kind)
    return text


def _checked(encoding: str) -> str:
    with suppress(LookupError, ValueError):
        "a".encode(encoding)  # which refuses codecs that are not for text, such as base64
        if codecs.lookup(encoding).name not in _NOT_FOR_FILES:
            return encoding
    raise RosterError("bad_encoding", f"{quoted(encoding)} is not an encoding of text files. {_WAYS_ON}")


def _bad_encoding(text_before: str, encoding: str | None) -> RosterError:
    row = len(re.findall(r"\r\n?|\n", text_before)) + 1
    expected = quoted(encoding) if encoding else "UTF-8"
    return RosterError("bad_encoding", f"Row {row} of the file is not text in {expected}. {_WAYS_ON}", [row])
