"""`mookao verify` on a real archive, and on every way of cooking it."""

import copy
import json

import pytest

from mookao.lab.verify import verify
from mookao.rules.errors import InvalidInput
from mookao.rules.record import digest_of
from tests.support.lab import run
from tests.support.tournaments import Event


@pytest.fixture(scope="module")
def archive(server):
    event = Event(server, bots=6, table_size=3, rounds=2, rules={"hand_size": 4, "max_moves": 30})
    event.run()
    return event.check()


def record_of(archive):
    return archive["games"][4]["record"]


def change_a_card(archive):
    dealt = next(event for event in record_of(archive)["events"] if event["type"] == "drew")
    dealt["cards"][0] = "2H" if dealt["cards"][0] != "2H" else "3H"


def change_a_move(archive):
    move = record_of(archive)["moves"][0]["move"]
    record_of(archive)["moves"][0]["move"] = {"type": "draw" if move["type"] == "play" else "pass"}


def change_a_place(archive):
    record_of(archive)["result"]["places"][0] += 1


def swap_two_ranks(archive):
    archive["standings"].reverse()


def leave_out_a_game_and_its_mention(archive):
    game = archive["games"].pop()
    archive["rounds"][game["round"] - 1]["tables"][game["table"] - 1]["games"].remove(
        game["record"]["game_id"]
    )


def leave_out_a_round(archive):
    archive["games"] = [game for game in archive["games"] if game["round"] == 1]
    del archive["rounds"][1]


FORGERIES = {
    "a card": (change_a_card, r"Game 5 .*events\[\d+\].cards\[0\]"),
    "a move": (change_a_move, r"Game 5 .*(Move \d+ is refused|moves\[|events\[|The length|stops)"),
    "a game's seed": (lambda a: record_of(a).update(seed="0" * 64), "Game 5 .*seed doesn't match"),
    "the lots' seed": (lambda a: a.update(seed="0" * 64), "tournament's seed doesn't match"),
    "a place": (change_a_place, r"Game 5 .*result.places\[0\]"),
    "a score": (lambda a: a["standings"][1].update(score=0.987), r"standings\[1\].score is 0.987"),
    "the ranks": (swap_two_ranks, r"standings\[0\]"),
    "a game left out": (lambda a: a["games"].pop(4), "left out"),
    "a game and its mention left out": (leave_out_a_game_and_its_mention, "has 2 of its 3 games"),
    "a round left out": (leave_out_a_round, "round 2 is left out"),
    "a game counted twice": (lambda a: a["games"].append(a["games"][4]), "seed is used twice"),
    "who sat where": (lambda a: a["games"][4]["entrants"].reverse(), r"Game 5 .*entrants\[0\]"),
    "a later format": (lambda a: a.update(format_version=4), "format version 4"),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forgery_is_named_even_with_every_digest_made_to_fit(archive, forgery):
    forge, cause = FORGERIES[forgery]
    forged = copy.deepcopy(archive)
    forge(forged)
    for document in (*(game["record"] for game in forged["games"]), forged):
        document["digest"] = digest_of(document)
    with pytest.raises(InvalidInput, match=cause):
        verify(json.dumps(forged).encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_command_prints_the_digest_however_the_file_was_saved(archive, tmp_path, encoding):
    for document, kind in ((archive, "archive"), (record_of(archive), "record")):
        text = json.dumps(document, indent=2, sort_keys=True).replace("\n", "\r\n")
        (tmp_path / "saved.json").write_bytes(text.encode(encoding))
        named = ["--encoding", encoding] * (encoding == "utf-16")
        printed = run(
            "verify", tmp_path / "saved.json", "--digest", document["digest"].upper(), *named
        ).stdout
        assert printed.startswith(f"The {kind} holds")
        assert printed.endswith(f"Digest: {document['digest']}\n")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "cp1250"])
def test_a_file_in_another_encoding_is_told_the_way_on(archive, encoding):
    with pytest.raises(InvalidInput, match=r"not UTF-8.*Save it as UTF-8"):
        verify(json.dumps(archive | {"name": "Żółwie"}, ensure_ascii=False).encode(encoding))


def test_the_command_exits_with_1_for_a_changed_file_or_another_digest(archive, tmp_path):
    path = tmp_path / "archive.json"
    path.write_text(json.dumps(archive | {"ended_at": "2020-01-01T00:00:00.000Z"}))
    changed = run("verify", path)
    path.write_text(json.dumps(archive))
    another = run("verify", path, "--digest", "0" * 64)
    assert (changed.exit_code, another.exit_code) == (1, 1)
    assert "digest doesn't match" in changed.stderr
    assert archive["digest"] in another.stderr
