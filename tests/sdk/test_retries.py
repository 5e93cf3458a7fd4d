import pytest

import mookao_sdk as sdk
from mookao_sdk import Client
from mookao_sdk.retries import Backoff
from tests.support.sdk import DRAW, catchable, first, moves_of, position
from tests.support.server import ADMIN_TOKEN


def test_a_game_whose_answer_is_lost_is_made_once(client, far, line):
    line.lose_answer("POST /v1/games", times=2)
    game_id = position(far)
    assert len(line.matching("POST /v1/games")) == 3
    assert [game["id"] for game in client.list_games(mine=True)] == [game_id]


def test_an_answer_that_is_cut_short_is_asked_for_again(client, far, line):
    line.cut("POST /v1/games", lambda whole: whole[:40])
    game_id = position(far)
    assert [game["id"] for game in client.list_games(mine=True)] == [game_id]


def test_a_callers_own_key_makes_one_game_across_calls(client):
    one, same, other = (position(client, idempotency_key=key) for key in ("wiadomość 1", "wiadomość 1", "2"))
    assert one == same != other


def test_a_move_whose_answer_is_lost_is_made_once(client, far, line):
    game_id = position(client)
    line.lose_answer("POST .*/moves")
    made = far.make_move(game_id, DRAW, client.get_hand(game_id)["turn_token"])
    assert (made["number"], made["replayed"]) == (1, True)
    assert moves_of(client, game_id) == [DRAW]


@pytest.mark.parametrize("with_token", [True, False])
@pytest.mark.parametrize("kind", ["catch", "resign"])
def test_a_catch_or_resignation_whose_answer_is_lost_succeeds_once(
    client, rival, far, line, kind, with_token
):
    game_id = catchable(client, rival)
    line.lose_answer("POST .*/moves")
    token = client.get_hand(game_id)["turn_token"] if with_token else None
    assert far.make_move(game_id, {"type": kind}, token)["number"] == 2
    assert [move["type"] for move in moves_of(client, game_id, seat=1)] == [kind]


def test_a_batch_is_sent_again_only_if_every_move_has_a_token(client, far, line):
    game_id = position(client)
    line.lose_answer("POST /v1/turns", times=2)
    draw = {"game_id": game_id, "move": DRAW, "turn_token": client.get_hand(game_id)["turn_token"]}
    with pytest.raises(sdk.Unreachable) as error:
        far.take_turns([{"game_id": position(client), "move": {"type": "resign"}}])
    assert error.value.may_have_arrived
    assert far.take_turns([draw])["results"] == [{"status": 200, "number": 1, "replayed": True}]
    assert len(line.matching("resign")) == 1


def test_a_house_bot_is_seated_once(client, far, line):
    game_id = client.create_game("makao", ["me", "open", "open"])["id"]
    line.lose_answer("POST .*/seats")
    assert [seat["bot"] for seat in far.join_game(game_id, bot="greedy")["seats"]] == [None, "greedy", None]


def test_one_seat_is_left_once(client, far, line):
    game_id = client.create_game("makao", ["me", "me", "open"])["id"]
    line.lose_answer("DELETE")
    far.leave_game(game_id)
    assert [seat["name"] for seat in client.get_game(game_id)["seats"]] == [None, "Gosia", None]


@pytest.mark.parametrize("who", ["itself", "its player", "as its player"])
def test_an_erasure_whose_answer_is_lost_is_no_error(client, rival, far, line, who):
    player = client.get_player() if who == "itself" else client.create_player("Ala", managed=True)
    line.lose_answer("DELETE")
    (far.act_as(player["id"]) if who == "as its player" else far).erase_player(player["id"])
    with pytest.raises(sdk.NotFound):
        rival.erase_player(player["id"])


def test_registering_ends_with_a_good_token(line):
    line.lose_answer("POST /v1/players")
    assert Client.register(line.url, "Gosia").get_player()["name"] == "Gosia"


@pytest.mark.parametrize("maker", ["owner", "operator", "stranger"])
def test_a_new_player_has_a_good_token_though_the_first_was_lost(client, line, maker):
    far = Client(line.url, ADMIN_TOKEN if maker == "operator" else client.token)
    line.lose_answer("POST /v1/players ")
    made = far.create_player("Ala", managed=maker == "owner")
    assert Client(client.url, made["token"]).get_player()["id"] == made["id"]
    assert len(list(client.list_managed_players())) == (maker == "owner")


def test_anothers_token_is_replaced_again_if_the_answer_is_lost(client, far, line):
    ala = client.create_player("Ala", managed=True)
    line.lose_answer("POST .*/token")
    assert Client(client.url, far.replace_token(ala["id"])["token"]).get_player()["name"] == "Ala"


def test_losing_ones_own_new_token_is_said_plainly(far, line):
    line.lose_answer("POST .*/token")
    with pytest.raises(sdk.Unauthorized, match="was replaced, but the answer"):
        far.replace_token()


def test_retry_after_is_waited_out(far, line):
    line.refuse("GET /v1/bots", 429, "rate_limited", retry_after="1")
    assert "greedy" in [bot["name"] for bot in far.list_bots()]
    refused, again = line.matching("GET /v1/bots")
    assert again.at - refused.at >= 1


@pytest.mark.parametrize("retry_after", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_longer_retry_after_than_the_allowance_is_raised_at_once(far, line, retry_after):
    line.refuse("GET /v1/bots", 429, "rate_limited", retry_after=retry_after)
    with pytest.raises(sdk.RateLimited) as error:
        far.list_bots()
    assert error.value.retry_after >= 3600


@pytest.mark.parametrize("status", [404, 502, 503, 504])
def test_a_proxys_error_page_is_an_outage(far, line, status):
    line.answer("GET /v1/players", status, b"<h1>No backend</h1>", times=2)
    assert far.get_player()["name"] == "Gosia"


def test_retrying_ends_with_the_allowance(far, line):
    line.refuse("GET /v1/bots", 503, "unavailable", times=100)
    far.retry_seconds = 0.3
    with pytest.raises(sdk.ServerError):
        far.list_bots()


def test_a_silent_server_is_timed_out(client, line):
    line.hang("GET")
    with pytest.raises(sdk.Unreachable, match="timed out"):
        Client(line.url, client.token, timeout=0.2, retry_seconds=0).get_player()


def test_the_time_out_starts_after_the_wait(client):
    game_id = client.create_game("makao", ["me", "open"])["id"]
    client.timeout, client.retry_seconds = 0.001, 0
    sent = []
    client._wire.send = lambda method, path, headers, body, timeout, stream: sent.append(timeout)
    client.get_hand(game_id, wait=25)
    client.take_turns(wait=25)
    assert sent == [25.001, 25.001]


def test_reconnecting_never_pauses_for_more_than_two_seconds():
    backoff = Backoff()
    busy = sdk.ServerError({"status": 503, "code": "unavailable", "detail": "Later."}, retry_after=60)
    pauses = [backoff.pause_after(sdk.Unreachable("Gone")) for _ in range(2000)]
    assert pauses[0] <= 0.05 < 1 <= min(pauses[10:])
    assert max(*pauses, backoff.pause_after(busy)) == 2


def test_a_whole_game_is_played_over_a_line_that_loses_answers(client, far, line):
    game_id = client.create_game("mookao", ["me", "bot:greedy"], seed="1")["id"]
    line.lose_answer("POST .*/moves", times=3)
    line.lose_answer("GET .*/hands")
    far.retry_seconds = 0  # a game has its own patience
    twin = client.create_game("mookao", ["me", "bot:greedy"], seed="1")["id"]
    assert far.play(game_id, first)["result"] == client.play(twin, first)["result"]
    assert moves_of(client, game_id) == moves_of(client, twin)
