"""Archives as students really make them, and as nobody should."""

import stat
import unicodedata
import zipfile

import pytest

from mookao.uploads.bot_files import MAX_FILES, BotFiles, UnreadableBot
from tests.support.roster_files import zipped

BOT = "def play(hand):\n    return 'żółw'\n"
CLEAN = {"bot.py": BOT.encode(), "dane/słownik.txt": b"moo"}


def read(data):
    files = BotFiles(data)
    return files.start, {"/".join(file.place): file.link_to or file.content for file in files}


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
    "Polish Windows": with_raw_names(inside("Mój bot"), "cp852"),
    "an environment and a repository": zipped(
        CLEAN
        | {
            "env/pyvenv.cfg": b"",
            link("env/bin/python"): b"/usr/bin/python3",
            ".git/HEAD": b"",
            "__pycache__/x": b"",
        }
    ),
    "UTF-16": zipped(CLEAN | {"bot.py": BOT.encode("utf-16")}),
    "cp1250": zipped(CLEAN | {"bot.py": BOT.encode("cp1250")}),
}


@pytest.mark.parametrize("how", AS_MADE)
def test_an_archive_reads_like_a_clean_one(how):
    assert read(AS_MADE[how]) == ("bot.py", CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1250"])
def test_a_python_file_is_the_bot_however_it_was_saved(encoding):
    assert read(BOT.encode(encoding)) == ("bot.py", {"bot.py": BOT.encode()})


def test_a_file_that_names_its_own_encoding_is_left_alone():
    source = f"# -*- coding: iso-8859-2 -*-\n{BOT}".encode("iso-8859-2")
    assert read(source)[1] == {"bot.py": source}


@pytest.mark.parametrize(
    ("names", "start"),
    [
        (["x/run", "x/bot.mjs", "x/node_modules/y/bot.py"], "run"),
        (["run", "bot.py"], "bot.py"),
        (["Kowalski/Mój_Bot.PY", "Kowalski/tests/test_it.py"], "Mój_Bot.PY"),
        (["bot.py", "old/bot.py"], "bot.py"),
    ],
)
def test_the_bot_is_found(names, start):
    assert read(zipped(dict.fromkeys(names, b"x")))[0] == start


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
    "neither text nor a zip": [b"\x7fELF\0\0"],
}


@pytest.mark.parametrize("why", REFUSED)
def test_a_refusal_names_its_cause(why):
    for data in REFUSED[why]:
        with pytest.raises(UnreadableBot, match=why):
            read(data)
