"""Moves that a runner makes for a bot that has failed."""

import json

import pytest

from mookao.lab.verify import verify
from mookao.rules.errors import InvalidInput
from mookao.rules.record import digest_of
from tests.support.tournaments import AS_FIRST_RELEASED, Event

SETUP = {"hands": [["9C", "9S"], ["6H", "7H", "8H"]], "top": "5H", "draw_pile": ["8C", "8S", "8D", "10S"]}


def fall_back(player, hand, move, expect=201):
    body = {"move": move, "turn_token": hand["turn_token"], "fallback": True}
    return player.post(f"/v1/games/{hand['game_id']}/moves", body, expect)


def test_a_fallback_is_marked_once_and_makes_a_record_of_format_2(ala):
    game_id = ala.create("makao", ["me", "bot:greedy"], setup=SETUP, rules=AS_FIRST_RELEASED)
    hand = ala.hand(game_id)
    fall_back(ala, hand, {"type": "draw"})
    again = fall_back(ala, hand, {"type": "draw"}, 200)
    [offered] = ala.turns(events="new")["turns"]
    assert offered["events"][0]["seq"] == 1  # the bot may have read none of them
    resign = {"game_id": game_id, "turn_token": again["hand"]["turn_token"], "move": {"type": "resign"}}
    assert ala.turns(moves=[resign | {"fallback": True}])["results"][0]["status"] == 201
    record = ala.get(f"/v1/games/{game_id}/record")
    own = [(made["move"]["type"], made["auto"]) for made in record["moves"] if made["seat"] == 0]
    assert own == [("draw", "fallback"), ("resign", "fallback")]
    assert record["format_version"] == 2
    assert verify(json.dumps(record).encode()).digest == ala.game(game_id)["digest"]


def test_a_fallback_is_judged_like_any_move_and_one_that_is_refused_leaves_no_mark(ala):
    game_id = ala.create("makao", ["me", "bot:greedy"], setup=SETUP, rules=AS_FIRST_RELEASED)
    hand = ala.hand(game_id)
    assert fall_back(ala, hand, {"type": "play", "cards": ["AS"]}, 422)["reason"] == "card_not_held"
    assert "not a catch" in fall_back(ala, hand, {"type": "catch"}, 422)["detail"]
    ala.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}, "fallback": False})
    assert ala.get(f"/v1/games/{game_id}/record")["format_version"] == 1


@pytest.mark.parametrize("is_void", [False, True])
def test_standings_count_faults_and_the_archive_needs_format_2(server, is_void):
    event = Event(server, bots=1, games_per_table=2, parallel_games=1, rules=AS_FIRST_RELEASED)
    [ola] = event.invite("Ola Kruk")
    event.do("start")
    [hand] = ola.turns(wait=20)["turns"]
    fall_back(ola, hand, {"type": "resign"})
    event.wait_for_games(2)
    if is_void:
        event.void(hand["game_id"])
    event.play([ola])
    faults = {row["name"]: (row["faults"], row["forfeits"]) for row in event.items("standings")}
    assert faults == {"Ola Kruk": (0 if is_void else 1, 0), "random": (0, 0)}
    archive = event.check()
    assert [archive["format_version"], *(game["record"]["format_version"] for game in archive["games"])] == [
        2,
        2,
        1,
    ]
    archive["format_version"] = 1
    with pytest.raises(InvalidInput, match="later than the archive's"):
        verify(json.dumps(archive | {"digest": digest_of(archive)}).encode())
