"""Moves, turns and events on a live connection."""

import pytest

from tests.support.live import Live


def test_a_whole_game_on_two_connections_has_the_events_of_the_http_api(ala, olek, anybody, live):
    game_id = ala.create("mookao", ["me", "open"], seed="live")
    viewers = {caller: live(caller) for caller in (ala, olek, anybody)}
    for connection in viewers.values():
        connection.follow(f"game:{game_id}")
    seats = [viewers[ala], viewers[olek]]
    for connection in seats:
        connection.follow("turns", finished_after="now")
    olek.join(game_id)
    tokens = []
    while (table := ala.game(game_id)["table"])["to_move"] is not None:
        hand = (mover := seats[table["to_move"]]).turn()
        assert hand["table"] == table
        tokens.append(hand["turn_token"])
        assert mover.move(hand) == {"status": 201, "number": len(tokens), "replayed": False}
    for caller, connection in viewers.items():
        events = caller.events(game_id)
        assert connection.events(game_id, len(events)) == events
    for caller in (ala, olek):
        assert viewers[caller].next("finished")["finished"] == [caller.hand(game_id)]
    assert [connection.rest() for connection in viewers.values()] == [[], [], []]


def test_a_new_connection_is_told_every_open_turn_once(ala, live):
    games = {ala.create(seats=["me", "me"]) for _ in range(3)}
    connection = live(ala)
    connection.follow("turns")
    hands = connection.next("turns")["turns"]
    assert {hand["game_id"] for hand in hands} == games
    assert connection.move(hands[0], {"type": "pass"})["reason"] == "cannot_pass"
    assert connection.rest() == []
    connection.follow("turns")
    assert {hand["game_id"] for hand in connection.next("turns")["turns"]} == games


@pytest.mark.second_stage
def test_more_turns_and_ended_games_than_one_message_holds_all_come(server, live):
    ala = server.register()
    cursor = ala.turns(finished_after="now")["finished_cursor"]
    games = {ala.create(seats=["me", "bot:greedy"], first_seat=0) for _ in range(300)}
    connection, told, ended = live(ala), [], []
    connection.follow("turns")
    while len(told) < len(games):
        told += connection.next("turns")["turns"]
    assert sorted(hand["game_id"] for hand in told) == sorted(games)
    for number, hand in enumerate(told):
        connection.send("moves", id=number, moves=[{"game_id": hand["game_id"], "move": {"type": "resign"}}])
    assert all(connection.next("results", id=n)["results"][0]["status"] == 201 for n in range(len(told)))
    connection.follow("turns", finished_after=cursor)
    while len(ended) < len(games):
        ended += connection.next("finished")["finished"]
    assert (sorted(hand["game_id"] for hand in ended), connection.rest()) == (sorted(games), [])


def test_a_call_leaves_the_turn_open_and_doesnt_tell_it_again(duel, ala, olek, live):
    game_id = duel(hands=("5H 6H", "5D 10H 7D"))
    connection = live(olek)
    connection.follow("turns", events="new")
    connection.follow(f"game:{game_id}")
    ala.move(ala.hand(game_id), {"type": "play", "cards": ["5H"]})
    hand = connection.turn()
    assert hand["events"] == olek.events(game_id)
    ala.post(f"/v1/games/{game_id}/moves", {"move": {"type": "call"}})
    connection.events(game_id, hand["version"] + 1)
    assert [message["type"] for message in connection.rest() if message["type"] != "events"] == []
    assert connection.move(hand)["status"] == 201


def test_a_client_that_comes_back_misses_nothing_and_moves_nothing_twice(duel, ala, olek, live):
    game_id = duel()
    with Live(ala) as first:
        cursor = first.follow("turns", finished_after="now")["finished_cursor"]
        first.follow(f"game:{game_id}")
        hand = first.turn()
        before = first.events(game_id, hand["version"])
        first.move(hand)
    olek.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})
    second = live(ala)
    assert second.move(hand) == {"status": 200, "number": 1, "replayed": True}
    second.follow(f"game:{game_id}", after=len(before))
    second.follow("turns", finished_after=cursor)
    events = ala.events(game_id)
    assert before + second.events(game_id, len(events)) == events
    ended = second.next("finished")
    assert ended["finished"] == [ala.hand(game_id)]
    second.follow("turns", finished_after=ended["finished_cursor"])
    assert [message["type"] for message in second.rest()] == ["events"]


def test_the_state_comes_at_once_and_with_each_change(duel, ala, olek, anybody, live):
    game_id = duel(hands=("2H 6H 7H", "5D 10H 7D"))
    version = ala.game(game_id)["version"]
    player, spectator = live(olek), live(anybody)
    for connection in (player, spectator):
        connection.follow(f"game:{game_id}", after=version, state=True)
        first = connection.next("events")
        assert (first["events"], first["state"]["version"]) == ([], version)
    olek.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})
    game = anybody.game(game_id)
    shared = {name: game[name] for name in ("status", "version", "seats", "table", "result")}
    assert player.state_when(lambda state: state["result"]) == shared | {"hands": [olek.hand(game_id)]}
    assert spectator.state_when(lambda state: state["result"]) == shared | {"hands": []}


def test_an_owner_plays_for_its_managed_players_on_one_connection(ala, live):
    one, other = ala.manage("Jaś"), ala.manage("Małgosia")
    game_id = ala.create(seats=[f"player:{one.id}", f"player:{other.id}"], first_seat=0)
    alone, managing, acting = live(ala), live(ala, managed=True), live(one)
    for connection in (alone, managing, acting):
        connection.follow("turns")
    hand = managing.turn()
    assert (hand["game_id"], hand["player_id"], acting.turn()["cards"]) == (game_id, one.id, hand["cards"])
    assert (alone.move(hand)["code"], alone.rest()) == ("forbidden", [])
    assert managing.move(hand, {"type": "resign"})["status"] == 201


def test_unfollowing_ends_a_topic(duel, ala, live):
    game_id = duel()
    watching, other = live(ala), live(ala)
    for connection in (watching, other):
        connection.follow(f"game:{game_id}", after=ala.game(game_id)["version"])
    other.send("unfollow", topic=f"game:{game_id}")
    assert other.rest() == []
    ala.move(ala.hand(game_id))
    assert (bool(watching.next("events")["events"]), other.rest()) == (True, [])


def test_requests_that_arrive_together_are_answered_in_order(duel, ala, live):
    hand = ala.hand(duel())
    move = {"game_id": hand["game_id"], "turn_token": hand["turn_token"], "move": hand["legal_moves"][0]}
    connection = live(ala)
    connection.send("moves", id="a", moves=[{"typo": 1}, move])
    connection.send("moves", id="b", moves=[])
    connection.send("moves", id="c", moves=[move])
    connection.send("ping")
    answers = [connection.receive() for _ in range(4)]
    assert [(one.get("id"), [result["status"] for result in one.get("results", ())]) for one in answers] == [
        ("a", [422, 201]),
        ("b", []),
        ("c", [200]),
        (None, []),
    ]


def test_a_time_out_and_a_house_bots_move_are_pushed_from_the_worker(ala, live):
    game_id = ala.create(
        seats=["me", "bot:greedy"], first_seat=0, turn_seconds=0.1, max_timeouts=2, pace_ms=20
    )
    connection = live(ala)
    connection.follow(f"game:{game_id}")
    version = ala.wait_for_end(game_id)["version"]
    assert connection.events(game_id, version) == ala.events(game_id)
