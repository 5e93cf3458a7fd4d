"""A ladder's `game_seconds`: a seat's thinking time for a whole game."""

import json

import pytest

from mookao.clock import now_ms
from mookao.rules.game import Seat, new_game
from mookao.rules.record import make_record
from mookao.rules.referee import Referee
from mookao.rules.replay import BrokenRecord, check_record
from mookao.rules.times import read_time
from mookao.service.ladders import tables
from tests.support.games import do, hand
from tests.support.ladders import Host, Ladder, first_move
from tests.support.processes import eventually
from tests.support.server import Server
from tests.support.tournaments import SHORT


def timed_game():
    """Both seats have 10 s for a turn, and seat 0 has 25 s for the game."""
    settings = {"rules": {"voluntary_draw": True, "stalemate": False}, "turn_ms": 10_000, "game_ms": 25_000}
    referee = Referee(new_game("g", "mookao", 2, "seed", 0, first_seat=0, **settings), 0)
    referee.seat(0, Seat("p0", ms_left=25_000))
    referee.seat(1, Seat("p1"))
    return referee


def think(referee, seconds):
    referee.now += seconds * 1000
    do(referee, "draw")


def test_no_turn_is_longer_than_what_is_left_and_the_record_shows_it():
    referee, offered = timed_game(), []
    for seconds in (9, 9, 9, 9, 4, 9, 50, 9):
        offered.append(hand(referee)["seconds_left"])
        think(referee, seconds)
    assert [*offered, hand(referee)["seconds_left"]] == [10, 10, 10, 10, 7, 10, 3, 10, 0]
    referee.abort()
    record = json.loads(json.dumps(make_record(referee.game, referee.moves, referee.events, {})))
    assert (record["format_version"], [seat.get("game_seconds") for seat in record["seats"]]) == (
        3,
        [25, None],
    )
    assert check_record(record).seats[0].ms_left == 0
    record["seats"][0]["game_seconds"] = 26
    with pytest.raises(BrokenRecord, match="deadline"):
        check_record(record)


def test_a_stopped_clock_is_not_charged():
    referee = timed_game()
    referee.now += 2000
    referee.stop_clock()
    referee.now += 60_000
    referee.resume_clock()
    think(referee, 1)
    assert referee.game.seats[0].ms_left == 22_000
    think(referee, 1)
    referee.stop_clock()
    think(referee, 60)
    assert referee.game.seats[0].ms_left == 22_000


def test_it_is_null_by_default_and_has_limits(new_ladder):
    ladder = new_ladder()
    assert ladder.get()["game_seconds"] is None
    new = {"club_id": ladder.club.id, "name": "Lato", "ruleset": "makao", "table_size": 2}
    for wrong in (0, -1, 86_401, "5", True):
        refusal = ladder.admin.post("/v1/ladders", new | {"game_seconds": wrong}, 422)
        assert refusal["errors"][0]["field"] == "game_seconds"
    assert ladder.admin.post("/v1/ladders", new | {"game_seconds": None})["game_seconds"] is None
    assert ladder.set(422, game_seconds=5)["errors"][0]["field"] == "game_seconds"


def test_a_seat_that_has_used_it_up_times_out_and_a_rematch_has_no_such_limit(new_ladder):
    ladder = new_ladder(ruleset="makao", rules=SHORT, turn_seconds=3600, game_seconds=0.3)
    ala = ladder.add("Ala")

    def first_game():
        ala.turns(wait=0.2)
        return ala.get("/v1/games", mine="true")["items"]

    game = ala.wait_for_end(eventually(first_game)[0]["id"])
    record = ala.get(f"/v1/games/{game['id']}/record")
    [seat] = (one["seat"] for one in record["seats"] if one.get("game_seconds") == 0.3)
    assert (game["game_seconds"], record["seats"][seat]["player_id"]) == (0.3, ala.id)
    assert {made["auto"] for made in record["moves"] if made["seat"] == seat} == {"timeout"}
    assert check_record(record).seats[seat].ms_left == 0
    rematch = ala.post(f"/v1/games/{game['id']}/rematch", {})
    assert ala.game(rematch["game_id"])["game_seconds"] is None


def test_the_host_is_told_of_it_and_the_server_does_not_time_its_seats(new_ladder):
    ladder = new_ladder(ruleset="makao", rules=SHORT, turn_seconds=600, game_seconds=0.1)
    host = Host(ladder.club)
    offered = host.next_turn(host.accept(ladder.club.add("Ala"), ladder=ladder))
    assert (offered["hosting"]["game_seconds"], offered["seconds_left"] > 60) == (0.1, True)


@pytest.fixture
def web(redis_server, new_database):
    with Server(redis_server.url, role="web", database=new_database()) as web:
        yield web


def turn_with_no_worker(web, game_seconds):
    ladder = Ladder(web, ruleset="makao", rules=SHORT, turn_seconds=3600, game_seconds=game_seconds)
    ala = ladder.add("Ala")

    def turns():
        tables.step(web.backend, ladder.id)
        return ala.turns(wait=0.3)["turns"]

    return ala, eventually(turns, "a turn", eager=True)[0]


@pytest.mark.second_stage
def test_a_late_move_cannot_outrun_the_worker(web):
    ala, offered = turn_with_no_worker(web, game_seconds=0.1)

    def is_late():
        return now_ms() > read_time(ala.hand(offered["game_id"])["table"]["deadline"])

    def is_refused():
        # On a busy machine a gap in the heartbeat is an outage, which puts the deadline off.
        eventually(is_late)
        return ala.turns(moves=[first_move(ala.hand(offered["game_id"]))])["results"][0].get("code")

    assert eventually(is_refused) == "stale_turn_token"
    assert "timeout" in {made["auto"] for made in ala.moves(offered["game_id"])}


@pytest.mark.second_stage
def test_an_outage_is_not_charged(web):
    ala, offered = turn_with_no_worker(web, game_seconds=600)
    assert offered["seconds_left"] <= 600
    web.kill()
    killed_at = now_ms()
    eventually(lambda: now_ms() > killed_at + 2000)
    web.start()
    ala.move(offered)
    ala.post(f"/v1/games/{offered['game_id']}/moves", {"move": {"type": "resign"}})
    record = ala.get(f"/v1/games/{offered['game_id']}/record")
    made = [read_time(move["at"]) for move in record["moves"] if move["seat"] == offered["seat"]]
    began_at = read_time(offered["table"]["deadline"]) - 600_000
    charged = 600_000 - check_record(record).seats[offered["seat"]].ms_left
    assert charged <= made[-1] - began_at - 2000
