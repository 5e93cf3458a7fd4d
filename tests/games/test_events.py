from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from operator import itemgetter

from tests.support.follower import Follower
from tests.support.live import Live


def test_drawn_cards_go_to_their_own_seat_alone(ala, olek, anybody, duel):
    game_id = duel(draw_pile="KC")
    ala.move(ala.hand(game_id), {"type": "draw"})
    for viewer, seen in (
        (ala, [["5H", "6H", "7H", "8C"], ["KC"]]),
        (olek, [["5D", "10H", "7D", "8D"]]),
        (anybody, []),
    ):
        events = viewer.events(game_id)
        assert [event["seq"] for event in events] == list(range(1, 9))
        assert [event["cards"] for event in events if "cards" in event] == seen


def test_a_long_poll_ends_with_the_next_event(ala, anybody, duel):
    game_id = duel()
    version = anybody.game(game_id)["version"]
    assert anybody.events(game_id, after=version, wait=0.05) == []
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(anybody.events, game_id, after=version, wait=25, limit=1)
        ala.move(ala.hand(game_id))
        assert [(event["type"], event["number"]) for event in waiting.result()] == [("played", 1)]


def test_a_live_stream_agrees_with_the_table_and_closes_at_the_end(any_server, ala):
    game_id = ala.create("mookao", ["me", "bot:greedy", "bot:random"], rules={"max_moves": 80})
    with ThreadPoolExecutor() as pool:
        streams = [
            pool.submit(list, viewer.at(any_server.url).stream(game_id))
            for viewer in (ala, any_server.anybody)
        ]
        hand = ala.play_out(game_id)
    for stream, seat in zip(streams, (0, None), strict=True):
        follower = Follower(3, seat)
        for event in stream.result():
            follower.read(event)
        assert (follower.table, follower.cards) == (hand["table"], hand["cards"] if seat == 0 else [])


def test_a_stream_cut_at_any_event_resumes_with_no_gap_and_no_repeat(ala):
    game_id = ala.create(seats=["bot:greedy"] * 2, rules={"max_moves": 8})
    ala.wait_for_end(game_id)
    whole = ala.events(game_id)
    for cut in range(len(whole)):
        first = list(islice(ala.stream(game_id), cut))
        assert (
            first + list(ala.stream(game_id, headers={"Last-Event-ID": str(cut)}, params={"after": 0}))
            == whole
        )
        assert list(ala.stream(game_id, params={"after": cut})) == whole[cut:]
    for beyond in (len(whole), len(whole) + 5):
        ala.request("GET", f"/v1/games/{game_id}/events/stream?after={beyond}", expect=204)


def test_two_games_that_differ_only_in_hidden_cards_give_the_same_answers(ala, olek, anybody, duel):
    def all_that_olek_and_spectators_get(own, drawn):
        answers, connections = [], [Live(olek), Live(anybody)]
        connections[0].follow("me")  # first, or the notices of the game's start might or might not come
        game_id = duel(hands=(f"5H {own}", "5D 10H 7D"), draw_pile=drawn)
        connections[0].follow("turns", events="all", finished_after="now")
        for connection in connections:
            connection.follow(f"game:{game_id}", state=True)
        for move in ({"type": "draw"}, {"type": "pass"}, None):
            hand = olek.hand(game_id)
            for card in ("6H", "KS", "JOKER:5H", "8C"):
                body = {"turn_token": hand["turn_token"], "move": {"type": "play", "cards": [card]}}
                answers += [
                    olek.post(f"/v1/games/{game_id}/moves{query}", body, None) for query in ("", "?dry_run=1")
                ]
                connections[0].move(hand, body["move"])
            answers += [
                hand,
                olek.turns(events="all")["turns"],
                olek.events(game_id),
                anybody.events(game_id),
            ]
            answers += [
                anybody.game(game_id),
                anybody.moves(game_id),
                anybody.get(f"/v1/games/{game_id}/record", 409),
            ]
            if move:
                version = ala.move(ala.hand(game_id), move)["hand"]["version"]
                for connection in connections:
                    connection.events(game_id, version)
        connections[0].turn(), connections[0].notice("turn.started")
        olek.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})
        connections[0].next("finished"), connections[0].notice("game.finished")
        for connection in connections:
            with connection:
                connection.events(game_id, ala.game(game_id)["version"])
            told = [one for one in connection.seen if one.get("events") != []]  # not who is online
            answers += sorted(told, key=itemgetter("type"))  # topics have no order among them
        assert {one["type"] for one in connections[0].seen} > {
            "turns",
            "finished",
            "events",
            "notice",
            "results",
        }
        return without_ids_and_times(answers)

    assert all_that_olek_and_spectators_get("6H JOKER", "KH") == all_that_olek_and_spectators_get(
        "KS 8C", "6C"
    )


def without_ids_and_times(value):
    varying = (
        "id",
        "game_id",
        "turn_token",
        "at",
        "deadline",
        "seconds_left",
        "created_at",
        "started_at",
        "finished_cursor",
        "topic",
        "online",
    )
    if isinstance(value, dict):
        return {name: without_ids_and_times(item) for name, item in value.items() if name not in varying}
    return [without_ids_and_times(item) for item in value] if isinstance(value, list) else value
