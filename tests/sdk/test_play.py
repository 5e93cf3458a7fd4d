import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import mookao_sdk as sdk
from tests.support.processes import TIMEOUT, eventually
from tests.support.sdk import NOT_HELD, catchable, first, moves_of, position


@pytest.mark.parametrize("ruleset", ["mookao", "makao"])
def test_two_clients_play_a_game_to_its_end(client, rival, ruleset):
    game_id = client.create_game(ruleset, seats=["me", "open"], rules={"max_moves": 40})["id"]
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(client.play, game_id, first)
        rival.join_game(game_id)
        game = rival.play(game_id, first)
        assert waiting.result(TIMEOUT) == game
    assert game["status"] == "finished"
    assert client.get_record(game_id)["result"] == game["result"]


@pytest.mark.parametrize("wanted", ["none", "new", "all"])
def test_play_and_run_bot_show_a_bot_the_same_hands(client, wanted):
    def hands_seen(run):
        seen = []

        class Bot:
            events = wanted

            def play(self, hand):
                self.finished(hand)
                return first(hand)

            def finished(self, hand):
                self.seat = getattr(self, "seat", hand["seat"])
                events = [
                    (event["seq"], event["type"], event.get("cards")) for event in hand.get("events", [])
                ]
                seen.append((self.seat, hand["seat"], hand["cards"], events))

        run(
            client.create_game("makao", ["me", "bot:random", "me"], seed="7", rules={"max_moves": 20})["id"],
            Bot,
        )
        return seen

    seen = hands_seen(client.play)
    assert seen == hands_seen(lambda _, bot: client.run_bot(bot, games=1))
    assert {(instance, seat) for instance, seat, *_ in seen} == {(0, 0), (2, 2)}
    assert all(bool(events) == (wanted != "none") for *_, events in seen)


def test_the_bots_faults_are_raised_and_the_turn_stays(client):
    game_id = position(client)
    for bot, error in [
        (lambda hand: 1 / 0, ZeroDivisionError),
        (lambda hand: NOT_HELD, sdk.IllegalMove),
        (lambda hand: None, sdk.InvalidRequest),
    ]:
        with pytest.raises(error):
            client.play(game_id, bot)
    assert client.play(game_id, first)["result"]["places"] == [1, 2]


def test_a_bot_that_only_ever_catches_does_not_loop(client, rival):
    game_id = catchable(client, rival)
    with pytest.raises(sdk.IllegalMove):
        client.play(game_id, lambda hand: {"type": "catch", "target": 0})
    assert len(moves_of(client, game_id, seat=1)) == 1


def test_a_catch_that_the_call_beats_is_not_the_bots_fault(client, rival):
    game_id = catchable(client, rival)

    def bot(hand):
        if hand["legal_moves"][-1]["type"] != "catch":
            return {"type": "play", "cards": ["7H", "7S"]}
        rival.make_move(game_id, {"type": "call"})
        return hand["legal_moves"][-1]

    assert client.play(game_id, bot)["result"]["places"] == [2, 1]


def test_play_goes_on_after_a_turn_has_timed_out(client):
    game_id = position(client, turn_seconds=0.5, max_timeouts=100)
    was_slow = threading.Event()

    def bot(hand):
        if not was_slow.is_set():
            eventually(lambda: moves_of(client, game_id), "the time-out")
            was_slow.set()
        return first(hand)

    assert client.play(game_id, bot)["status"] == "finished"


def test_what_is_no_bot_is_refused_before_any_request(client):
    for wrong in ("greedy", dict):
        with pytest.raises(TypeError, match="bot"):
            client.play("nothing", wrong)
    with pytest.raises(ValueError, match="everything"):
        client.run_bot(first, events="everything")
    with pytest.raises(ValueError, match="threads"):
        client.run_bot(first, threads=0)
