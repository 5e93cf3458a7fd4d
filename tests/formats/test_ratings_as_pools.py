"""Each release's ratings, queues and rated games are those of the built-in pools."""

import json
from pathlib import Path

import pytest

from tests.formats.test_released import as_then
from tests.support.backups import Store
from tests.support.pools import resign
from tests.support.processes import eventually
from tests.support.server import Caller, Server

HERE = Path(__file__).parent


@pytest.mark.second_stage
@pytest.mark.parametrize("name", ["ratings-1", "ratings-2"])
def test_ratings_open_whole_and_the_games_that_were_left_are_rated_with_them(redis_server, tmp_path, name):
    saved = json.loads((HERE / f"{name}.json").read_bytes())
    target = Store(redis_server.url, database=f"sqlite:///{tmp_path}/history")
    target.succeeds("restore", HERE / f"{name}.bin")
    with Server(role="web", **target.settings) as server:
        ala, olek, _, jan = (Caller(server.url, token) for token in saved["tokens"].values())
        for pool_id, then in saved["pools"].items():
            path = f"/v1/pools/{pool_id}/leaderboard"
            for items in (ala.get(path)["items"], ala.get(then["path"])["items"]):
                assert as_then(items, then["leaders"]) == then["leaders"]
            for row in then["leaders"]:
                assert as_then(ala.get(f"{path}/{row['player_id']}"), row) == row
        played_on = {pool_id: then for pool_id, then in saved["pools"].items() if "waiting" in then}
        for pool_id, then in played_on.items():
            assert ala.post("/v1/matchmaking", {"pool_id": pool_id}, 200)["game_id"] == then["playing"]
            hand = jan.post("/v1/matchmaking", {"pool_id": pool_id})
            assert (hand["game_id"], hand["rules"]["stalemate"]) == (then["waiting"], False)
            resign(olek, then["playing"])
            resign(jan, then["waiting"])
        with server.another_worker():
            for pool_id, then in played_on.items():
                wanted = {row["name"]: row["games"] + 1 for row in then["leaders"]}
                eventually(lambda of=pool_id, wanted=wanted: games_by_name(ala, of) == wanted, "the ratings")


def games_by_name(caller, pool_id):
    return {row["name"]: row["games"] for row in caller.get(f"/v1/pools/{pool_id}/leaderboard")["items"]}
