import json

import pytest

from mookao.cli.lab.narration import move_text
from mookao.engine import Game, house_move
from mookao.rules.registry import choose_rules
from mookao.rules.replay import check_record
from tests.support.lab import run, write_bot


def play(tmp_path, typed, *words):
    result = run("play", *words, "--record", tmp_path / "game.json", input=typed)
    assert result.exit_code == 0, result.output
    return result.stdout, json.loads((tmp_path / "game.json").read_text())


def test_a_person_plays_a_whole_game_by_numbers(tmp_path):
    shown, record = play(tmp_path, "1\n" * 500, write_bot(tmp_path), "ismcts:20", "--seed", 1)
    assert check_record(record).position.end == "went_out"
    assert shown.count("The game ends: 1. ") == 1
    assert shown.count(" plays ") == sum(move["move"]["type"] == "play" for move in record["moves"])


@pytest.mark.parametrize(
    ("ruleset", "seed"), [("mookao", "2"), ("mookao", "5"), ("makao", "1"), ("makao", "2")]
)
def test_a_move_can_be_typed_as_it_is_shown(tmp_path, ruleset, seed):
    game, moves, typed = Game(ruleset, seed=seed), [], ""
    while game.to_move is not None:
        moves.append(house_move("greedy", game.hand()))
        typed += f"{move_text(choose_rules(ruleset, {}, 2), moves[-1]).plain.lower()}\n" * (game.to_move == 0)
        game.apply(moves[-1])
    _, record = play(tmp_path, typed, "--ruleset", ruleset, "--seed", seed)
    assert [made["move"] | {"call": None} for made in record["moves"]] == [m | {"call": None} for m in moves]


def test_a_run_can_be_typed_and_the_last_cards_call_is_made(tmp_path):
    rules = {"runs": True, "must_call_out": True}
    game, typed, plays = Game("makao", seed="3", rules=rules), "", []
    while game.to_move is not None:
        move = house_move("greedy", game.hand())
        if game.to_move == 0:
            plays.append(move.get("cards", []))
            words = plays[-1] or [move["type"]]
            typed += " ".join([*words, "demand", move["demand"]] if "demand" in move else words) + "\n"
        game.apply(move)
    flags = "--ruleset", "makao", "--rules", json.dumps(rules), "--seed", 3
    _, record = play(tmp_path, typed, *flags)
    assert any(len({card[:-1] for card in cards}) > 2 for cards in plays)
    assert record["result"]["exits"][0] == "went_out"


def test_a_mistake_is_explained_and_the_end_of_input_resigns(tmp_path):
    shown, record = play(tmp_path, "0\nzz\npass\n\x1b[2J\n²\n" + "9" * 5000 + "\n", "--seed", 1)
    for words in ("numbered from 1 to", "'zz' is not a MooKao card", "Nobody passes", "by resignation"):
        assert words in shown
    assert "\x1b" not in shown
    assert [made["move"] for made in record["moves"] if made["seat"] == 0] == [{"type": "resign"}]


def test_the_other_hand_stays_hidden(tmp_path):
    shown, record = play(tmp_path, "quit\n", "--seed", 1)
    end = check_record(record)
    assert not [card for card in end.rules.write_cards(end.position.hands[1]) if card in shown]


@pytest.mark.parametrize("source", ["1 / 0", "play = lambda hand: 1 / 0"])
def test_a_bot_that_fails_is_named(tmp_path, source):
    result = run("play", write_bot(tmp_path, source), "--seed", 1, input="1\n" * 9)
    assert result.exit_code == 1
    assert "bot.py raised ZeroDivisionError" in result.stderr
