import json
import threading
from collections import Counter
from functools import partialmethod

import pytest

import mookao_sdk as sdk
from mookao_sdk import Client
from tests.support.processes import TIMEOUT, eventually
from tests.support.sdk import DRAW, NOT_HELD, catchable, first, moves_of, position, running

with_and_without_threads = pytest.mark.parametrize("threads", [1, 4])
plain_only = pytest.mark.parametrize("is_live", [False], ids=["plain"], indirect=True)


@pytest.fixture(
    autouse=True, params=[False, pytest.param(True, marks=pytest.mark.second_stage)], ids=["plain", "live"]
)
def is_live(request, monkeypatch, caplog):
    """Each test runs over /v1/turns, and over the live connection."""
    monkeypatch.setattr(Client, "run_bot", partialmethod(Client.run_bot, live=request.param))
    yield request.param
    assert not [record for record in caplog.get_records("call") if "plain HTTP" in record.getMessage()]


def winners(client, *game_ids):
    return [client.get_game(game_id)["result"]["places"].index(1) for game_id in game_ids]


def errors(caplog):
    return [record for record in caplog.records if record.levelname == "ERROR"]


def spoil_the_hand(hand):
    hand.clear()
    hand[1, 2] = {3}
    raise KeyError("\x1b[2J")


FAULTS = {
    "exception": (lambda hand: 1 / 0, "ZeroDivisionError", ZeroDivisionError),
    "illegal": (lambda hand: NOT_HELD, "AS", sdk.IllegalMove),
    "malformed": (lambda hand: {"type": "fly"}, "fly", sdk.InvalidRequest),
    "nothing": (lambda hand: None, "not None", sdk.InvalidRequest),
    "not JSON": (lambda hand: {"type": "play", "cards": {"6H"}}, "Its 'cards'", sdk.InvalidRequest),
    "NaN": (lambda hand: {"type": "catch", "target": float("nan")}, "nan", sdk.InvalidRequest),
    "surrogate": (lambda hand: {"type": "\ud800"}, "plain values", sdk.InvalidRequest),
    "huge": (lambda hand: {"type": "play", "cards": ["6H"] * 99_999}, "plain values", sdk.InvalidRequest),
    "nothing to catch": (lambda hand: {"type": "catch"}, "catch", sdk.IllegalMove),
}


def faulty_once(fault):
    """Goes wrong on the first turn of a game that has metadata."""
    return lambda hand: (
        fault(hand) if hand["metadata"] and hand["table"]["draw_pile_size"] == 6 else first(hand)
    )


@with_and_without_threads
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_logged_and_a_fallback_played_and_the_other_games_go_on(client, caplog, fault, threads):
    bad, good = position(client, metadata={"bad": "yes"}), [position(client) for _ in range(2)]
    client.run_bot(faulty_once(FAULTS[fault][0]), games=3, threads=threads)
    assert winners(client, *good) == [0, 0]
    assert moves_of(client, bad)[0] == DRAW
    [logged] = errors(caplog)
    what, hand = logged.getMessage().split("\nHand: ")
    assert what.startswith(f"Game {bad}, seat 0: ")
    assert FAULTS[fault][1] in what
    assert json.loads(hand)["cards"] == ["6H", "7H"]
    assert bool(logged.exc_info) == (fault == "exception")


@with_and_without_threads
@pytest.mark.parametrize("fault", ["exception", "illegal", "nothing"])
def test_a_strict_runner_raises_the_fault_and_plays_no_fallback(client, caplog, fault, threads):
    game_id = position(client)
    with pytest.raises(FAULTS[fault][2]):
        client.run_bot(FAULTS[fault][0], strict=True, threads=threads)
    assert game_id in caplog.text
    assert moves_of(client, game_id) == []


def test_a_bot_may_do_as_it_likes_with_its_hand(client, caplog):
    game_id = position(client, metadata={"bad": "yes"})
    client.run_bot(faulty_once(spoil_the_hand), games=1)
    assert moves_of(client, game_id)[0] == DRAW
    assert r"\x1b[2J" in errors(caplog)[0].getMessage()


@pytest.mark.parametrize("fault", ["exception", "illegal"])
def test_a_bot_that_is_always_wrong_resigns_at_its_third_fault_and_is_logged_once(client, caplog, fault):
    games, asked = [position(client) for _ in range(4)], Counter()
    client.run_bot(lambda hand: asked.update([hand["turn_token"]]) or FAULTS[fault][0](hand), games=4)
    assert list(asked.values()) == [1] * 12
    for game_id in games:
        own = [
            (made["move"]["type"], made["auto"]) for made in client.list_moves(game_id) if not made["seat"]
        ]
        assert own == [("draw", "fallback"), ("pass", "fallback"), ("resign", "fallback")]
    whole, count = (record.getMessage() for record in errors(caplog))
    assert "Hand: " in whole
    assert count.startswith("The same fault, 10 times so far")


@with_and_without_threads
def test_a_bot_that_catches_keeps_its_turn(client, rival, threads):
    game_id = catchable(client, rival)

    def bot(hand):
        last = hand["legal_moves"][-1]
        return last if last["type"] == "catch" else {"type": "play", "cards": ("7H", "7S")}

    client.run_bot(bot, games=1, strict=True, threads=threads)
    assert [move["type"] for move in moves_of(client, game_id, seat=1)] == ["catch", "play"]


def test_a_bot_that_only_ever_catches_does_not_loop(client, rival, caplog):
    game_id = catchable(client, rival)
    with running(client, lambda hand: {"type": "catch", "target": 0}):
        eventually(lambda: client.get_game(game_id)["table"]["to_move"] == 0)
    assert [move["type"] for move in moves_of(client, game_id, seat=1)] == ["catch", "draw", "pass"]
    assert "made_already" in errors(caplog)[0].getMessage()


def test_a_catch_that_the_call_beats_is_not_the_bots_fault(client, rival):
    game_id = catchable(client, rival)

    def bot(hand):
        if hand["table"]["catchable"] is None:
            return {"type": "play", "cards": ["7H", "7S"]}
        rival.make_move(game_id, {"type": "call"})
        return {"type": "catch"}

    client.run_bot(bot, games=1, strict=True)
    assert winners(client, game_id) == [1]


@plain_only
def test_if_even_the_fallback_is_refused_the_turn_is_left_to_the_clock(client, far, line):
    game_id = position(client)

    def list_only_an_illegal_move(whole):
        return whole.replace(b'{"type":"draw"}', b'{"type":"pass"}')

    line.cut("/v1/turns", list_only_an_illegal_move, times=3)
    with running(far, lambda hand: NOT_HELD):
        eventually(lambda: line.matching('"thinking".*"wait":20'), "the runner to rest")
    assert [request.json["moves"][0]["move"]["type"] for request in line.matching('"moves"')] == [
        "play",
        "pass",
    ]
    assert moves_of(client, game_id) == []


def test_one_slow_decision_holds_up_no_other_game(client):
    slow, quick = position(client, metadata={"slow": "yes"}), position(client)
    go_on, asked = threading.Event(), Counter()

    def bot(hand):
        asked[hand["turn_token"]] += 1
        assert not hand["metadata"] or go_on.wait(TIMEOUT)
        return first(hand)

    with running(client, bot, threads=2, strict=True):
        eventually(lambda: client.get_game(quick)["result"], "the quick game")
        later = position(client)
        eventually(lambda: client.get_game(later)["result"], "a game that began meanwhile")
        assert moves_of(client, slow) == []
        go_on.set()
        eventually(lambda: client.get_game(slow)["result"], "the slow game")
    assert list(asked.values()) == [1] * 6


@plain_only
def test_a_finished_decision_does_not_wait_behind_a_long_poll(client, far, line):
    position(client)
    far.timeout = 10 * TIMEOUT
    line.hang('"thinking".*"wait":20')

    def bot(hand):
        eventually(lambda: line.matching('"thinking".*"wait":20'), "the long poll")
        return first(hand)

    far.run_bot(bot, threads=2, games=1, strict=True)
    assert len(line.matching('"moves"')) == 2


def test_an_instance_is_never_called_twice_at_once_even_after_a_time_out(client, caplog):
    game_id, calls = position(client, turn_seconds=1, max_timeouts=1), []

    class Bot:
        def play(self, hand):
            calls.append("play")
            eventually(lambda: client.get_game(game_id)["result"], "the time-out")
            client.get_game(game_id)
            calls.append("played")
            return first(hand)

        def finished(self, hand):
            calls.append("finished")

    client.run_bot(Bot, threads=4, games=1, strict=True)
    assert calls in (["play", "played", "finished"], ["finished"])


@plain_only
def test_a_batch_is_one_request_and_an_idle_runner_waits(client, far, line):
    for _ in range(30):
        position(client)
    far.run_bot(first, games=30)
    sizes = [len(request.json["moves"]) for request in line.matching('"moves"')]
    assert sum(sizes) == 60
    assert len(sizes) < 10
    before = len(line.seen)
    with running(far, first):
        eventually(lambda: len(line.seen) >= before + 2)
    assert [request.json["wait"] for request in line.seen[before:]] == [0, 20]


@with_and_without_threads
def test_lost_answers_and_outages_cost_no_move_and_no_result(client, far, line, threads):
    games, ended, asked = [position(client) for _ in range(3)], [], Counter()
    line.lose_answer('"moves"')
    line.answer('"moves"', 502)
    line.refuse('"moves"', 500, "internal_error")
    line.lose_answer("7H")

    def bot(hand):
        asked[hand["turn_token"]] += 1
        return first(hand)

    far.run_bot(
        bot, games=3, threads=threads, strict=True, on_finished=lambda hand: ended.append(hand["game_id"])
    )
    assert sorted(ended) == sorted(games)
    assert list(asked.values()) == [1] * 6


@with_and_without_threads
def test_each_seat_of_each_game_has_an_instance_that_hears_the_end_once(client, threads):
    heard = []

    class Bot:
        def __init__(self):
            self.seats = set()

        def play(self, hand):
            self.seats.add((hand["game_id"], hand["seat"]))
            return first(hand)

        def finished(self, hand):
            heard.append((self.seats, hand["game_id"], hand["seat"], hand["result"]["places"]))

    games = [position(client, seats=["me", "me"]) for _ in range(3)]
    client.run_bot(Bot, games=3, threads=threads, strict=True)
    expected = [({(game_id, seat)}, game_id, seat, [1, 2]) for game_id in sorted(games) for seat in (0, 1)]
    assert sorted(heard, key=lambda told: told[1:]) == expected


def test_a_fault_in_hearing_the_end_stops_nothing(client, caplog):
    class Bot:
        play = staticmethod(first)

        def finished(self, hand):
            raise OSError("disk full")

    client.run_bot(Bot, new_game=lambda: {"id": position(client)}, games=2, on_finished=lambda hand: 1 / 0)
    assert [record.exc_info[0] for record in errors(caplog)] == [OSError, ZeroDivisionError]


def test_it_starts_as_many_games_as_asked_and_so_many_at_once(client):
    live = []

    def new_game():
        live.append(len(list(client.list_games(mine=True, status="playing"))))
        return client.get_game(position(client))

    client.run_bot(first, new_game=new_game, games=7, parallel=3)
    assert len(live) == 7
    assert max(live) <= 2
    assert [game["status"] for game in client.list_games(mine=True)] == ["finished"] * 7


def test_a_limit_on_new_games_holds_up_no_move(client, far, line):
    game_id = position(client)
    line.refuse("POST /v1/games", 429, "rate_limited", retry_after="3600")
    with running(far, first, new_game=lambda: {"id": position(far)}):
        eventually(lambda: client.get_game(game_id)["result"] and line.matching("POST /v1/games"))
    assert len(line.matching("POST /v1/games")) == 1


def test_it_plays_for_managed_players_when_asked(client):
    game_id = position(client.act_as(client.create_player("Ala", managed=True)["id"]))
    client.run_bot(first, managed=True, games=1)
    assert winners(client, game_id) == [0]


@with_and_without_threads
def test_sys_exit_in_the_bot_ends_the_runner(client, threads):
    def bot(hand):
        raise SystemExit(3)

    position(client)
    with pytest.raises(SystemExit):
        client.run_bot(bot, threads=threads)


def test_ctrl_c_sends_the_moves_already_decided(client):
    games, asked = [position(client) for _ in range(2)], []

    def bot(hand):
        asked.append(hand["game_id"])
        if len(set(asked)) == 2:
            raise KeyboardInterrupt
        return first(hand)

    client.run_bot(bot)
    assert set(asked) == set(games)
    assert moves_of(client, asked[0])


def test_a_wrong_token_is_raised_not_retried(server):
    with pytest.raises(sdk.Unauthorized):
        Client(server.url, "wrong").run_bot(first)
