"""Entering after the start, coming back, and being dropped."""

import copy
import json

import pytest

from mookao.lab.verify import verify
from mookao.rules.errors import InvalidInput
from mookao.rules.record import digest_of
from tests.support.processes import eventually
from tests.support.tournaments import AS_FIRST_RELEASED, Event

ABSENT = {"turn_seconds": 0.1, "max_timeouts": 1}


def rounds_of(archive, entrant_id):
    return sorted({game["round"] for game in archive["games"] if entrant_id in game["entrants"]})


def play_round(event):
    event.do("resume")
    event.wait_for("paused")


@pytest.fixture(scope="module")
def archive(server):
    """Of four rounds, `late` misses the first, and `back` the second."""
    event = Event(
        server, bots=2, table_size=4, rounds=4, games_per_table=1, auto_advance=False, rules=AS_FIRST_RELEASED
    )
    back = event.add(bot="random", name="back")["id"]
    event.do("start")
    event.wait_for("paused")
    event.withdraw(back)
    event.add(bot="greedy", name="late")
    play_round(event)
    assert event.reinstate(back)["status"] == event.reinstate(back)["status"] == "active"
    play_round(event)
    event.do("resume")
    event.wait_for()
    return event.check()


def entrant(archive, name):
    return next(one for one in archive["entrants"] if one["name"] == name)


def test_they_play_from_the_next_round_and_the_archive_says_so(archive):
    late, back = entrant(archive, "late"), entrant(archive, "back")
    assert (rounds_of(archive, late["id"]), rounds_of(archive, back["id"])) == ([2, 3, 4], [1, 3, 4])
    [away] = back["absences"]
    assert (archive["format_version"], late["joined"]["after_rounds"], back["left"]) == (2, 1, None)
    assert (away["status"], away["left"]["after_rounds"], away["returned"]["after_rounds"]) == (
        "withdrawn",
        1,
        2,
    )
    assert not {"joined", "absences"} & entrant(archive, "random").keys()
    notes = " ".join(verify(json.dumps(archive).encode()).notes)
    assert "entered late, after round 1" in notes
    assert "withdrawn in round 1, and reinstated after round 2" in notes


def absence(archive):
    return entrant(archive, "back")["absences"][0]


FORGERIES = {
    "on time": (lambda a: entrant(a, "late").pop("joined"), "Round 1 lacks"),
    "later": (lambda a: entrant(a, "late")["joined"].update(after_rounds=2), "Round 2 should not have"),
    "never away": (lambda a: entrant(a, "back").pop("absences"), "Round 2 lacks"),
    "back sooner": (lambda a: absence(a)["returned"].update(after_rounds=1, after_games=1), "Round 2 lacks"),
    "back first": (lambda a: absence(a)["returned"].update(after_games=0), "out of order"),
    "no such moment": (lambda a: entrant(a, "late")["joined"].update(after_games=3), "no moment"),
    "dropped": (lambda a: absence(a).update(status="dropped"), "too few forfeits"),
    "format 1": (lambda a: a.update(format_version=1), "format 1 has neither"),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_verify_checks_them(archive, forgery):
    forge, cause = FORGERIES[forgery]
    forged = copy.deepcopy(archive)
    forge(forged)
    forged["digest"] = digest_of(forged)
    with pytest.raises(InvalidInput, match=cause):
        verify(json.dumps(forged).encode())


def test_who_may_enter_late_and_until_when(any_server):
    ala, olek = any_server.register("Ala"), any_server.register("Olek")
    event = Event(
        any_server, bots=2, table_size=4, rounds=2, entry="open", late_entry=True, auto_advance=False
    )
    event.do("start")
    event.wait_for("paused")
    ala.post(f"{event.path}/entrants", {})
    [ela] = event.invite("Ela")
    ela.delete(f"{event.path}/entrants/me")
    assert "reinstate" in ela.post(f"{event.path}/entrants", {}, 409)["detail"]
    event.do("resume")
    eventually(lambda: event.now()["progress"]["round"] == 2)
    refusals = [
        olek.post(f"{event.path}/entrants", {}, 409),
        event.add(409, name="Jan"),
        event.reinstate(ela.entrant_id, 409),
    ]
    assert all("last round" in refusal["detail"] for refusal in refusals)
    event.play([ala])
    event.check()


def test_a_knockout_takes_nobody_after_its_start(server):
    new = {"name": "Cup", "ruleset": "makao", "table_size": 2, "format": "knockout", "late_entry": True}
    server.register().post("/v1/tournaments", new, 422)
    event = Event(server, format="knockout")
    ala, *_ = event.invite("Ala", "Olek", "Ela", "Jan")
    event.do("start")
    event.withdraw(ala.entrant_id)
    assert "knockout" in event.add(409, bot="greedy")["detail"]
    assert "knockout" in event.reinstate(ala.entrant_id, 409)["detail"]
    event.organiser.delete(event.path)


def test_one_who_is_reinstated_before_the_start_leaves_no_trace(server):
    event = Event(server, bots=1, late_entry=True, rules=AS_FIRST_RELEASED)
    entrant_id = event.add(bot="greedy")["id"]
    event.withdraw(entrant_id)
    event.reinstate(entrant_id)
    event.run()
    archive = event.check()
    assert (archive["format_version"], "late_entry" in archive["settings"]) == (1, False)


def test_one_who_is_reinstated_sits_out_the_rest_of_that_round(server):
    event = Event(server, bots=2, table_size=3, rounds=2)
    [ala] = event.invite("Ala")
    event.do("start")
    event.wait_for_games(1)
    event.withdraw(ala.entrant_id)
    event.reinstate(ala.entrant_id)
    event.play([ala])
    seats = [len(game["entrants"]) for game in event.check()["games"]]
    assert seats == [3, 2, 2, 3, 3, 3]


def test_forfeits_at_the_same_time_count_once(server):
    settings = {"games_per_table": 4, "parallel_games": 4, "drop_after_forfeits": 2, "auto_advance": False}
    event = Event(server, bots=1, rounds=3, **settings, turn_seconds=0.3, max_timeouts=1)
    event.invite("Spóźniony")
    event.do("start")
    event.wait_for("paused")
    row = event.by_name()["Spóźniony"]
    assert (row["status"], row["forfeits"], row["timeouts"]) == ("active", 4, 4)
    event.do("resume")
    event.wait_for()
    assert event.by_name()["Spóźniony"]["status"] == "dropped"
    event.check()


def test_a_replay_is_refused_for_a_dropped_entrant_and_made_once_it_is_reinstated(server):
    event = Event(
        server, bots=3, rounds=2, games_per_table=1, drop_after_forfeits=1, auto_advance=False, **ABSENT
    )
    [ala] = event.invite("Ala")
    event.do("start")
    event.wait_for("paused")
    [[forfeited]] = [
        t["games"] for t in event.items("rounds")[0]["tables"] if ala.entrant_id in t["entrants"]
    ]
    refusal = event.void(forfeited, 409, replay=True)
    assert (refusal["code"], "'Ala' is dropped" in refusal["detail"].replace('"', "'")) == (
        "cannot_replay",
        True,
    )
    assert event.by_name()["Ala"]["forfeits"] == 1
    event.reinstate(ala.entrant_id)
    event.void(forfeited, replay=True)
    event.do("resume")
    event.wait_for("paused")
    event.do("resume")
    event.wait_for()
    [replay] = [game for game in event.check()["games"] if game["replaces"] == forfeited]
    assert ala.entrant_id in replay["entrants"]
