"""An entrant learns that it is done when its own table finishes, and not when the slowest does."""

import pytest

from tests.support.processes import eventually
from tests.support.server import Caller


@pytest.mark.parametrize(
    ("settings", "winner", "loser"),
    [({"format": "knockout"}, True, False), ({"rounds": 1}, False, False), ({"rounds": 2}, True, True)],
)
def test_who_has_games_left_after_one_table_of_two(server, settings, winner, loser):
    organiser = server.register()
    asked = {"name": "Cup", "ruleset": "makao", "table_size": 2, "games_per_table": 1} | settings
    path = f"/v1/tournaments/{organiser.post('/v1/tournaments', asked)['id']}"
    tokens = {
        one["id"]: one["token"]
        for one in organiser.post(f"{path}/roster", data=b"Ala\nOla\nEla\nIga")["items"]
    }

    def standings():
        return {row["entrant_id"]: row for row in organiser.get(f"{path}/standings")["items"]}

    assert all(row["has_games_left"] for row in standings().values())
    organiser.post(f"{path}/start", expect=200)
    done, slow = eventually(
        lambda: (
            (rounds := organiser.get(f"{path}/rounds")["items"])
            and rounds[0]["tables"][0]["games"]
            and rounds[0]["tables"]
        )
    )
    resigning = Caller(server.url, tokens[done["entrants"][1]])
    resigning.post(f"/v1/games/{done['games'][0]}/moves", {"move": {"type": "resign"}})
    eventually(lambda: organiser.get(path)["progress"]["games_finished"], "the result")
    rows = standings()
    left = [rows[entrant]["has_games_left"] for entrant in (*done["entrants"], *slow["entrants"])]
    assert left == [winner, loser, True, True]
    organiser.delete(path)
    assert not any(row["has_games_left"] for row in standings().values())
