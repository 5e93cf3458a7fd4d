"""The whole job: 37 entrants, not all of whom come or stay, and a server that dies in the middle."""

from collections import Counter
from contextlib import ExitStack
from itertools import combinations

from mookao_sdk import Client
from tests.support.history import history_ids
from tests.support.processes import eventually
from tests.support.sdk import first, running
from tests.support.tournaments import Event


def test_37_entrants_with_no_shows_and_a_withdrawal_finish_across_a_kill_9(own_server):
    settings = {"table_size": 4, "rounds": 3, "games_per_table": 2, "parallel_games": 2}
    event = Event(own_server, turn_seconds=5, max_timeouts=1, drop_after_forfeits=2, **settings)
    *present, absent, also_absent = event.invite(*(f"Uczeń {number}" for number in range(37)))
    leaver = present[0]

    def played():
        return event.now()["progress"]["games_finished"]

    with ExitStack() as bots:
        for entrant in present:
            bots.enter_context(running(Client(own_server.url, entrant.token), first))
        event.do("start")
        eventually(played)
        event.withdraw(leaver.entrant_id)
        eventually(lambda: played() > 20)
        own_server.kill()
        own_server.start()
        finished = event.wait_for()

    archive = event.check()
    rounds, games = event.items("rounds"), archive["games"]
    assert sorted(len(table["entrants"]) for table in rounds[0]["tables"]) == [3] * 3 + [4] * 7
    tables = [(paired["round"], table["table"]) for paired in rounds for table in paired["tables"]]
    made = Counter((game["round"], game["table"], game["number"]) for game in games)
    assert made == {(*table, number): 1 for table in tables for number in (1, 2)}
    assert finished["progress"]["games_finished"] == len(games)
    own_server.wait_for_history(*event.game_ids())
    assert own_server.redis.keys(f"*:g0_{'?' * 20}") == []
    assert len(history_ids(own_server.operator)) == len(games)
    seatings = [table["entrants"] for paired in rounds for table in paired["tables"]]
    assert max(Counter(pair for seated in seatings for pair in combinations(sorted(seated), 2)).values()) == 1

    rows = {row["entrant_id"]: row for row in event.items("standings")}
    assert (rows[leaver.entrant_id]["status"], rows[leaver.entrant_id]["rank"]) == ("withdrawn", None)
    for entrant in (absent, also_absent):
        assert (rows[entrant.entrant_id]["status"], rows[entrant.entrant_id]["rank"]) == ("dropped", None)
    stayed = [rows[entrant.entrant_id] for entrant in present[1:]]
    assert {(row["status"], row["games"] + row["walkovers"]) for row in stayed} == {("active", 6)}
    assert own_server.faults() == []
