"""A season's start and end, what may change in a pool, and what its leaderboard outlasts."""

import pytest

from mookao.service import matchmaking
from mookao.service.problems import Problem
from mookao.store import players
from tests.support.backups import Store
from tests.support.clubs import Club
from tests.support.pools import Pool, in_seconds, resign
from tests.support.processes import eventually
from tests.support.server import Server


def stored_with(server, text):
    """The keys that name this, but for those that expire by themselves."""
    db = server.backend.db
    return [key for keys in db.scan(f"{db.keys.start}*{text}*") for key in keys if db.call("PTTL", key) == -1]


def test_nobody_queues_before_the_start(club, members):
    pool = Pool.of(club, starts_at=in_seconds(3600))
    assert pool.queue(members[0], 409)["code"] == "pool_closed"
    assert [
        one["id"] for one in club.admin.get("/v1/pools", club_id=club.id, status="upcoming")["items"]
    ] == [pool.id]
    pool.set(starts_at=in_seconds(0.1))
    eventually(lambda: pool.now()["status"] == "open", "it to open")
    pool.queue(members[0])


@pytest.mark.second_stage
def test_a_game_under_way_at_the_end_counts_and_then_the_leaderboard_is_final(any_server):
    club = Club(any_server)
    (ala, olek, ewa), pool = map(club.add, ("Ala", "Olek", "Ewa")), Pool.of(club)
    game_id, waiting = pool.pair(ala, olek), pool.queue(ewa)["game_id"]
    ended = pool.set(ends_at="now")
    assert pool.set(ends_at="now")["ends_at"] == ended["ends_at"]
    assert (ended["status"], pool.queue(club.admin, 409)["code"]) == ("ended", "pool_closed")
    assert ewa.wait_for_end(waiting)["status"] == "aborted"
    assert (pool.leaderboard()["final"], pool.counts()) == (False, (0, 2))
    resign(olek, game_id)
    pool.wait_until_final()
    assert (pool.leaderboard()["final"], pool.ranks()) == (True, [(1, "Ala"), (2, "Olek")])
    for change in ({"ends_at": ""}, {"ends_at": in_seconds(60)}, {"turn_seconds": 5}):
        assert pool.set(409, **change)["code"] == "pool_closed"
    assert pool.set(name="Season one")["final"]


@pytest.mark.second_stage
def test_the_end_holds_with_no_worker_and_across_a_restore(redis_server, tmp_path):
    with Server(redis_server.url, role="web") as server:
        (ala, olek, ewa), pool = map(server.register, ("Ala", "Olek", "Ewa")), Pool(server.operator)
        game_id, waiting = pool.pair(ala, olek), pool.queue(ewa)["game_id"]
        pool.set(ends_at="now")
        resign(olek, game_id)
        pool.queue(ala, 409)
        assert (pool.now()["final"], ewa.game(waiting)["status"]) == (False, "waiting")
        Store.of(server).succeeds("backup", tmp_path / "backup")
    target = Store(redis_server.url)
    target.succeeds("restore", tmp_path / "backup")
    with Server(**target.settings) as restored:
        pool.maker = restored.operator
        pool.wait_until_final()
        assert (pool.ranks(), pool.counts()) == ([(1, "Ala"), (2, "Olek")], (0, 0))
        assert (restored.anybody.game(waiting)["status"], restored.faults()) == ("aborted", [])


def test_a_request_that_found_the_season_open_takes_no_seat_once_it_is_final(
    server, club, members, monkeypatch
):
    def meanwhile(*_):
        pool.set(ends_at="now")
        pool.wait_until_final()

    pool = Pool.of(club)
    monkeypatch.setattr(matchmaking.limits, "allow_new_game", meanwhile)
    with pytest.raises(Problem, match="ended at"):
        matchmaking.find_game(
            server.backend, players.load(server.backend.db, members[0].id), "r", pool_id=pool.id
        )
    assert pool.counts() == (0, 0)


def test_what_gives_ratings_their_meaning_is_fixed_once_the_pool_is_used(club, members):
    (ala, olek, _), pool = members, Pool.of(club, stand_in="greedy", table_size=3)
    changes = {"rules": {"jokers": 0}, "players": "bots", "table_size": 4, "starts_at": in_seconds(60)}
    game_id = pool.queue(ala)["game_id"]
    assert pool.set(409, players="humans")["code"] == "pool_in_use"
    ala.delete(f"/v1/games/{game_id}/seats/me")
    changed = pool.set(rules={"jokers": 1}, table_size=0, stand_in="")
    assert (changed["rules"]["jokers"], changed["table_size"], changed["stand_in"]) == (1, None, None)
    assert ala.game(pool.duel(ala, olek))["rules"]["jokers"] == 1
    for field, value in changes.items():
        assert field in pool.set(409, **{field: value})["detail"]
    assert "now" in pool.set(422, ends_at=in_seconds(-1))["detail"]
    assert pool.set(rules={"jokers": 1}, players="anyone") == changed


@pytest.mark.second_stage
def test_nobody_moves_on_a_final_leaderboard_whoever_leaves_or_is_erased(server, club):
    ala, olek, ewa, jan = everyone = [server.register(name) for name in ("Ala", "Olek", "Ewa", "Jan")]
    for player in everyone:
        club.join(player)
    season, standing = Pool.of(club), Pool.of(club)
    for pool in (season, standing):
        for pair in ((ala, olek), (ewa, jan), (ala, ewa)):
            pool.duel(*pair)
    jan.delete(f"{club.path}/members/me")
    season.set(ends_at="now")
    season.wait_until_final()
    final = [(1, "Ala"), (2, "Ewa"), (3, "Olek")]
    assert season.ranks() == final

    club.join(jan)
    ala.delete(f"{club.path}/members/me")
    assert season.ranks() == final
    assert sorted(name for _, name in standing.ranks()) == ["Ewa", "Jan", "Olek"]
    ala.delete("/v1/players/me")
    assert (season.ranks(), stored_with(server, ala.id + ":history")) == (final[1:], [])
    server.operator.patch(f"/v1/players/{ewa.id}", {"banned": True})
    assert (season.ranks(), olek.get(f"{season.path}/leaderboard/me")["rank"]) == (final[2:], 3)
    for hidden in (ala, ewa):
        olek.get(f"{season.path}/leaderboard/{hidden.id}", 404)


@pytest.mark.second_stage
@pytest.mark.parametrize("what", ["pool", "club"])
def test_deleting_leaves_nothing_of_a_pool(empty_server, what):
    club = Club(empty_server)
    (ala, olek, ewa, jan), pool = map(club.add, ("Ala", "Olek", "Ewa", "Jan")), Pool.of(club)
    pool.duel(ala, jan)
    club.admin.delete(f"{club.path}/members/{jan.id}")
    playing, waiting = pool.pair(ala, olek), pool.queue(ewa)["game_id"]
    assert len(stored_with(empty_server, pool.id)) == 7
    club.admin.delete(pool.path if what == "pool" else club.path)
    club.admin.get(pool.path, 404)
    if what == "pool":
        assert [ala.game(game_id)["status"] for game_id in (playing, waiting)] == ["playing", "aborted"]
        pool.queue(ewa, 404)
        resign(olek, playing)
    eventually(lambda: not stored_with(empty_server, pool.id) + stored_with(empty_server, "pool"), "no keys")
    assert empty_server.faults() == []


@pytest.mark.second_stage
def test_a_seat_that_its_stand_in_played_loses_whoever_wins(club, members):
    (ala, olek, _), pool = members, Pool.of(club, stand_in="greedy", turn_seconds=1)
    game_id, to_come = pool.pair(ala, olek), {ala, olek}
    # Each makes one move, or it would simply forfeit. On a busy machine, that move may come too late.
    while to_come and not ala.game(game_id)["ended_at"]:
        for player in list(to_come):
            if (hand := player.hand(game_id))["turn_token"]:
                player.move(hand, expect=None)
                to_come.remove(player)
    ala.wait_for_end(game_id)
    changes = eventually(lambda: ala.get(f"/v1/games/{game_id}/ratings")["items"], "the ratings")
    assert [change["after"] <= 0 for change in changes] == [True, True]
