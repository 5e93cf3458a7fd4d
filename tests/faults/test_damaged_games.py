"""One damaged game is set aside, named in the log and can be aborted. Every other game goes on."""

from collections import Counter

import pytest

from mookao.rules.game import Game
from mookao.store.redis.commit import Reader, encode
from tests.support.processes import eventually
from tests.support.server import Server
from tests.support.tournaments import Event


@pytest.fixture(scope="module")
def server(redis_server):
    """Its own, since its log will have errors."""
    with Server(redis_server.url) as running:
        yield running
        assert {line for line in running.faults() if "A game is damaged" not in line} == set()


def garbage(db, game_id):
    db.call("SET", db.keys.game(game_id), b"\xc1" * 100)


def cut_short(db, game_id):
    db.call("SET", db.keys.game(game_id), db.call("GET", db.keys.game(game_id))[:60])


def no_such_card(db, game_id):
    game, revision = Reader(Game).get(db, db.keys.game(game_id))
    game.position.hands[0] += b"\xf0"
    db.call("SET", db.keys.game(game_id), revision + encode(game))


def log_of_the_wrong_type(db, game_id):
    db.call("SET", db.keys.game_log(game_id, "events"), "text")


def named(server, game_id):
    return [line for line in server.logged("A game is damaged") if line["game"] == game_id]


@pytest.mark.parametrize("damage", [garbage, cut_short, no_such_card, log_of_the_wrong_type])
def test_healthy_clocks_run_beside_it(redis_server, damage):
    with Server(redis_server.url, role="web") as web:
        ala = web.register()
        games = [ala.create(seats=["me", "me"], turn_seconds=0.1, max_timeouts=1) for _ in range(5)]
        damage(web.backend.db, games.pop(2))
        with web.another_worker() as worker:
            assert {ala.wait_for_end(game_id)["status"] for game_id in games} == {"finished"}
            eventually(lambda: "A game is damaged" in worker.output)
            assert "Traceback" not in worker.output


@pytest.mark.parametrize("damage", [garbage, cut_short, no_such_card])
@pytest.mark.parametrize("aborter", ["its player", "the operator"])
def test_it_spoils_no_list_and_can_be_aborted(server, damage, aborter):
    ala, stranger = server.register(), server.register()
    bad, good = (ala.create(seats=["me", "me"], turn_seconds=seconds, listed=True) for seconds in (500, 900))
    hand = ala.hand(bad)
    damage(server.backend.db, bad)

    assert [game["id"] for game in ala.get("/v1/games", mine="true")["items"]] == [good]
    assert good in [game["id"] for game in stranger.get("/v1/games")["items"]]
    assert [turn["game_id"] for turn in ala.turns(limit=1)["turns"]] == [good]
    for path in ("", "/hands/me", "/events", "/events/stream", "/moves", "/record"):
        assert ala.get(f"/v1/games/{bad}{path}", expect=409)["code"] == "game_damaged"
    assert ala.move(hand, expect=409)["code"] == "game_damaged"
    # A worker that has just started may come across it too.
    assert set(Counter(line["pid"] for line in named(server, bad)).values()) == {1}

    stranger.delete(f"/v1/games/{bad}", 403)
    (ala if aborter == "its player" else server.operator).delete(f"/v1/games/{bad}")
    ala.get(f"/v1/games/{bad}", expect=404)
    ala.delete(f"/v1/games/{good}")
    ala.delete("/v1/players/me")


def test_a_log_of_the_wrong_type_half_writes_nothing_and_fails_no_other_move_of_the_batch(server):
    ala, db = server.register(), server.backend.db
    hands = [ala.hand(ala.create(seats=["me", "me"])) for _ in range(3)]
    bad = hands[1]["game_id"]
    log_of_the_wrong_type(db, bad)
    before = db.call("GET", db.keys.game(bad))
    moves = [
        {"move": hand["legal_moves"][0]} | {k: hand[k] for k in ("game_id", "turn_token")} for hand in hands
    ]
    answer = ala.turns(moves=moves, events="all")
    assert [result.get("code") for result in answer["results"]] == [None, "game_damaged", None]
    assert (db.call("GET", db.keys.game(bad)), ala.moves(bad), len(answer["turns"])) == (before, [], 3)
    ala.delete(f"/v1/games/{bad}")


def test_an_ended_game_with_a_damaged_history_is_listed_without_a_digest(server):
    ala, db = server.register(), server.backend.db
    game_id = ala.create(seats=["me", "me"])
    ala.move(ala.hand(game_id), {"type": "resign"})
    db.call("LSET", db.keys.game_log(game_id, "events"), 2, b"\xc1")
    assert [game["digest"] for game in ala.get("/v1/games", mine="true")["items"]] == [None]
    assert ala.get(f"/v1/games/{game_id}/record", expect=409)["code"] == "game_damaged"
    assert named(server, game_id)


def test_a_tournament_goes_on_once_its_damaged_game_is_voided(server):
    event = Event(server, games_per_table=1)
    players = event.invite("Ala", "Olek")
    event.do("start")
    [game_id] = event.wait_for_games(1)
    garbage(server.backend.db, game_id)
    event.void(game_id, replay=True)
    event.play(players)
    assert [game["record"]["status"] for game in event.check()["games"]] == ["aborted", "finished"]
