import json
import runpy

import pytest

from mookao.engine import Game, InvalidInput, house_move
from mookao.engine._opponents import InProcess
from mookao.rules.record import make_record
from mookao.rules.views import show_hand
from tests.lab.test_as_on_the_server import of_the_game, spy
from tests.support.games import hand, random_game, start
from tests.support.lab import played_match
from tests.support.sdk import EXAMPLES, ROOT


def record_of(referee):
    return make_record(referee.game, referee.moves, referee.events, {})


@pytest.mark.parametrize(("ruleset", "events"), [("mookao", "all"), ("makao", "new"), ("makao", "none")])
def test_a_hand_has_the_events_that_it_has_in_the_arena(ruleset, events):
    there, here = [], []
    record = played_match(ruleset, *(InProcess(spy(events, there)) for _ in range(3)), max_moves=60).record()
    game, bot = Game(ruleset, 3, seed=record["seed"], rules=record["rules"]), spy(events, here)()
    while game.to_move is not None:
        game = game.copy()
        game.apply(bot.play(game.hand(events=events)))
    for seat in range(3):
        bot.finished(game.hand(seat, events))
    assert here == there


def test_the_card_counter_plays_in_a_game_and_in_a_world_of_it():
    counter = runpy.run_path(str(EXAMPLES / "card_counter.py"))["CardCounter"]

    def play(game, moves):
        bots = [counter(), counter()]
        while game.to_move is not None and (moves := moves - 1):
            game.apply(bots[game.to_move].play(game.hand(events=counter.events)))
        return game

    game = play(Game("makao", seed=1), 6)
    seen = game.hand(0, "all")
    world = Game.from_hand(seen, 1)
    assert world.hand(0, "all")["events"] == seen["events"]
    assert [e for e in world.hand(1, "all")["events"] if e["type"] == "drew" and "cards" in e] == []
    ended = play(world, 2000).hand(0, "all")
    assert [event["seq"] for event in ended["events"]] == list(range(1, ended["version"] + 1))
    assert ended["events"][-1]["type"] == "finished"
    assert game.hand(0, "all") == seen


def test_a_world_from_a_hand_without_events_has_those_that_follow():
    game = Game("mookao", seed=1)
    world = Game.from_hand(before := game.hand(), 1)
    world.apply(world.legal_moves()[0])
    assert world.hand(events="new")["events"][0]["seq"] == before["version"] + 1


@pytest.mark.parametrize("number", range(4))
def test_a_record_gives_the_position_after_any_move(number):
    seen = {}
    for referee in random_game(number):
        seen[referee.game.moves] = of_the_game(show_hand(referee.game, 0, 0))
    record = record_of(referee)
    for moves in [*list(seen)[:: len(seen) // 3 + 1], referee.game.moves]:
        assert of_the_game(Game.from_record(record, moves).hand(0)) == seen[moves]
    assert Game.from_record(record).result == record["result"]


def test_the_middle_of_a_time_out_and_an_aborted_game_can_be_played_on():
    referee = start("makao", 2, "seed")
    referee.time_out()
    referee.abort()
    record = record_of(referee)
    assert [made["move"]["type"] for made in record["moves"]] == ["draw", "pass"]
    assert (
        Game.from_record(record, 1).hand()["drawn"] == hand(referee, record["moves"][0]["seat"])["cards"][-1]
    )
    game = Game.from_record(record)
    game.apply(house_move("greedy", game.hand()))
    assert game.hand()["status"] == "playing"


def test_a_record_is_read_from_its_file_as_powershell_saves_it(tmp_path):
    record = json.loads((ROOT / "tests/formats/record-1.json").read_bytes())
    (tmp_path / "game.json").write_text(json.dumps(record, ensure_ascii=False), "utf-16")
    events = Game.from_record(tmp_path / "game.json", 0).hand(0, "all")["events"]
    assert events[0]["name"] == record["seats"][0]["name"]


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda record: Game.from_record(record, -1), "no position after -1"),
        (lambda record: Game.from_record(record, 999), "no position after 999"),
        (lambda record: Game.from_record(record | {"seed": "other"}), "refused|should be"),
        (lambda record: Game.from_record([]), "not a game record"),
        (lambda record: Game.from_record(record).hand(0, True), "events must be"),
    ],
)
def test_bad_arguments_are_named(ask, words):
    with pytest.raises(InvalidInput, match=words):
        ask(played_match("mookao", "greedy", "greedy").record())
