"""What is read in pieces, or handed out over several answers, is the same as it would be whole."""

import json

import pytest

from mookao.lab.verify import verify
from mookao.rules.record import make_record
from mookao.rules.tokens import turn_token
from mookao.service.games.hand_batches import MAX_BYTES
from mookao_sdk import Client
from tests.support.long_games import long_game, store
from tests.support.tournaments import Event


def test_a_long_record_is_streamed_and_is_the_one_that_the_rules_make(any_server, ala, olek):
    draft = long_game(any_server, [ala.id, olek.id], 1000)
    [game_id] = store(any_server, draft)
    whole = make_record(draft.game, draft.moves, draft.events, {ala.id: "Ala", olek.id: "Olek"})
    answer = any_server.anybody.request("GET", f"/v1/games/{game_id}/record", expect=200)
    assert (answer.json(), answer.headers["Transfer-Encoding"]) == (whole, "chunked")
    assert verify(answer.content).digest == ala.game(game_id)["digest"] == whole["digest"]
    assert ala.moves(game_id) == whole["moves"]
    assert list(ala.stream(game_id)) == ala.events(game_id)
    assert [event["seq"] for event in ala.events(game_id, after=299, limit=302)] == list(range(300, 602))


def test_an_archive_of_long_games_holds(server):
    event = Event(
        server, table_size=8, games_per_table=2, rules={"hand_size": 10, "play_on": True, "max_moves": 400}
    )
    for _ in range(8):
        event.add(bot="random")
    event.run()
    assert min(len(game["record"]["events"]) for game in event.check()["games"]) > 300


@pytest.mark.parametrize("number", [1, 999, 1001, 2200])
def test_any_move_of_a_long_game_that_is_sent_again_is_recognised(server, number):
    ala = server.register()
    draft = long_game(server, [ala.id] * 2, 2200)
    store(server, draft)
    made = draft.moves[number - 1]
    hand = {"game_id": draft.game.id, "turn_token": turn_token(draft.game, made.turn, made.seat)}
    assert ala.move(hand, draft.game.rules.write_move(made.move), expect=200)["number"] == number


def answers_until_empty(player, cursor):
    while True:
        body = {"events": "all", "finished_after": cursor}
        answer = player.session.post(f"{player.url}/v1/turns", json=body).json()  # too large to validate
        if not answer["finished"]:
            return
        cursor = answer["finished_cursor"]
        yield answer["finished"]


@pytest.mark.parametrize(("moves", "seats", "games"), [(60, 4, 24), (1500, 8, 2)], ids=["many", "large"])
def test_ended_games_come_in_bounded_answers_and_each_hand_comes_once(
    any_server, ala, olek, moves, seats, games
):
    cursor = ala.turns(finished_after="now")["finished_cursor"]
    game_ids = store(any_server, long_game(any_server, [ala.id, olek.id] * seats, moves), games)
    answers = list(answers_until_empty(ala, cursor))
    hands = [hand for answer in answers for hand in answer]
    assert sorted((hand["game_id"], hand["seat"]) for hand in hands) == [
        (game_id, seat) for game_id in sorted(game_ids) for seat in range(0, 2 * seats, 2)
    ]
    assert all(
        [event["seq"] for event in hand["events"]] == list(range(1, hand["version"] + 1)) for hand in hands
    )
    assert len(answers) > 1
    assert (
        max(len(json.dumps(answer[:-1], separators=(",", ":"))) for answer in answers) < 2 * MAX_BYTES + 100
    )
    if seats == 4:  # a game that fits is never split
        assert {len(answer) % seats for answer in answers} == {0}


def test_turns_past_the_bound_are_offered_next(server):
    ala = server.register()
    game_ids, seen = store(server, long_game(server, [ala.id] * 2, 1500, is_over=False), 6), []
    client = Client(server.url, ala.token)
    while turns := client.take_turns(events="all", thinking=[hand["turn_token"] for hand in seen])["turns"]:
        assert len(turns) < 6
        seen += turns
    assert sorted(hand["game_id"] for hand in seen) == sorted(game_ids)
