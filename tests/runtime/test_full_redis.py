"""A full Redis refuses moves, and still takes the changes that end, remove or rename something."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from mookao.rules.draft import Draft
from mookao.store.errors import StoreFull
from tests.support.clubs import Club
from tests.support.ladders import Host, Ladder
from tests.support.processes import TIMEOUT, RedisServer, eventually
from tests.support.server import Server


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("full")
    with RedisServer(folder) as store, Server(store.url, database=f"sqlite:///{folder}/db") as server:
        yield store, server


@pytest.fixture
def server(site):
    store, server = site
    server.fill_redis = lambda: store.client.config_set("maxmemory", 1)
    yield server
    store.client.config_set("maxmemory", 0)
    eventually(lambda: server.anybody.request("POST", "/v1/players", {"name": "Ktoś"}).ok)


def test_a_club_can_be_tidied_up_and_deleted(server):
    club = Club(server)
    ladder, event, host = Ladder(server, club), club.event(), Host(club)
    ladder.set(status="paused")
    ala, olek, kasia, zosia = (ladder.add(name) for name in ("Ala", "Olek", "Kasia", "Zosia"))
    club.admin.post(f"{event.path}/entrants", {"player_id": ala.id})
    submission_id = host.accept(ala, ladder=ladder)
    seats = ["me", f"player:{zosia.id}"]
    challenge = olek.create(seats=seats, club_id=club.id)
    others = ala.create(seats=["me", "me"], club_id=club.id)
    server.fill_redis()

    assert ala.move(ala.hand(others), expect=503)["code"] == "storage_full"
    host.check_in()
    assert club.set(ala, name="Alicja")["name"] == "Alicja"
    ala.delete(f"{club.path}/submissions/{submission_id}")
    club.admin.delete(f"{club.path}/host-token")
    club.set(ala, suspended=True)
    [entrant] = club.admin.get(f"{event.path}/entrants")["items"]
    assert (entrant["name"], entrant["status"], ala.game(others)["status"]) == (
        "Alicja",
        "withdrawn",
        "aborted",
    )
    club.admin.delete(f"{club.path}/members/{zosia.id}")
    assert olek.game(challenge)["status"] == "aborted"
    server.operator.delete(f"/v1/players/{kasia.id}")
    assert [name for name, row in ladder.standings().items() if not row["bot"]] == ["Olek"]
    ladder.set(status="finished")
    club.admin.delete(ladder.path)
    club.admin.delete(club.path)
    assert event.now()["status"] == "cancelled"


def test_a_change_that_it_takes_lets_in_no_other_that_comes_at_the_same_time(server):
    ala, games = server.register(), server.backend.games
    allowed = {ala.create(seats=["me", "me"]): bool(number % 2) for number in range(8)}
    together = threading.Barrier(len(allowed))

    def abort(game_id):
        together.wait(TIMEOUT)
        try:
            games.change_many([game_id], Draft.abort, allow_when_full=allowed[game_id])
        except StoreFull:
            return False
        return True

    server.fill_redis()
    with ThreadPoolExecutor(len(allowed)) as pool:
        assert list(pool.map(abort, allowed)) == list(allowed.values())
    assert {game_id: games.load(game_id).is_over for game_id in allowed} == allowed
