from concurrent.futures import ThreadPoolExecutor

from tests.support.follower import Follower


def answer(hand, move=None):
    return {
        "game_id": hand["game_id"],
        "turn_token": hand["turn_token"],
        "move": move or hand["legal_moves"][0],
    }


def game_ids(hands):
    return [hand["game_id"] for hand in hands]


def test_turns_come_most_urgent_first_and_until_they_are_taken(ala, olek, duel):
    slow, quick, middling = duel(turn_seconds=900), duel(turn_seconds=100), duel(turn_seconds=500)
    turns = ala.turns()["turns"]
    assert game_ids(turns) == game_ids(ala.turns()["turns"]) == [quick, middling, slow]
    assert game_ids(ala.turns(limit=1, thinking=[turns[0]["turn_token"]])["turns"]) == [middling]
    assert game_ids(ala.turns(moves=[answer(turns[1])])["turns"]) == [quick, slow]
    assert game_ids(olek.turns()["turns"]) == [middling]


def test_one_bad_move_spoils_none_of_the_others(any_server, ala, olek, duel):
    hands = [ala.hand(duel()) for _ in range(4)]
    stranger = any_server.register()
    theirs = stranger.hand(stranger.create(first_seat=0))
    batch = [
        (answer(hands[0]), 201, None),
        (answer(hands[0]), 200, None),
        (answer(hands[0], {"type": "draw"}), 409, "stale_turn_token"),
        (answer(hands[1], {"type": "pass"}), 422, "illegal_move"),
        (answer(hands[1]), 201, None),
        (answer(hands[2], {"type": "play", "crads": []}), 422, "invalid_request"),
        (answer(hands[2]) | {"typo": 1}, 422, "invalid_request"),
        ("not even an object", 422, "invalid_request"),
        (answer(hands[2]) | {"game_id": "g0_" + "a" * 20}, 404, "not_found"),
        (answer(hands[2]) | {"game_id": "\0{*}"}, 422, "invalid_request"),
        (answer(hands[2]) | {"game_id": "{*}"}, 404, "not_found"),
        (answer(theirs), 403, "forbidden"),
        ({"game_id": hands[3]["game_id"], "move": {"type": "resign"}}, 201, None),
    ]
    results = ala.turns(moves=[move for move, *_ in batch], wait=25)["results"]
    assert [(result["status"], result.get("code")) for result in results] == [
        tuple(rest) for _, *rest in batch
    ]
    assert [len(ala.moves(hand["game_id"])) for hand in [*hands, theirs]] == [1, 1, 0, 1, 0]


def test_it_waits_for_a_turn(ala, olek, duel):
    game_id = duel()
    assert olek.turns(wait=0.05) == {"results": [], "turns": [], "finished": [], "finished_cursor": None}
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(olek.turns, wait=25)
        ala.move(ala.hand(game_id))
        assert game_ids(waiting.result()["turns"]) == [game_id]


def test_each_ended_game_is_told_once(ala, olek, duel):
    before, *games = (duel(hands=("5H", "5D")) for _ in range(6))
    ala.move(ala.hand(before))
    cursor = olek.turns(finished_after="now")["finished_cursor"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(olek.turns, finished_after=cursor, wait=25, limit=2)
        own = ala.turns(moves=[answer(ala.hand(game_id)) for game_id in games], finished_after="now")
        reply, told = waiting.result(), []
    assert sorted(game_ids(own["finished"])) == sorted(games)
    while reply["finished"]:
        told += reply["finished"]
        reply = olek.turns(finished_after=reply["finished_cursor"], limit=2)
    assert sorted(game_ids(told)) == sorted(games)
    assert {(hand["seat"], *hand["result"]["places"]) for hand in told} == {(1, 1, 2)}
    assert "finished_after" in olek.post("/v1/turns", {"finished_after": "yesterday"}, 422)["detail"]


def test_an_owner_takes_its_managed_players_turns_only_when_it_asks(ala, olek):
    kasia, basia = ala.manage("Kasia"), ala.manage("Basia")
    game_id = kasia.create(seats=["me", "open"], first_seat=0, rules={"max_moves": 4})
    basia.join(game_id)
    assert ala.turns()["turns"] == olek.turns(managed=True)["turns"] == []
    reply = ala.turns(managed=True, finished_after="now")
    assert [hand["player_id"] for hand in reply["turns"]] == [kasia.id]
    assert ala.turns(moves=[answer(reply["turns"][0])])["results"][0]["status"] == 403
    assert olek.turns(moves=[answer(reply["turns"][0])], managed=True)["results"][0]["status"] == 403
    while reply["turns"]:
        reply = ala.turns(
            moves=[answer(reply["turns"][0])], managed=True, finished_after=reply["finished_cursor"]
        )
    assert [hand["player_id"] for hand in reply["finished"]] == [kasia.id, basia.id]


def test_new_events_overlap_but_leave_no_gap_and_all_start_from_the_first(ala):
    ala.create("mookao", ["bot:greedy", "me", "bot:random"], seed="events", rules={"max_moves": 60})
    follower, reply, own_move = Follower(3, seat=1), ala.turns(events="new", finished_after="now"), None
    while True:
        [hand] = reply["turns"] + reply["finished"]
        assert hand["events"][0].get("number") == own_move
        for event in hand["events"]:
            if event["seq"] > follower.seq:
                follower.read(event)
        assert (follower.table, follower.cards) == (hand["table"], hand["cards"])
        if reply["finished"]:
            break
        assert ala.turns(events="all")["turns"][0]["events"] == ala.events(hand["game_id"])
        reply = ala.turns(
            moves=[answer(hand)], events="new", finished_after=reply["finished_cursor"], wait=20
        )
        own_move = reply["results"][0]["number"]


def test_a_batch_has_at_most_256_moves(ala):
    assert len(ala.turns(moves=[{}] * 256)["results"]) == 256
    assert "256" in ala.post("/v1/turns", {"moves": [{}] * 257}, 422)["detail"]
