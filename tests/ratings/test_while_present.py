"""Matchmaking for somebody who may close the page. Half a minute is made to pass by changing stored times."""

from mookao.store import players
from tests.support.clubs import Club
from tests.support.processes import eventually
from tests.support.server import Server

MINUTE = 60_000


def let_a_minute_pass(server, game_id, *absent):
    def age_seats(draft):
        for seat in draft.game.seats:
            seat.present_until = seat.present_until and seat.present_until - MINUTE
        draft.touch()

    for caller in absent:
        players.change(
            server.backend.db, caller.id, lambda one: setattr(one, "last_seen_at", one.last_seen_at - MINUTE)
        )
    server.backend.games.change_many([game_id], age_seats)


def seated(server, game_id):
    return [seat["player_id"] for seat in server.anybody.game(game_id)["seats"] if seat["player_id"]]


def test_only_one_who_asked_for_it_and_is_absent_leaves_the_queue(any_server):
    club = Club(any_server)
    gone, there, patient = map(club.add, ("Gone", "There", "Patient"))
    game_id = club.match(gone, table_size=4, while_present=True)["game_id"]
    club.match(there, table_size=4, while_present=True)
    club.match(patient, table_size=4)
    let_a_minute_pass(any_server, game_id, gone, patient)
    eventually(lambda: seated(any_server, game_id) == [there.id, patient.id])
    assert gone.get("/v1/games", mine="true")["items"] == []


def test_a_long_poll_counts_to_its_end(server):
    club = Club(server)
    ala = club.add("Ala")
    game_id = club.match(ala, while_present=True)["game_id"]
    began = players.load(server.backend.db, ala.id).last_seen_at
    ala.hand(game_id, wait=2.1)
    assert players.load(server.backend.db, ala.id).last_seen_at >= began + 2000


def test_nobody_is_matched_with_the_absent_even_if_no_worker_has_noticed(redis_server):
    with Server(redis_server.url, role="web") as server:
        gone, late = server.register(), server.register()
        wanted = {"ruleset": "makao", "table_size": 2, "while_present": True}
        game_id = gone.post("/v1/matchmaking", wanted)["game_id"]
        let_a_minute_pass(server, game_id, gone)
        assert late.post("/v1/matchmaking", wanted)["status"] == "waiting"
        assert seated(server, game_id) == [late.id]
