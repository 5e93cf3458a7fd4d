import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from mookao.rules.replay import check_record
from mookao.rules.times import read_time
from tests.support.processes import eventually, second_stage
from tests.support.server import Server

SETUP = {"hands": [["5H", "6H"], ["5D", "10H", "7D"]], "top": "9H"}


def of_type(events, kind):
    return [event for event in events if event["type"] == kind]


def test_a_silent_seat_is_timed_out_once_for_each_turn_by_two_workers_then_resigned(any_server):
    ala = any_server.register()
    with any_server.another_worker():
        for _ in range(3):  # the later rounds are sure to find the second worker awake
            games = [ala.create(seats=["me", "me"], turn_seconds=0.1, first_seat=0) for _ in range(10)]
            for game_id in games:
                result = ala.wait_for_end(game_id)["result"]
                assert result == {"places": [2, 1], "exits": ["timed_out", None], "reason": "resigned"}
                events = ala.events(game_id)
                assert [event["seat"] for event in of_type(events, "timed_out")] == [0, 1, 0, 1, 0]
                for before, event in itertools.pairwise(events):
                    assert event["type"] != "timed_out" or event["at"] >= before["deadline"]
    assert {made["auto"] for made in ala.moves(game_id)} == {"timeout"}
    assert check_record(ala.get(f"/v1/games/{game_id}/record")).is_over


def test_when_a_move_races_its_time_out_one_of_them_counts(any_server):
    ala = any_server.register()

    def race(seconds):
        player = ala.at(any_server.url)
        game_id = player.create(seats=["me", "me"], setup=SETUP, turn_seconds=0.2, max_timeouts=1)
        hand = player.hand(game_id, 0)
        player.events(game_id, after=hand["version"], wait=seconds)
        body = {"turn_token": hand["turn_token"] or "too late", "move": {"type": "play", "cards": ["5H"]}}
        stood = player.request("POST", f"/v1/games/{game_id}/moves", body).status_code == 201
        first = player.moves(game_id)[0]
        assert (first["move"]["type"], first["auto"]) == (("play", None) if stood else ("resign", "timeout"))
        player.wait_for_end(game_id)
        assert [made["seat"] for made in player.moves(game_id)] == ([0, 1] if stood else [0])
        return stood

    with ThreadPoolExecutor(4) as pool:
        outcomes = Counter(pool.map(race, [0, 0, 0, 0, *(0.17 + step / 500 for step in range(16)), 20]))
    assert outcomes[False] >= 1


def test_calls_catches_and_illegal_moves_never_extend_a_clock(server):
    ala = server.register()
    game_id = ala.create(seats=["me", "me"], setup=SETUP, turn_seconds=2)
    ala.move(ala.hand(game_id), {"type": "play", "cards": ["5H"]})
    hand = ala.hand(game_id)
    ala.move(hand, {"type": "pass"}, expect=None)
    ala.move(hand, {"type": "catch"}, expect=None)
    eventually(lambda: of_type(ala.events(game_id), "timed_out"))
    events = ala.events(game_id)
    before_it = events[: events.index(of_type(events, "timed_out")[0])]
    assert of_type(before_it, "turn")[-1]["deadline"] == hand["table"]["deadline"]
    assert ala.move(hand, {"type": "draw"}, expect=409)["code"] == "stale_turn_token"


def test_house_bots_pause_for_the_pace_and_never_time_out(any_server):
    ala = any_server.register()
    game_id = ala.create(
        "mookao", ["bot:greedy"] * 2, pace_ms=150, turn_seconds=0.1, rules={"max_moves": 3}, seed="p"
    )
    started_at = read_time(ala.wait_for_end(game_id)["started_at"])
    moves = ala.moves(game_id)
    times = [started_at, *(read_time(made["at"]) for made in moves)]
    assert [later - earlier >= 150 for earlier, later in itertools.pairwise(times)] == [True] * 3
    assert {made["auto"] for made in moves} == {None}


def test_bots_answer_within_a_persons_move_and_catch_a_missed_call(server):
    ala = server.register()
    game_id = ala.create(setup=SETUP)
    hand = ala.move(ala.hand(game_id), {"type": "play", "cards": ["5H"]})["hand"]
    assert (len(hand["cards"]), hand["table"]["to_move"]) == (6, 0)


def test_games_that_never_start_are_aborted_and_ended_games_leave_nothing_behind(redis_server):
    with Server(redis_server.url, MOOKAO_START_WITHIN_HOURS="0.0001", MOOKAO_KEEP_DAYS="0.00003") as server:
        ala = server.register()
        finished = ala.create(seats=["bot:greedy"] * 2, listed=True)
        game = ala.wait_for_end(ala.create(seats=["me", "open"]))
        assert (game["status"], read_time(game["expires_at"]) - read_time(game["ended_at"])) == (
            "aborted",
            2592,
        )
        eventually(lambda: not redis_server.client.keys(server.settings["MOOKAO_REDIS_PREFIX"] + ":{p0}:*"))
        ala.get(f"/v1/games/{finished}", expect=404)


@pytest.mark.parametrize("away", [second_stage("web"), "everything"])
def test_after_an_outage_every_seat_gets_its_time_back(redis_server, away):
    web = Server(redis_server.url, role="web")
    with web, web.another_worker() as worker:
        ala = web.register()
        game_id = ala.create(seats=["me", "me"], setup=SETUP, turn_seconds=2)
        hand = ala.hand(game_id)
        web.kill()
        if away == "everything":
            worker.kill()
        eventually(lambda: redis_server.client.time()[0] * 1000 > read_time(hand["table"]["deadline"]))
        web.start()
        if away == "everything":
            worker.start()
        [again] = ala.events(game_id, after=hand["version"], wait=20)
        assert (again["type"], again["seat"], again["deadline"] > hand["table"]["deadline"]) == (
            "turn",
            0,
            True,
        )
        assert ala.hand(game_id)["turn_token"] == hand["turn_token"]
        assert ala.move(hand)["number"] == 1
        assert check_record(ala.get(f"/v1/games/{ala.play_out(game_id)['game_id']}/record")).is_over
