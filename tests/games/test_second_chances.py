"""What lets a frontend lead its user on: after a refusal, a reload, or a rematch that was called off."""

from tests.support.server import Caller

RESIGN = {"move": {"type": "resign"}}


def test_a_refused_dry_run_names_every_card_that_would_do_whoever_holds_it(ala, olek, duel):
    def fitting(player, game_id, cards):
        sent = {"turn_token": player.hand(game_id)["turn_token"], "move": {"type": "play", "cards": cards}}
        return set(player.post(f"/v1/games/{game_id}/moves?dry_run=true", sent, 200)["fitting_cards"])

    game_id = duel(["KH 5H 5S 8C", "QS 2H 7D"], rules={"jokers": 0})
    assert fitting(ala, game_id, ["5H"]) == set()
    assert fitting(ala, game_id, ["5H", "8C"]) == {"5H", "5D", "5C", "5S"}
    assert len(fitting(ala, game_id, ["8C"])) == 13 + 3
    ala.move(ala.hand(game_id), {"type": "play", "cards": ["KH"]})
    assert fitting(olek, game_id, ["QS"]) == {"QH"}


def test_only_its_creator_is_shown_the_join_code_and_only_while_it_waits(ala, olek, anybody):
    game_id = ala.create(seats=["me", "open", "open"], join_code="moo")
    olek.join(game_id, join_code="moo")
    in_a_frame = Caller(ala.url, ala.post("/v1/players/me/play-tokens")["token"])
    shown = [caller.game(game_id).get("join_code") for caller in (ala, olek, anybody, in_a_frame)]
    assert shown == ["moo", None, None, None]
    ala.join(game_id, bot="random")
    assert "join_code" not in ala.game(game_id)


def test_a_rematch_that_is_called_off_can_be_asked_for_again_and_a_play_token_follows(ala, olek, duel):
    game_id = duel()
    in_a_frame = Caller(olek.url, olek.post("/v1/players/me/play-tokens", {"game_id": game_id})["token"])
    ala.post(f"/v1/games/{game_id}/moves", RESIGN)
    called_off = []
    for _ in range(2):
        called_off.append(ala.post(f"/v1/games/{game_id}/rematch")["game_id"])
        assert in_a_frame.game(called_off[-1])["status"] == "waiting"
        ala.delete(f"/v1/games/{called_off[-1]}")
    next_id = in_a_frame.post(f"/v1/games/{game_id}/rematch")["game_id"]
    assert len({next_id, *called_off}) == 3
    assert ala.game(game_id)["next_game_id"] == ala.post(f"/v1/games/{game_id}/rematch")["game_id"] == next_id
    assert in_a_frame.hand(next_id)["status"] == "playing"
