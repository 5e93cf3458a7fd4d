"""Each target takes any bytes. It may refuse them with the parser's own error, and nothing else."""

import copy
import json
import random
import re
from collections import Counter
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path

from mookao.lab.verify import verify
from mookao.names import clean_name, name_key
from mookao.rules.errors import IllegalMove, InvalidInput
from mookao.rules.move import check_shape
from mookao.rules.record import make_record
from mookao.rules.registry import RULESETS, choose_rules
from mookao.uploads.bot_files import check_bot_files
from mookao.uploads.gradebooks import read_gradebook
from mookao.uploads.rosters import RosterError, read_roster
from mookao_sdk.bots.archives import BotArchive, is_zip
from mookao_sdk.bots.python.errors import NoSuchBot
from tests.support.games import random_game
from tests.support.gradebook_files import EXPORTS, cells_of
from tests.support.roster_files import FORM, Crossed, ods, parts_of, text, xls, xlsx, zipped
from tests.uploads.test_bot_files import AS_MADE, REFUSED

ARCHIVE = Path(__file__).parents[1] / "formats" / "archive-1.json"
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1,
    2,
    31,
    2**63,
    10**30,
    0.5,
    1e308,
    "",
    "x",
    "\0",
    [],
    {},
    [[]],
    [None],
    {"": 0},
]


def cards(data):
    typed = data.decode(errors="replace")
    for rules in (choose_rules(name, {}, 2) for name in RULESETS):
        with suppress(IllegalMove, InvalidInput):
            *played, demand = typed.split(",")
            move = rules.read_move(check_shape({"type": "play", "cards": played, "demand": demand or None}))
            assert rules.read_move(rules.write_move(move)).cards == move.cards


def roster(data):
    """Before a 0x01 byte, if there is one, come `column`, `id_column` and `encoding`, with 0x02 between."""
    columns, _, sheet = data.rpartition(b"\x01")
    _check_roster(sheet, *columns.decode(errors="replace").split("\x02", 2))


def gradebook(data):
    """Filling one in adds a column and no more, and nobody is matched to another's row.

    After a first byte of 0x01 comes an edit of a workbook.
    """
    if data.startswith(b"\x01"):
        data = _edit_inside_zip(_workbook(xlsx), data[1:])
    with suppress(InvalidInput):
        book = read_gradebook(data)
        filled = book.filled("Wynik bota", dict.fromkeys(range(len(book.people)), "73"))
        before, after = cells_of(data), cells_of(filled)
        assert before.keys() == after.keys()
        for number, cells in before.items():
            # A list of one column has its stray quotation marks read in another way once it has two.
            old, new = (Counter(re.findall(r"\w", " ".join(row))) for row in (cells, after[number]))
            assert old <= new
            assert new - old in (Counter(), Counter("73"), Counter("Wynikbota"))
        assert book.match(book.people) == list(range(len(book.people)))


def _check_roster(data, column=None, id_column=None, encoding=None):
    with suppress(RosterError):
        found = read_roster(data, column, id_column=id_column, encoding=encoding)
        assert found.names == [clean_name(name) for name in found.names]
        told_apart = {person.external_id or (name_key(person.name),) for person in found.people}
        assert 0 < len(found.people) == len(told_apart)
        assert {person.row for person in found.people}.isdisjoint(entry.row for entry in found.left_out)


@cache
def _workbook(save):
    return save([*FORM, [datetime(2026, 3, 1), 7.5, Crossed("Ala")]], [["Uwagi"]])


def _edit_inside_zip(book, data):
    """An edit that no checksum turns away: which part, where, how much, with what."""
    parts, (which, high, low, length) = parts_of(book), data[:4].ljust(4, b"\0")
    name = list(parts)[which % len(parts)]
    at = (high * 256 + low) % len(parts[name])
    parts[name] = parts[name][:at] + data[4:] + parts[name][at + length % 16 :]
    return zipped(parts)


def workbook(data):
    _check_roster(_edit_inside_zip(_workbook(xlsx), data))


def open_document(data):
    _check_roster(_edit_inside_zip(_workbook(ods), data))


def old_workbook(data):
    _check_roster(data)


def _zip_edits():
    return [bytes([n % 16, n // 16, n, 1]) + b"9" for n in range(256)]


def submission(data):
    with suppress(NoSuchBot):
        check_bot_files(data)
        for place in [*dict((archive := BotArchive(data)).files()), *archive.links] if is_zip(data) else ():
            assert place
            assert not any(part in ("", ".", "..") or "/" in part or "\0" in part for part in place)


def record(data):
    with suppress(InvalidInput):
        assert len(verify(data).digest) == 64


@cache
def _documents():
    games = ([*random_game(number)][-1] for number in range(40))
    short = [game for game in games if len(game.moves) < 25]
    records = [make_record(game.game, game.moves, game.events, {}) for game in short]
    return [*records, *[json.loads(ARCHIVE.read_bytes())] * len(records)]


def structure(data):
    """The bytes seed a few edits of a sound record or archive, which reach deeper than edits of its text."""
    rng = random.Random(data)
    document = copy.deepcopy(rng.choice(_documents()))
    for _ in range(rng.randint(1, 3)):
        holder, key = _some_place(rng, document)
        if rng.random() < 0.2:
            del holder[key]
        else:
            other, its_key = _some_place(rng, document)
            holder[key] = copy.deepcopy(rng.choice([other[its_key], *rng.sample(ODD_VALUES, 3)]))
    record(json.dumps(document).encode())


def _some_place(rng, holder):
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key]) or rng.random() < 0.15:
            return holder, key
        holder = holder[key]


def _rosters():
    saved = [(",", "utf-8"), (";", "cp1250"), ("\t", "utf-16")]
    return [
        b"\x02\x02%b\x01" % encoding.encode() + text(FORM, mark).encode(encoding) for mark, encoding in saved
    ] + [
        b"A+C\x01sep=;\n1. Ala;x;Nowak\n",
        b"\x02ID\x01Student,ID,Status\nPoints Possible,,\nAla,1,\nAla,2,\nOla,3,withdrawn\n",
    ]


def _gradebooks():
    return [
        *(export.encode() for export in EXPORTS.values()),
        *(b"\x01" + edit for edit in _zip_edits()[:16]),
    ]


# By name: the target, and what gives the samples that it starts from.
TARGETS = {
    "cards": (cards, lambda: ["10♥, joker:3s,8".encode(), b"Red-3-STAR,green-2-square:draw_two,"]),
    "roster": (roster, _rosters),
    "gradebook": (gradebook, _gradebooks),
    "workbook": (workbook, _zip_edits),
    "ods": (open_document, _zip_edits),
    "xls": (old_workbook, lambda: [_workbook(xls)]),
    "submission": (submission, lambda: [*AS_MADE.values(), *REFUSED["leads outside the bot's folder"]]),
    "record": (record, lambda: [json.dumps(document).encode() for document in _documents()]),
    "structure": (structure, lambda: [bytes([n]) for n in range(100)]),
}
