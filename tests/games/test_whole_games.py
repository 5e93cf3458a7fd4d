import hashlib

import pytest

from mookao.rules.replay import check_record
from tests.support.cases import check_step
from tests.support.games import CASES


@pytest.mark.parametrize("ruleset", ["mookao", "makao"])
def test_a_game_against_house_bots_ends_with_a_record_that_holds(ala, anybody, ruleset):
    game_id = ala.create(ruleset, ["bot:random", "me", "bot:greedy"], rules={"max_moves": 150})
    commitment = anybody.game(game_id)["commitment"]
    assert anybody.get(f"/v1/games/{game_id}/record", expect=409)["code"] == "game_not_over"
    hand = ala.play_out(game_id)
    record = anybody.get(f"/v1/games/{game_id}/record")
    assert check_record(record).position.places == hand["result"]["places"]
    assert hashlib.sha256(record["seed"].encode()).hexdigest() == commitment
    assert anybody.game(game_id)["digest"] == record["digest"]
    assert record["moves"] == anybody.moves(game_id)


def test_the_worker_plays_a_table_of_bots_to_its_end(ala):
    game = ala.post(
        "/v1/games", {"ruleset": "makao", "seats": ["bot:greedy"] * 32, "rules": {"play_on": True}}
    )
    assert (game["status"], game["table"]["discards"]) == ("playing", [])
    assert sorted(ala.wait_for_end(game["id"])["result"]["places"]) == list(range(1, 33))


def test_the_same_seed_gives_the_same_game_but_other_tokens(ala):
    games = [
        ala.create("mookao", ["me", "bot:random", "bot:random"], seed="żubr", first_seat=0) for _ in range(2)
    ]
    first, second = (ala.hand(game_id) for game_id in games)
    assert (ala.game(games[0])["fixed_deal"], ala.game(games[0])["commitment"]) == (True, None)
    assert ala.move(second | {"turn_token": first["turn_token"]}, expect=409)["code"] == "stale_turn_token"
    for game_id in games:
        ala.play_out(game_id)
    first, second = ([(made["seat"], made["move"]) for made in ala.moves(game_id)] for game_id in games)
    assert first == second


def test_every_worked_case_holds_over_http(server):
    player = server.register()
    for case in CASES:
        seats = range(len(case["game"]["setup"]["hands"]))
        game_id = player.create(seats=["me" for _ in seats], **case["game"])
        hands = [player.hand(game_id, seat) for seat in seats]
        for step in case["steps"]:
            before, status = hands[0]["version"], 422 if step.get("refused") else 201
            answer = player.move(hands[step["seat"]], step["move"], status, seat=step["seat"])
            hands = [player.hand(game_id, seat) for seat in seats]
            if step.get("refused"):
                assert (answer["code"], hands[0]["version"]) == ("illegal_move", before), case["name"]
            check_step(step, hands)
