import pytest

from mookao.engine._opponents import InProcess
from tests.support.lab import played_match
from tests.support.processes import eventually
from tests.support.server import Server

# Who is playing, and when.
OF_THE_OCCASION = {"game_id", "player_id", "name", "turn_token", "seconds_left", "deadline", "at"}


def of_the_game(value):
    if isinstance(value, dict):
        return {key: None if key in OF_THE_OCCASION else of_the_game(item) for key, item in value.items()}
    return [of_the_game(item) for item in value] if isinstance(value, list) else value


def spy(wanted, seen):
    class Spy:
        events = wanted

        def play(self, hand):
            seen.append(of_the_game(hand))
            moves = hand["legal_moves"]
            move = moves[-1] if moves[-1]["type"] == "catch" else moves[hand["version"] % len(moves) // 2]
            return move | {"call": False}  # so that there is catching

        def finished(self, hand):
            seen.append(of_the_game(hand))

    return Spy


@pytest.mark.parametrize(
    ("ruleset", "others", "rules", "events"),
    [
        ("mookao", ["greedy"], {}, "all"),
        ("mookao", ["random", "me", "ismcts"], {"play_on": True, "hand_size": 3, "max_moves": 50}, "new"),
        ("makao", ["me", "greedy"], {"preset": "popular", "max_moves": 80}, "new"),
        ("makao", ["random"], {"max_moves": 60}, "none"),
    ],
)
def test_a_seeded_game_gives_a_bot_the_same_hands_turn_by_turn(server, ruleset, others, rules, events):
    offline, online, seats = [], [], ["me", *others]
    bots = [InProcess(spy(events, offline)) if seat == "me" else seat for seat in seats]
    record = played_match(ruleset, *bots, seed="twin", **rules).record()

    me, bot = server.register(), spy(events, online)()
    cursor = me.turns(finished_after="now", wait=0)["finished_cursor"]
    seats = [seat if seat == "me" else f"bot:{seat}" for seat in seats]
    game_id = me.create(ruleset, seats, rules=rules, seed=record["seed"])
    while not (answer := me.turns(events=events, finished_after=cursor, wait=20))["finished"]:
        for hand in answer["turns"]:
            me.move(hand, bot.play(hand))
    for hand in answer["finished"]:
        bot.finished(hand)

    assert len(online) > 2
    assert online == offline
    assert of_the_game(me.get(f"/v1/games/{game_id}/record")["events"]) == of_the_game(record["events"])


def test_clocks_and_other_games_go_on_while_ismcts_thinks(redis_server):
    def slow_bots():
        return next((each for each in server.family() if "mookao.runtime.worker" in each.cmdline()), None)

    with Server(redis_server.url) as server:
        me = server.register()
        slow = me.create("mookao", ["bot:ismcts", "me"], seed="slow", first_seat=0)
        me.hand(slow, wait=20)
        # Frozen, it is a search that takes as long as the test likes.
        (frozen := eventually(slow_bots, "the process in which ismcts thinks")).suspend()
        waiting = me.create("mookao", ["bot:ismcts", "bot:greedy"], seed="slow", first_seat=0)

        assert me.wait_for_end(me.create("makao", ["bot:greedy", "bot:random"]))["status"] == "finished"
        timed = me.create("makao", ["me", "me"], turn_seconds=0.1, max_timeouts=1)
        assert "timed_out" in me.wait_for_end(timed)["result"]["exits"]
        assert me.moves(waiting) == []

        frozen.resume()
        assert me.wait_for_end(waiting)["result"]["reason"] == "went_out"
        assert server.faults() == []
