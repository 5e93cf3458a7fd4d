"""The runner, in a tournament that is paused with its clocks stopped."""

import re
from collections import Counter

from tests.support.processes import eventually
from tests.support.sdk import first, running
from tests.support.tournaments import SHORT


def as_just_before_the_stop(answer):
    """With no time left and the clock running. It is padded, since its length was sent already."""
    answer = answer.replace(b'"clock_stopped":true', b'"clock_stopped":null')
    return re.sub(rb'"seconds_left":[0-9.]+', lambda it: b'"seconds_left":0'.ljust(len(it[0])), answer)


def test_a_turn_whose_clock_stops_after_its_offer_is_played_once_and_play_goes_on(client, far, line, caplog):
    options = {"rounds": 2, "games_per_table": 2, "parallel_games": 2, "rules": SHORT}
    cup = client.create_tournament("Cup", "mookao", 2, **options)["id"]
    client.add_entrant(cup)
    client.add_entrant(cup, bot="greedy")
    client.start_tournament(cup)
    eventually(lambda: len(client.take_turns()["turns"]) == 2, "both turns")
    assert client.pause_tournament(cup, stop_clocks=True)["clock_stopped"]
    line.cut("/v1/turns", as_just_before_the_stop)
    asked = Counter()

    def bot(hand):
        asked[hand["turn_token"], hand["version"]] += 1
        return first(hand)

    with running(far, bot, strict=True):
        eventually(lambda: client.get_tournament(cup)["progress"]["games_finished"] == 2, "the round")
        client.resume_tournament(cup)
        eventually(lambda: client.get_tournament(cup)["status"] == "finished", "the next one")
    assert line.matching('"thinking"')  # the turn that was given up
    assert set(asked.values()) == {1}
    assert {(row["games"], row["timeouts"], row["faults"]) for row in client.list_standings(cup)} == {
        (4, 0, 0)
    }
    assert caplog.messages == []
