"""Threads that share a trip to Redis each get their own answer, and no game is written twice."""

import secrets
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from mookao.rules.game import Seat, new_game
from mookao.store import games
from mookao.store.carpool import Carpool
from mookao.store.commit import NEW
from mookao.store.db import Db
from mookao.store.errors import StoreAway
from mookao.store.game_commit import Draft, GameWriter
from mookao.store.ids import make_game_id
from tests.support.processes import PATIENCE, eventually


@pytest.fixture
def db(any_redis_url):
    return Db(any_redis_url, f"test{secrets.token_hex(4)}")


@pytest.mark.parametrize("fails", [False, True])
def test_those_who_come_during_a_trip_share_the_next_or_fail_with_it(fails):
    trips, gate = [], threading.Event()

    def trip(errands):
        trips.append(sorted(errands))
        assert gate.wait(PATIENCE)
        if fails and errands == [0]:
            raise OSError
        return [errand * 10 for errand in errands]

    carpool = Carpool(trip)
    with ThreadPoolExecutor(4) as pool:
        rides = [pool.submit(carpool.ride, 0)]
        eventually(lambda: trips)
        rides += [pool.submit(carpool.ride, errand) for errand in (1, 2, 3)]
        eventually(lambda: len(carpool._waiting) == 3)
        gate.set()
    if fails:
        assert ([type(ride.exception()) for ride in rides], trips) == ([OSError] * 4, [[0]])
    else:
        assert ([ride.result() for ride in rides], trips) == ([0, 10, 20, 30], [[0], [1, 2, 3]])
    assert carpool.ride(4) == 40


def test_each_thread_gets_its_own_replies_and_its_own_errors(db):
    def work(number):
        key = db.key(str(number), "counter")
        for count in range(1, 100):
            assert db.calls([("INCRBY", key, number), ("GET", key)]) == [
                count * number,
                b"%d" % (count * number),
            ]
            with pytest.raises(StoreAway, match="WRONGTYPE"):
                db.call("LLEN", key)
        return int(db.call("GET", key))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(1, 9))) == [99 * number for number in range(1, 9)]


def seated(game_id, seats=2, trail=NEW):
    draft = Draft(new_game(game_id, "makao", seats, "seed", 0), trail, 0)
    for number in range(seats):
        draft.seat(number, Seat(secrets.token_hex(4), owner_id=secrets.token_hex(4)))
    return draft


def test_of_two_drafts_of_one_game_in_a_commit_only_the_first_is_written(db):
    game_id = make_game_id("a", 1)
    first, second, other = seated(game_id), seated(game_id), seated(make_game_id("b", 1))
    assert GameWriter(db, 1000).commit([first, second, other]) == [second]
    assert games.load(db, game_id) == first.game
    assert games.read_events(db, [(game_id, 1, 100)]) == [first.events]


def test_more_games_and_players_than_one_script_could_name_are_all_written(db):
    drafts = [seated(make_game_id(str(number), 1), 32) for number in range(300)]
    assert GameWriter(db, 1000).commit(drafts) == []
    loaded = games.load_many(db, [draft.game.id for draft in drafts])
    assert [tuple(stored) for stored in loaded.values()] == [(draft.game, draft.trail) for draft in drafts]
