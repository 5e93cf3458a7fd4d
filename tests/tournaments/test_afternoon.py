"""The whole job: 37 entrants, not all of whom come on time or stay, a lunch, and a server that dies."""

from collections import Counter
from contextlib import ExitStack

import pytest

from mookao_sdk import Client
from tests.support.history import history_ids
from tests.support.processes import eventually
from tests.support.sdk import first, running
from tests.support.tournaments import Event


@pytest.mark.second_stage
def test_an_afternoon_with_all_its_mishaps_ends_in_standings_that_match_a_recount(own_server):
    settings = {
        "table_size": 4,
        "rounds": 3,
        "games_per_table": 2,
        "parallel_games": 2,
        "auto_advance": False,
    }
    event = Event(own_server, turn_seconds=5, max_timeouts=1, drop_after_forfeits=1, **settings)
    *present, overslept, absent = event.invite(*(f"Uczeń {number}" for number in range(37)))
    leaver = present[0]

    def progress(what):
        return event.now()["progress"][what]

    with ExitStack() as bots:

        def play_as(*entrants):
            for entrant in entrants:
                bots.enter_context(running(Client(own_server.url, entrant.token), first))

        play_as(*present)
        event.do("start")
        eventually(lambda: progress("games_finished"))
        event.withdraw(leaver.entrant_id)
        event.wait_for("paused")
        assert event.by_name()["Uczeń 35"]["status"] == "dropped"
        event.reinstate(overslept.entrant_id)
        [late] = event.invite("Spóźniona")
        tables = [
            t
            for t in event.items("rounds")[0]["tables"]
            if set(t["entrants"]) <= {e.entrant_id for e in present[1:]}
        ]
        voided = tables[0]["games"][0]
        event.void(voided, replay=True)
        event.do("resume")
        event.wait_for("paused")  # after the replay
        event.do("resume")

        # These two have yet to start their bots, so their games are under way all through lunch.
        waiting = eventually(lambda: [hand for one in (late, overslept) for hand in one.turns()["turns"]])
        event.do("pause", stop_clocks=True)
        own_server.kill()
        own_server.start()
        assert all(late.game(hand["game_id"])["table"]["clock_stopped"] for hand in waiting)
        play_as(late, overslept)
        eventually(lambda: progress("round") == 3 or not event.do("resume"))
        eventually(lambda: progress("games_finished") > 45)
        own_server.kill()
        own_server.start()
        finished = event.wait_for()

    archive = event.check()
    rounds, games = event.items("rounds"), archive["games"]
    assert sorted(len(table["entrants"]) for table in rounds[0]["tables"]) == [3] * 3 + [4] * 7
    tables = [(paired["round"], table["table"]) for paired in rounds for table in paired["tables"]]
    made = Counter((game["round"], game["table"], game["number"]) for game in games if not game["void"])
    assert made == {(*table, number): 1 for table in tables for number in (1, 2)}
    assert (archive["format_version"], finished["progress"]["games_finished"]) == (3, len(games) - 1)
    own_server.wait_for_history(*event.game_ids())
    assert own_server.redis.keys(f"*:g0_{'?' * 20}") == []
    assert len(history_ids(own_server.operator)) == len(games)

    rows = {row["entrant_id"]: row for row in event.items("standings")}

    def outcome(entrant):
        row = rows[entrant.entrant_id]
        return row["status"], row["rank"] is not None, row["games"] + row["walkovers"]

    assert (outcome(leaver)[:2], outcome(absent)) == (("withdrawn", False), ("dropped", False, 2))
    assert (outcome(late), rows[overslept.entrant_id]["timeouts"] > 0) == (("active", True, 4), True)
    assert {outcome(entrant) for entrant in (*present[1:], overslept)} == {("active", True, 6)}
    assert own_server.faults() == []
