"""Making a pool, queueing in it, and its leaderboard."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from mookao.service import ratings
from mookao.service.pools.organising import MAX_POOLS
from mookao.store.ratings import HISTORY_LENGTH
from tests.support.clubs import Club
from tests.support.live import Live
from tests.support.pools import Pool, in_seconds, resign
from tests.support.processes import eventually
from tests.support.server import Caller


def test_a_pools_games_have_its_settings_and_move_only_its_leaderboard(any_server):
    club = Club(any_server)
    ala, olek = club.add("Ala", external_id="01"), club.add("Olek")
    pool = Pool.of(club, rules={"preset": "popular"}, turn_seconds=30, stand_in="greedy")
    game_id = pool.queue(ala)["game_id"]
    assert pool.counts() == (1, 0)
    pool.set(turn_seconds=45)  # the table that waits follows it
    assert (pool.queue(olek)["game_id"], pool.counts()) == (game_id, (0, 2))
    game = ala.game(game_id)
    assert (game["pool_id"], game["turn_seconds"], game["stand_in"]) == (pool.id, 45, "greedy")
    assert game["rules"] == pool.now()["rules"] | {"decks": 1}
    assert (game["rated"], game["rules"]["queen"]) == (True, "wild")
    resign(olek, game_id)
    assert pool.counts() == (0, 0)
    assert eventually(pool.ranks) == [(1, "Ala"), (2, "Olek")]
    assert (club.leaders(), ala.get("/v1/players/me")["ratings"]) == ([], {})

    pool.duel(olek, ala)
    hers = ala.get(f"{pool.path}/leaderboard/me")
    first = ala.get(f"/v1/games/{game_id}/ratings")["items"][0]["after"]
    assert [(point["games"], point["rating"]) for point in hers["history"]] == [
        (1, first),
        (2, hers["rating"]),
    ]
    assert (hers["rank"], "external_id" in hers) == (2, False)
    assert club.admin.get(f"{pool.path}/leaderboard/{ala.id}") == hers | {"external_id": "01"}
    for nobody in ("me", "leaderboard", "u_" + "a" * 20):
        club.admin.get(f"{pool.path}/leaderboard/{nobody}", 404)


def test_the_built_in_pools_are_the_released_queues(server, club, members):
    ala, olek, _ = members
    public = [pool["id"] for pool in server.anybody.get("/v1/pools")["items"] if pool["built_in"]]
    assert public == ["mookao", "makao", "makao-popular"]
    own = f"makao-{club.id}"
    assert [pool["id"] for pool in ala.get("/v1/pools", club_id=club.id)["items"]] == [
        f"mookao-{club.id}",
        own,
    ]
    game_id = club.match(ala)["game_id"]
    assert ala.get(f"/v1/pools/{own}")["waiting"] == 1
    assert olek.post("/v1/matchmaking", {"pool_id": own})["game_id"] == game_id
    resign(olek, game_id)
    assert eventually(club.leaders) == club.admin.get(f"/v1/pools/{own}/leaderboard")["items"]
    assert club.admin.patch(f"/v1/pools/{own}", {"name": "Mine"}, 409)["code"] == "pool_built_in"
    assert server.operator.delete("/v1/pools/makao", 409)["code"] == "pool_built_in"
    for unknown in (f"makao-popular-{club.id}", "makao-c0_" + "a" * 20, "poker", "p0_" + "a" * 20):
        ala.get(f"/v1/pools/{unknown}", 404)


def test_who_may_make_read_and_join_a_pool(server, club, members):
    ala, stranger, pool = members[0], server.register(), Pool.of(club, players="humans")
    new = {"name": "Mine", "ruleset": "makao"}
    club.admin.post("/v1/pools", new, 403)
    ala.post("/v1/pools", new | {"club_id": club.id}, 403)
    ala.patch(pool.path, {"name": "Mine"}, 403)
    ala.delete(pool.path, 403)
    for path in (pool.path, f"{pool.path}/leaderboard", f"{pool.path}/leaderboard/{ala.id}"):
        stranger.get(path, 403)
        server.anybody.get(path, 401)
    stranger.get("/v1/pools", 403, club_id=club.id)
    pool.queue(stranger, 403)
    assert pool.queue(club.add("Gosia", kind="bot"), 403)["code"] == "wrong_kind"
    assert Pool.of(club, players="bots").queue(ala, 403)["code"] == "wrong_kind"

    token = club.admin.post("/v1/players/me/play-tokens", {"scope": "lobby"})["token"]
    browser = Caller(server.url, token)
    pool.duel(browser, ala)
    assert "external_id" not in browser.get(f"{pool.path}/leaderboard")["items"][0]
    browser.patch(pool.path, {"name": "Mine"}, 403)


def test_a_public_pool_keeps_one_owners_players_apart(server):
    pool, owner, stranger = Pool(server.operator), server.register(), server.register("Stranger")
    ala, olek = owner.manage("Ala"), owner.manage("Olek")
    game_id = pool.queue(ala)["game_id"]
    assert pool.queue(olek)["game_id"] != game_id == pool.queue(stranger)["game_id"]
    assert server.anybody.get(pool.path)["waiting"] == 1
    server.operator.delete(pool.path)


def test_a_request_that_contradicts_its_pool_or_itself_changes_nothing(club, members):
    ala, pool = members[0], Pool.of(club, table_size=3)
    for field, value in {"ruleset": "mookao", "table_size": 2, "club_id": "c0_" + "a" * 20}.items():
        assert pool.queue(ala, 422, **{field: value})["detail"].startswith(f"{field}: The pool has")
    for incomplete in ({}, {"ruleset": "makao"}, {"table_size": 2}):
        ala.post("/v1/matchmaking", incomplete, 422)
    assert "decks" in Pool.of(club, rules={"decks": 1}).queue(ala, 422, table_size=5)["detail"]
    new = {"name": "Bad", "ruleset": "makao", "club_id": club.id}
    for bad in (
        {"rules": {"jokers": 9}},
        {"rules": {"decks": 1}, "table_size": 5},
        {"ends_at": in_seconds(-5)},
        {"starts_at": in_seconds(900), "ends_at": in_seconds(600)},
    ):
        club.admin.post("/v1/pools", new | bad, 422)
    pool.set(422, table_size=1)
    assert (len(ala.get("/v1/pools", club_id=club.id)["items"]), pool.counts()) == (4, (0, 0))
    game_id = pool.queue(ala, ruleset="makao", club_id=club.id)["game_id"]
    assert len(ala.game(game_id)["seats"]) == 3


def test_asking_again_returns_the_seat_that_one_has(club, members):
    (ala, olek, _), pool = members, Pool.of(club)
    game_id = pool.queue(ala)["game_id"]
    assert pool.queue(ala, 200)["game_id"] == pool.queue(olek)["game_id"] == game_id
    assert (pool.queue(olek, 200)["game_id"], pool.counts()) == (game_id, (0, 2))
    other = pool.queue(ala, another=True)["game_id"]
    assert pool.counts() == (1, 2)
    ala.delete(f"/v1/games/{other}/seats/me")
    assert pool.counts() == (0, 2)
    resign(ala, game_id)
    assert pool.queue(ala)["game_id"] != game_id


@pytest.mark.second_stage
def test_double_clicks_at_two_web_processes_take_one_seat_each(server, club):
    pool, players = Pool.of(club), [club.add(f"Player {number}") for number in range(10)]
    with server.another_web() as other, ThreadPoolExecutor(20) as threads:
        clicks = [player.at(url) for player in players for url in (server.url, other.url)]
        games = list(threads.map(lambda click: pool.queue(click, None)["game_id"], clicks))
    assert (games[::2], pool.counts()) == (games[1::2], (0, 10))


def test_a_site_hears_of_queues_games_and_ratings(club, members):
    (ala, olek, _), pool = members, Pool.of(club)
    about_it = {"pool_id": pool.id, "club_id": club.id}
    with Live(ala) as live:
        live.follow("me")
        live.follow(f"pool:{pool.id}")
        pool.queue(ala)
        assert live.notice("pool.changed") == about_it
        game_id = pool.queue(olek)["game_id"]
        assert live.notice("game.started")["game_id"] == game_id
        resign(olek, game_id)
        assert live.notice("rating.changed")["pool_id"] == pool.id
        assert (live.notice("standings.changed"), len(pool.ranks())) == (about_it, 2)
        pool.set(ends_at="now")
        assert (live.notice("standings.changed"), pool.now()["final"]) == (about_it, True)


def test_a_ratings_history_keeps_only_its_latest_games(server, club, members):
    (ala, olek, _), pool, games = members, Pool.of(club), HISTORY_LENGTH + 20
    results = [ratings.GameToRate(f"g0_{n}", [ala.id, olek.id], [1, 2], [False] * 2) for n in range(games)]
    ratings.rate_in(server.backend, pool.id, results)
    history = ala.get(f"{pool.path}/leaderboard/me")["history"]
    assert [point["games"] for point in history] == list(range(21, games + 1))


def test_a_damaged_game_that_is_deleted_is_counted_no_more(server, club, members):
    (ala, olek, _), pool, db = members, Pool.of(club), server.backend.db
    game_id = pool.pair(ala, olek)
    db.call("SET", db.keys.game(game_id), "damaged")
    server.backend.games.delete(game_id)
    assert pool.counts() == (0, 0)


@pytest.mark.second_stage
def test_a_club_has_only_so_many_pools_and_a_repeated_request_makes_one(club):
    new, once = {"name": "Week", "ruleset": "makao", "club_id": club.id}, {"Idempotency-Key": "k"}
    made = [club.admin.post("/v1/pools", new, headers=once)["id"] for _ in range(2)][1:]
    made += [Pool.of(club).id for _ in range(MAX_POOLS - 1)]
    assert club.admin.post("/v1/pools", new, 409)["code"] == "too_many_pools"
    page = club.admin.get("/v1/pools", club_id=club.id, cursor="150", limit=50)
    assert ([pool["id"] for pool in page["items"]], page["next_cursor"]) == (made[49::-1], "200")
    club.admin.delete(club.path)
