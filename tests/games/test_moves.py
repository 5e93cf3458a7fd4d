from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

DRAW = {"type": "draw"}


def play(cards, **declared):
    return {"type": "play", "cards": cards.split(), **declared}


def test_a_resent_move_is_answered_and_not_made_again(ala, olek, duel):
    game_id = duel()
    hand = ala.hand(game_id)
    assert ala.move(hand, play("5H"))["replayed"] is False
    olek.move(olek.hand(game_id), play("5D"))
    again = ala.move(hand, {"type": "play", "cards": [" 5♥ "], "call": False, "demand": None}, expect=200)
    assert (again["number"], again["replayed"], again["hand"]["table"]["top"]) == (1, True, "5D")
    assert len(ala.moves(game_id)) == 2


def test_a_resent_move_is_answered_even_after_the_end(ala, duel):
    game_id = duel(hands=("5H", "5D 6D"))
    hand = ala.hand(game_id)
    ala.move(hand, play("5H", call=True))
    again = ala.move(hand, play("5H", call=True), expect=200)
    assert (again["number"], again["hand"]["result"]["places"]) == (1, [1, 2])
    assert ala.move(hand, DRAW, expect=409)["code"] == "game_not_playing"
    assert [event["cheered"] for event in ala.events(game_id) if event["type"] == "went_out"] == [True]


@pytest.mark.parametrize("token", ["spent", "nonsense", "", "9.0." + "0" * 20])
def test_a_stale_token_gets_the_current_hand(ala, duel, token):
    hand = ala.hand(duel())
    ala.move(hand, play("5H"))
    stale = ala.move(hand if token == "spent" else hand | {"turn_token": token}, play("6H"), expect=409)
    assert (stale["code"], stale["hand"]["cards"]) == ("stale_turn_token", ["6H", "7H", "8C"])


def test_a_token_is_no_use_to_anybody_else(any_server, ala, olek, duel):
    game_id = duel()
    hand = ala.hand(game_id)
    for has_been_made in (False, True):
        for thief in (olek, any_server.register()):
            assert "hand" not in thief.move(hand, play("5H"), expect=403)
        assert any_server.anybody.move(hand, play("5H"), expect=401)["code"] == "unauthorized"
        ala.move(hand, play("5H"), expect=200 if has_been_made else 201)
    assert "hand" not in any_server.register().move(hand | {"turn_token": "nonsense"}, DRAW, expect=403)


def test_an_illegal_move_changes_nothing_and_its_token_stays_good(ala, duel):
    game_id = duel()
    hand, before = ala.hand(game_id), ala.game(game_id)
    refusal = ala.move(hand, play("8C"), expect=422)
    assert (refusal["code"], refusal["reason"]) == ("illegal_move", "does_not_fit")
    assert refusal["detail"] == "8C has neither the suit nor the rank of 9H."
    assert ala.game(game_id) == before
    assert ala.move(hand, play("5H"))["number"] == 1


def test_a_turn_move_needs_its_token(ala, duel):
    refusal = ala.move(ala.hand(duel()) | {"turn_token": None}, DRAW, expect=422)
    assert (refusal["code"], "turn_token" in refusal["detail"]) == ("invalid_request", True)


@pytest.mark.parametrize(("who", "kind"), [("ala", "call"), ("olek", "catch")])
def test_a_call_or_catch_spoils_no_token_and_moves_no_deadline(request, ala, olek, duel, who, kind):
    game_id = duel(hands=("5H 6H", "5D 10H 7D"))
    ala.move(ala.hand(game_id), play("5H"))
    before = olek.hand(game_id)
    request.getfixturevalue(who).post(f"/v1/games/{game_id}/moves", {"move": {"type": kind}})
    after = olek.hand(game_id)
    assert (after["turn_token"], after["table"]["deadline"]) == (
        before["turn_token"],
        before["table"]["deadline"],
    )
    assert after["table"]["hand_sizes"] == [6 if kind == "catch" else 1, 3]
    assert olek.move(before, play("5D"))["number"] == 3


def test_a_catch_sent_again_with_its_token_is_answered_as_a_replay(ala, olek, duel):
    game_id = duel(hands=("5H 6H", "5D 10H 7D"))
    ala.move(ala.hand(game_id), play("5H"))
    hand = olek.hand(game_id)
    assert olek.move(hand, {"type": "catch"})["number"] == 2
    assert olek.move(hand, {"type": "catch"}, expect=200)["number"] == 2
    assert olek.move(hand, play("5D"))["number"] == 3
    assert olek.move(hand, play("5D"), expect=200)["number"] == 3


def test_the_holder_of_several_seats_names_the_one_that_resigns(ala):
    game_id = ala.create(seats=["me", "me", "me"], first_seat=1)
    assert ala.hand(game_id)["seat"] == 1
    resign = {"move": {"type": "resign"}}
    assert "seat" in ala.post(f"/v1/games/{game_id}/moves", resign, 422)["detail"]
    assert ala.post(f"/v1/games/{game_id}/moves", resign | {"seat": 2})["hand"]["table"]["active"] == [
        True,
        True,
        False,
    ]


def test_a_move_before_the_start_is_refused(ala):
    game_id = ala.create(seats=["me", "open"])
    assert (
        ala.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}}, 409)["code"]
        == "game_not_playing"
    )


def test_a_dry_run_builds_a_play_card_by_card_and_changes_nothing(ala, duel):
    game_id = duel(hands=("JH JS 5C", "5D 6D"))
    hand = ala.hand(game_id)

    def dry_run(move):
        return ala.post(
            f"/v1/games/{game_id}/moves?dry_run=true", {"turn_token": hand["turn_token"], "move": move}, 200
        )

    assert {"legal": False, "reason": "no_cards", "next_cards": ["JH"]}.items() <= dry_run(play("")).items()
    assert dry_run(play("JH")) == {
        "legal": True,
        "reason": None,
        "detail": None,
        "next_cards": ["JS"],
        "fitting_cards": [],
        "demands": ["5", "6", "7", "8", "9", "10", "K"],
        "targets": [],
    }
    assert dry_run(DRAW)["legal"] is True
    assert ala.hand(game_id)["version"] == hand["version"]


def test_of_twelve_requests_that_race_with_one_token_on_two_processes_one_makes_a_move(any_server, ala, duel):
    moves = [play("5H"), play("6H"), play("7H"), DRAW] * 3
    with any_server.another_web() as second, ThreadPoolExecutor(12) as pool:
        racers = [ala.at((any_server.url, second.url)[number % 2]) for number in range(12)]
        start = Barrier(12)

        def race(racer, hand, move):
            start.wait()
            body = {"turn_token": hand["turn_token"], "move": move}
            return racer.request("POST", f"/v1/games/{hand['game_id']}/moves", body).status_code

        for _ in range(8):
            hand = ala.hand(duel())
            statuses = list(pool.map(race, racers, [hand] * 12, moves))
            assert Counter(statuses) == {201: 1, 200: 2, 409: 9}
            assert [made["move"] for made in ala.moves(hand["game_id"])] == [moves[statuses.index(201)]]


def test_moves_come_in_pages(ala, anybody):
    game_id = ala.create(seats=["bot:random"] * 2, rules={"max_moves": 7, "hand_size": 10}, seed="pages")
    ala.wait_for_end(game_id)
    first = anybody.get(f"/v1/games/{game_id}/moves", limit=4)
    second = anybody.get(f"/v1/games/{game_id}/moves", limit=4, cursor=first["next_cursor"])
    assert [made["number"] for made in first["items"] + second["items"]] == [1, 2, 3, 4, 5, 6, 7]
    assert second["next_cursor"] is None


def test_a_process_that_remembers_an_older_game_judges_by_the_stored_one(any_server, ala, olek, duel):
    game_id = duel(["5H 6H", "5D 10H 7D 8D"])
    with any_server.another_web() as other:
        far_ala, far_olek = ala.at(other.url), olek.at(other.url)
        ala.move(ala.hand(game_id), {"type": "play", "cards": ["5H"]})
        [hand] = far_olek.turns()["turns"]
        ala.post(f"/v1/games/{game_id}/moves", {"move": {"type": "call"}})
        # Legal in the game that the other process remembers, and no longer in the real one.
        assert far_olek.move(hand, {"type": "catch"}, 422)["reason"] == "nothing_to_catch"
        far_olek.move(hand, {"type": "play", "cards": ["10H"]})
        # A token that this process has not seen given out.
        assert ala.move(far_ala.hand(game_id))["hand"]["result"]["places"] == [1, 2]
        assert far_olek.turns()["turns"] == []
