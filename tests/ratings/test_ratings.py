"""Matchmaking, and which games change a rating."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from mookao.store.ids import partition_of
from mookao.store.keys import Stream
from mookao.store.redis.db import Db
from mookao.store.redis.queues import Queue
from tests.support.processes import eventually
from tests.support.server import Server
from tests.support.tournaments import Event


@pytest.fixture(scope="module", params=["redis_server", "redis_cluster"], ids=["redis", "cluster"])
def club(request):
    """A server of its own, so that no other test's players wait at its tables."""
    with Server(request.getfixturevalue(request.param).url) as running:
        yield running
        assert running.faults() == []


def find(player, table_size=2, ruleset="makao", **options):
    return player.post("/v1/matchmaking", {"ruleset": ruleset, "table_size": table_size}, **options)[
        "game_id"
    ]


def resign(player, game_id):
    player.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})


def ratings(player):
    return player.get("/v1/players/me")["ratings"]


def settle(club):
    queue = Queue(Db(club.settings["MOOKAO_REDIS_URL"], club.prefix), Stream.RESULTS)
    eventually(lambda: queue.depth() == 0, "every result to be taken")


def test_a_game_is_rated_once_however_often_its_end_is_seen(club):
    ala, olek = club.register("Ala"), club.register("Olek")
    game_id = find(ala)
    assert find(olek) == game_id
    resign(olek, game_id)
    settle(club)
    won, lost = ratings(ala), ratings(olek)
    assert won["makao"]["mu"] > 25 > lost["makao"]["mu"]
    assert (list(won), won["makao"]["games"]) == (["makao"], 1)

    db = Db(club.settings["MOOKAO_REDIS_URL"], club.prefix)
    db.call("XADD", db.keys.in_partition(partition_of(game_id), Stream.RESULTS), "*", "item", game_id)
    settle(club)
    assert (ratings(ala), ratings(olek)) == (won, lost)
    leaders = [row["player_id"] for row in club.anybody.get("/v1/leaderboards/makao")["items"]]
    assert leaders.index(ala.id) < leaders.index(olek.id)


def test_players_who_ask_at_once_fill_whole_tables(club):
    players = [club.register() for _ in range(12)]
    with ThreadPoolExecutor(12) as pool:
        games = list(pool.map(lambda player: find(player, 3), players))
    assert sorted(map(games.count, set(games))) == [3] * 4
    assert {club.anybody.game(game_id)["status"] for game_id in games} == {"playing"}


def test_one_player_or_one_owners_players_never_share_a_table(club):
    owner = club.register()
    own = [owner, owner, owner.manage("Ala"), owner.manage("Olek")]
    games = [find(player, 2, "mookao") for player in own]
    assert len(set(games)) == 4
    stranger = club.register()
    stranger.join(games[0], 403)
    assert [find(stranger, 2, "mookao") for _ in games] == games


def test_a_repeated_request_takes_one_seat(club):
    ala, once = club.register(), {"headers": {"Idempotency-Key": "k"}}
    assert find(ala, 5, **once) == find(ala, 5, **once)
    assert len(ala.get("/v1/games", mine="true")["items"]) == 1


def test_a_game_made_by_hand_or_a_rematch_is_never_rated(club):
    ala, olek = club.register(), club.register()
    ala.post("/v1/games", {"ruleset": "makao", "seats": ["me", "open"], "rated": True}, 422)
    ala.post("/v1/matchmaking", {"ruleset": "makao", "table_size": 2, "seed": "1"}, 422)
    seeded = ala.create(seats=["me", "open"], seed="1")
    olek.join(seeded)
    resign(olek, seeded)
    matched, _ = find(ala), find(olek)
    resign(olek, matched)
    [again] = {player.post(f"/v1/games/{matched}/rematch")["game_id"] for player in (ala, olek)}
    resign(olek, again)
    settle(club)
    assert [ala.game(game_id)["rated"] for game_id in (seeded, matched, again)] == [False, True, False]
    assert ratings(ala)["makao"]["games"] == 1


@pytest.mark.parametrize(("field", "games"), [("strangers", 2), ("invited", 0), ("managed", 0)])
def test_a_rated_tournament_rates_only_independent_players(club, field, games):
    event, owner = Event(club, rated=True, entry="open"), club.register()
    if field == "invited":
        players = event.invite("Ala", "Olek")
    else:
        players = [owner, owner.manage("Ala") if field == "managed" else club.register()]
        for player in players:
            player.post(f"{event.path}/entrants", {})
    event.do("start")
    event.play(players)
    assert [ratings(player).get("makao", {"games": 0})["games"] for player in players] == [games] * 2
