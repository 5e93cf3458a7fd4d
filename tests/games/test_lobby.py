"""No table waits on for somebody who can't come."""

import pytest

from tests.support.clubs import Club


def test_a_table_that_its_creator_has_left_is_aborted_once_nobody_sits_at_it(ala, olek):
    game_id = ala.create(seats=["me", "open", "open", "bot:greedy"], listed=True)
    olek.join(game_id)
    ala.delete(f"/v1/games/{game_id}/seats/me")
    assert ala.game(game_id)["status"] == "waiting"
    olek.delete(f"/v1/games/{game_id}/seats/me")
    assert ala.game(game_id)["status"] == "aborted"
    alone = ala.create(seats=["me", "open"], listed=True)
    ala.delete(f"/v1/games/{alone}/seats/me")
    assert not {game_id, alone} & {game["id"] for game in olek.get("/v1/games", status="waiting")["items"]}


def test_a_table_that_was_made_for_others_waits_when_a_guest_leaves(ala, olek):
    game_id = ala.create(seats=["open", "open"])
    olek.join(game_id)
    olek.delete(f"/v1/games/{game_id}/seats/me")
    assert ala.game(game_id)["status"] == "waiting"


@pytest.mark.parametrize("how", ["erased", "banned", "suspended", "left"])
def test_a_challenge_is_called_off_when_its_player_can_no_longer_take_it(server, how):
    club = Club(server)
    ala, olek = club.add("Ala"), club.add("Olek")
    games = [ala.create(seats=["me", f"player:{olek.id}"], club_id=club_id) for club_id in (club.id, None)]
    {
        "erased": lambda: olek.delete("/v1/players/me"),
        "banned": lambda: server.operator.patch(f"/v1/players/{olek.id}", {"banned": True}),
        "suspended": lambda: club.set(olek, suspended=True),
        "left": lambda: olek.delete(f"{club.path}/members/me"),
    }[how]()
    outside = "aborted" if how in ("erased", "banned") else "waiting"
    assert [ala.game(game_id)["status"] for game_id in games] == ["aborted", outside]
