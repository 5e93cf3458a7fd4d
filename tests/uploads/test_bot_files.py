"""Archives as students really make them, and as nobody should."""

import stat
import unicodedata
import zipfile

import pytest

from mookao.uploads.bot_files import check_bot_files
from mookao_sdk.bots.archives import MAX_FILES, BotArchive
from mookao_sdk.bots.python.errors import NoSuchBot
from tests.support.roster_files import zipped

BOT = "def play(hand):\n    return 'żółw'\n"
CLEAN = {"bot.py": BOT.encode(), "dane/słownik.txt": b"moo"}


def read(data):
    archive = BotArchive(data)
    files = dict(archive.files()) | archive.links
    return archive.start, {"/".join(place): content for place, content in files.items()}


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def with_raw_names(files, encoding):
    """Without the flag that says UTF-8."""
    raw = {name.encode(encoding): content for name, content in files.items()}
    stand_ins = {name: chr(ord("Q") + number) * len(name) for number, name in enumerate(raw)}
    data = zipped({stand_ins[name]: content for name, content in raw.items()})
    for name, stand_in in stand_ins.items():
        data = data.replace(stand_in.encode(), name)
    return data


def inside(folder, files=CLEAN, slash="/"):
    return {f"{folder}/{name}".replace("/", slash): content for name, content in files.items()}


MACOS = {
    unicodedata.normalize("NFD", name): content
    for name, content in (
        inside("Mój bot", CLEAN | {".DS_Store": b"x"}) | {"__MACOSX/Mój bot/._bot.py": b"\0"}
    ).items()
}
AS_MADE = {
    "clean": zipped(CLEAN),
    "stored": zipped(CLEAN, zipfile.ZIP_STORED),
    "with ./": zipped(inside(".")),
    "folders inside": zipped({"a/": b"", "a/b/": b""} | inside("a/b")),
    "a report beside the folder": zipped(inside("bot") | {"sprawozdanie.pdf": b"%PDF"}),
    "backslashes": zipped({"bot\\dane\\": b""} | inside("bot", slash="\\")),
    "macOS": with_raw_names(MACOS, "utf-8"),
    "an environment and a repository": zipped(
        CLEAN
        | {
            "env/pyvenv.cfg": b"",
            link("env/bin/python"): b"/usr/bin/python3",
            ".git/HEAD": b"",
            "__pycache__/x": b"",
        }
    ),
}


@pytest.mark.parametrize("how", AS_MADE)
def test_an_archive_reads_like_a_clean_one(how):
    assert read(AS_MADE[how]) == ("bot.py", CLEAN)


def test_the_name_of_the_folder_that_windows_zipped_does_not_matter():
    files = {"bot.py": BOT.encode(), "dane/slownik.txt": b"moo"}
    assert read(with_raw_names(inside("Mój bot", files), "cp852")) == ("bot.py", files)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1250", "iso-8859-2"])
def test_a_python_file_is_never_rewritten(encoding):
    files = {"bot.py": f"# -*- coding: {encoding} -*-\n{BOT}".encode(encoding), "b.py": BOT.encode(encoding)}
    assert read(zipped(files)) == ("bot.py", files)


def test_a_link_within_the_folder_is_kept():
    assert read(zipped({"run": b"x", link("bin/tool"): b"../run"}))[1]["bin/tool"] == "../run"


def with_flag(data, offset, value):
    at = data.index(b"PK\x01\x02") + offset
    return data[:at] + value + data[at + len(value) :]


REFUSED = {
    "leads outside the archive": [
        zipped(CLEAN | {name: b""}) for name in ("../x", "a\\..\\..\\x", "/etc/x", "C:\\x")
    ],
    "leads outside the bot's folder": [
        zipped(CLEAN | {link("x"): b"/etc/passwd"}),
        zipped(inside("a") | {link("a/x"): b"../secret"}),
        zipped(CLEAN | {link("here"): b".", link("x"): b"here/.."}),
        zipped(CLEAN | {link("a"): b"b", link("b"): b"a"}),
    ],
    "goes through a file or a link": [
        zipped(CLEAN | {link("x"): b"dane", "x/y": b""}),
        zipped(CLEAN | {"bot.py/x": b""}),
    ],
    "unpacks to 256 MB": [with_flag(zipped(CLEAN), 24, (256 << 20).to_bytes(4, "little"))],
    "damaged or cut short": [
        zipped(CLEAN)[:-30],
        with_flag(zipped({"bot.py": bytes(10**6)}), 24, b"\5\0\0\0"),
    ],
    "has a password": [with_flag(zipped(CLEAN), 8, b"\1")],
    "unusual compression": [zipped(CLEAN, zipfile.ZIP_BZIP2)],
    "more than 5,000 files": [zipped(dict.fromkeys(map(str, range(MAX_FILES + 1)), b""), zipfile.ZIP_STORED)],
    "too long": [zipped(CLEAN | {"x" * 256: b""}), zipped(CLEAN | {"x/" * 32 + "x": b""})],
    "several bots: 'a/bot.py', 'b/bot.py'": [zipped(inside("a") | inside("b"))],
    "no bot.py and no run program. It has 'a.py', 'b.py'": [zipped({"a.py": b"", "b.py": b""})],
    "empty": [b"", b" \r\n", zipped({})],
    "a RAR archive": [b"Rar!\x1a\x07\0"],
    "a notebook": [b'{\n "cells": []}'],
    "neither text nor a zip. Send a .py file that is saved as UTF-8": [b"\x7fELF\0\0", BOT.encode("utf-16")],
    "The name 'dane/s.ownik.txt' is not in UTF-8": [with_raw_names(inside("Mój bot"), "cp852")],
}


@pytest.mark.parametrize("why", REFUSED)
def test_a_refusal_names_its_cause(why):
    for data in REFUSED[why]:
        with pytest.raises(NoSuchBot, match=why):
            check_bot_files(data)
