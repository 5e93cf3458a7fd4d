from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.server import without_presence


def test_a_game_starts_when_its_last_seat_is_taken(any_server, ala, olek):
    game_id = ala.create("mookao", ["open", "me", "open"], moo_ms=900, metadata={"room": "żółty"})
    waiting = olek.join(game_id, moo_ms=2500)
    assert (waiting["seat"], waiting["status"], waiting["table"], waiting["cards"]) == (
        0,
        "waiting",
        None,
        [],
    )
    assert olek.join(game_id, expect=200)["seat"] == 0
    last = any_server.register().join(game_id)
    assert (last["status"], last["metadata"]) == ("playing", {"room": "żółty"})
    assert (last["table"]["to_move"], last["table"]["hand_sizes"]) == (0, [7, 6, 6])
    assert any_server.register().join(game_id, expect=409)["code"] == "game_not_waiting"


def test_players_who_race_for_seats_get_one_each(any_server, ala):
    game_id = ala.create(seats=["open"] * 5)
    players = [any_server.register() for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda player: player.join(game_id, expect=None), players))
    assert sorted(answer["seat"] for answer in answers if "seat" in answer) == [0, 1, 2, 3, 4]


def test_a_hand_is_for_its_holder_only(any_server, ala, olek, duel):
    game_id = duel()
    assert ala.hand(game_id, 0)["cards"] == ["5H", "6H", "7H", "8C"]
    for other, status in ((olek, 403), (any_server.operator, 403), (any_server.anybody, 401)):
        assert "5H" not in str(other.hand(game_id, 0, expect=status))
    for seat in (2, "-1", "x", "٠"):
        ala.hand(game_id, seat, expect=404)


def test_waiting_for_a_hand_ends_with_the_turn(ala, olek, duel):
    game_id = duel()
    assert olek.hand(game_id, wait=0.05)["turn_token"] is None
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(olek.hand, game_id, wait=25)
        ala.move(ala.hand(game_id))
        assert waiting.result()["turn_token"]


def test_a_join_code_is_needed_and_never_shown(ala, olek, anybody):
    game_id = ala.create(seats=["me", "open"], join_code="sezamie otwórz się", listed=True)
    for body in ({}, {"join_code": "sezam"}):
        assert olek.join(game_id, expect=403, **body)["code"] == "wrong_join_code"
    olek.join(game_id, join_code="sezamie otwórz się")
    olek.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})
    assert "sezam" not in str([anybody.game(game_id), anybody.get(f"/v1/games/{game_id}/record")])


def test_only_the_creator_fills_a_seat_with_a_bot(ala, olek):
    game_id = ala.create(seats=["me", "open", "open"])
    olek.join(game_id, expect=403, bot="greedy")
    assert "greedy" in ala.join(game_id, expect=422, bot="gredy")["detail"]
    assert [seat["name"] for seat in ala.join(game_id, bot="greedy")["seats"]] == ["Ala", "greedy", None]
    ala.delete(f"/v1/games/{game_id}/seats/1")
    assert olek.join(game_id)["seat"] == 1


def test_a_player_leaves_only_its_own_seat_and_only_before_the_start(ala, olek):
    game_id = ala.create(seats=["me", "open", "open"])
    olek.join(game_id)
    ala.delete(f"/v1/games/{game_id}/seats/1", expect=403)
    olek.delete(f"/v1/games/{game_id}/seats/1")
    assert olek.get("/v1/games", mine="true")["items"] == []
    assert [(event["type"], event["name"]) for event in ala.events(game_id)][1:] == [
        ("joined", "Olek"),
        ("left", "Olek"),
    ]
    olek.join(game_id)
    ala.join(game_id, bot="random")
    olek.delete(f"/v1/games/{game_id}/seats/me", expect=409)


def test_who_may_abort(any_server, ala, olek, duel):
    waiting, solo, shared = ala.create(seats=["me", "open"]), ala.create(first_seat=0), duel()
    olek.delete(f"/v1/games/{waiting}", expect=403)
    ala.delete(f"/v1/games/{shared}", expect=403)
    for caller, game_id in ((ala, waiting), (ala, waiting), (ala, solo), (any_server.operator, shared)):
        caller.delete(f"/v1/games/{game_id}")
        assert (ala.game(game_id)["status"], ala.events(game_id)[-1]["type"]) == ("aborted", "aborted")
    assert ala.game(shared)["table"]["to_move"] is None
    assert ala.turns()["turns"] == []


def test_a_rematch_is_one_new_game_with_the_same_seats_and_a_fresh_deal(any_server, ala, olek):
    old = ala.create(
        seats=["bot:greedy", "me", "open"], seed="1", turn_seconds=50, rules={"max_moves": 1}, first_seat=1
    )
    olek.join(old)
    assert ala.post(f"/v1/games/{old}/rematch", expect=409)["code"] == "game_not_over"
    ala.move(ala.hand(old))
    any_server.register().post(f"/v1/games/{old}/rematch", expect=403)
    with ThreadPoolExecutor() as pool:
        hands = list(pool.map(lambda player: player.post(f"/v1/games/{old}/rematch"), (ala, olek)))
    new = ala.game(ala.game(old)["next_game_id"])
    assert [(hand["game_id"], hand["seat"]) for hand in hands] == [(new["id"], 1), (new["id"], 2)]
    assert (new["status"], new["fixed_deal"], new["turn_seconds"]) == ("playing", False, 50)
    kept = [seat | {"kept_for": seat["player_id"]} for seat in ala.game(old)["seats"]]
    assert (without_presence(new["seats"]), new["rules"]) == (kept, ala.game(old)["rules"])
    assert ala.post(f"/v1/games/{old}/rematch", expect=200)["game_id"] == new["id"]


@pytest.mark.parametrize("limit", [1, 3, 100])
def test_ones_own_games_come_in_pages_with_the_live_ones_first(ala, limit):
    made = [ala.create(("makao", "mookao")[number % 2], ["me", "open"]) for number in range(7)]
    for game_id in made[:3]:
        ala.delete(f"/v1/games/{game_id}")

    def listed(**filters):
        found, cursor = [], None
        while True:
            page = ala.get("/v1/games", mine="true", limit=limit, cursor=cursor, **filters)
            found += [game["id"] for game in page["items"]]
            if not (cursor := page["next_cursor"]):
                return found

    assert (sorted(listed()[:4]), sorted(listed()[4:])) == (sorted(made[3:]), sorted(made[:3]))
    assert sorted(listed(status="aborted", ruleset="makao")) == sorted(made[0:3:2])
    assert listed(status="playing") == []


def test_only_listed_games_are_listed(ala, anybody):
    shown, hidden = ala.create(seats=["me", "open"], listed=True), ala.create(seats=["me", "open"])
    ids = [game["id"] for game in anybody.get("/v1/games", status="waiting", limit=1000)["items"]]
    assert (shown in ids, hidden in ids) == (True, False)
    anybody.get("/v1/games", mine="true", expect=401)
