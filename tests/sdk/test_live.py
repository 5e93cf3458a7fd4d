"""`client.live()`"""

import asyncio
import socket
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

import mookao_sdk as sdk
from mookao_sdk import AsyncClient, Client
from mookao_sdk.live import connection
from tests.support.certificates import self_signed
from tests.support.nginx import Nginx
from tests.support.processes import TIMEOUT, eventually, free_port
from tests.support.sdk import NOT_HELD, first, moves_of, position

RESIGN = {"type": "resign"}


def next_of(live, kind):
    while (message := live.receive(TIMEOUT))["type"] != kind:
        pass
    return message


def answer(hand, move=None):
    return {"game_id": hand["game_id"], "turn_token": hand["turn_token"], "move": move or first(hand)}


def play_out(live, game_ids, before_move=lambda: None):
    """Returns each game's events, and the ids of the games that `turns` said had ended."""
    events, ended = {game_id: [] for game_id in game_ids}, []
    live.follow("turns", finished_after="now")
    for game_id in game_ids:
        live.follow(f"game:{game_id}")
    while len(ended) < len(events) or any(not it or it[-1]["type"] != "finished" for it in events.values()):
        message = live.receive(TIMEOUT)
        if message["type"] == "events":
            events[message["game_id"]] += message["events"]
        elif message["type"] == "finished":
            ended += [hand["game_id"] for hand in message["finished"]]
        elif message["type"] == "turns" and message["turns"]:
            before_move()
            assert all(result["status"] < 300 for result in live.make_moves([*map(answer, message["turns"])]))
    return events, sorted(ended)


def long_games(client, count):
    rules = {"max_moves": 24, "hand_size": 10}
    return [client.create_game("makao", ["me", "bot:greedy"], rules=rules)["id"] for _ in range(count)]


def as_stored(client, game_ids):
    return {game_id: list(client.list_events(game_id)) for game_id in game_ids}, sorted(game_ids)


def test_it_plays_and_a_refused_move_has_its_own_result(client):
    game_id = position(client)
    with client.live() as live:
        assert live.receive(0) is None
        [refused] = live.make_moves([answer(client.get_hand(game_id), NOT_HELD)])
        assert (refused["status"], refused["code"]) == (422, "illegal_move")
        assert play_out(live, [game_id]) == as_stored(client, [game_id])
    assert list(live) == []
    with pytest.raises(sdk.MookaoError, match="has been closed"):
        live.follow("me")


def test_a_cut_line_costs_no_event_and_doubles_none(client, far, line):
    games, count = long_games(client, 3), iter(range(1000))
    line.lose_answer('"moves"', times=2)
    line.lose_answer('"follow","topic":"game')
    with far.live() as live:
        heard = play_out(live, games, lambda: next(count) % 5 == 4 and line.hang_up())
    assert heard == as_stored(client, games)
    assert len(line.matching('"hello"')) > 4


@pytest.mark.second_stage
def test_a_kill_of_the_server_costs_no_event_and_doubles_none(own_server):
    client, count = Client.register(own_server.url, "Gosia", retry_seconds=TIMEOUT), iter(range(1000))
    games, killing = long_games(client, 4), threading.Thread(target=own_server.restart)

    def kill_once():
        if next(count) == 3:
            killed = own_server.popen
            killing.start()
            eventually(lambda: killed.poll() is not None, "the kill")

    with client.live() as live:
        heard = play_out(live, games, kill_once)
    killing.join()
    assert heard == as_stored(client, games)


def test_a_game_that_ends_while_the_line_is_down_is_told_and_then_no_longer_followed(client, far, line):
    game_id = position(client)
    with far.live() as live:
        live.follow("turns", finished_after="now")
        live.follow(f"game:{game_id}", after=client.get_game(game_id)["version"])
        line.tunnels[0].is_silent = True
        client.make_move(game_id, RESIGN)
        line.hang_up()
        heard = {}
        while not {"finished", "events"} <= heard.keys():
            heard |= {(message := live.receive(TIMEOUT))["type"]: message}
        assert [hand["game_id"] for hand in heard["finished"]["finished"]] == [game_id]
        assert heard["events"]["events"][-1]["type"] == "finished"
        line.hang_up()
        eventually(lambda: len(line.matching('"topic":"turns"')) == 3)
        live.follow("lobby")
    assert len(line.matching(f'"game:{game_id}"')) == 2


def test_a_move_that_could_count_twice_is_not_sent_again(client, far, line):
    game_id = position(client)
    line.lose_answer('"moves"')
    with far.live() as live:
        with pytest.raises(sdk.Unreachable) as lost:
            live.make_moves([{"game_id": game_id, "move": RESIGN}])
        assert lost.value.may_have_arrived
        live.follow("me")
    assert (len(line.matching('"moves"')), moves_of(client, game_id)) == (1, [RESIGN])


@pytest.mark.second_stage
def test_a_dead_line_is_found_with_nothing_to_send(client, far, line):
    far.timeout = 0.3
    with far.live() as live:
        live.follow("turns")
        for tunnel in line.tunnels:
            tunnel.is_silent = True
        game_id = position(client)
        while not (turns := next_of(live, "turns")["turns"]):
            pass
        assert turns[0]["game_id"] == game_id


def test_a_refused_follow_raises_its_usual_error_and_spoils_nothing(client, rival):
    club = rival.create_club("Other")["id"]
    refused = {"game:g0_none": sdk.NotFound, "weather": sdk.InvalidRequest, f"club:{club}": sdk.ApiError}
    with client.live() as live:
        for topic, error in refused.items():
            with pytest.raises(error):
                live.follow(topic)
        with pytest.raises(sdk.InvalidRequest, match="events"):
            live.follow("turns", events="some")
        with pytest.raises(sdk.InvalidRequest, match="262,144 bytes"):
            live.make_moves([{"game_id": "g" * 300_000, "move": RESIGN}])
        with pytest.raises(sdk.InvalidRequest, match="256"):
            live.make_moves([{"game_id": "g", "move": RESIGN}] * 257)
        with pytest.raises(TypeError, match="must be a list"):
            live.make_moves({"game_id": "g", "move": RESIGN})
        with pytest.raises(TypeError, match="A topic is a string"):
            live.follow({"id": "g0_none"})
        live.follow("me")
        assert next_of(live, "following")["topic"] == "me"
    with Client(client.url, "").live() as spectator, pytest.raises(sdk.Unauthorized):
        spectator.follow("turns")


def test_a_topic_that_is_refused_for_now_is_tried_again(client, far, line):
    game_id = position(client)
    line.refuse('"follow"', 429, "rate_limited")
    with far.live() as live:
        live.follow(f"game:{game_id}")
        before = next_of(live, "events")["events"]
        line.refuse('"follow"', 503, "storage_unavailable", times=2)
        line.hang_up()
        eventually(lambda: len(line.matching('"follow"')) >= 3)
        client.make_move(game_id, RESIGN)
        assert before + next_of(live, "events")["events"] == list(client.list_events(game_id))
    assert len(line.matching('"follow"')) == 5


def test_a_topic_that_ends_with_a_refusal_raises_it_once_and_the_others_go_on(client, rival):
    club = rival.create_club("Ours")["id"]
    member = rival.add_member(club, name="Ala")
    ala = Client(client.url, member["token"])
    with ala.live() as live:
        live.follow(f"club:{club}")
        live.follow("me")
        rival.remove_member(club, member["player_id"])
        with pytest.raises(sdk.ApiError) as ended:
            next_of(live, "nothing")
        assert ended.value.problem["topic"] == f"club:{club}"
        game_id = position(ala)
        assert next_of(live, "notice")["data"]["game_id"] == game_id


def test_after_an_unfollow_nothing_of_that_topic_comes(client):
    left, kept = position(client), position(client)
    with client.live() as live:
        live.follow(f"game:{left}")
        live.unfollow(f"game:{left}")
        client.make_move(left, RESIGN)
        live.follow(f"game:{kept}")
        assert live.receive(TIMEOUT)["topic"] == f"game:{kept}"
        assert live.receive(TIMEOUT)["game_id"] == kept


def test_a_reader_that_is_behind_still_gets_its_answers_and_every_message(client, monkeypatch):
    monkeypatch.setattr(connection, "_MOST_UNREAD", 2)
    games = long_games(client, 3)
    with client.live() as live:
        assert play_out(live, games) == as_stored(client, games)


def test_a_token_that_has_ended_is_raised_to_everybody(client):
    with Client(client.url, client.token).live() as live, ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(list, live)
        client.replace_token()
        assert isinstance(waiting.exception(TIMEOUT), sdk.Unauthorized)
        with pytest.raises(sdk.Unauthorized):
            live.follow("me")
    with pytest.raises(sdk.Unauthorized):
        Client(client.url, "wrong").live()


def test_it_goes_on_with_the_token_that_its_own_client_has_got(client, far, line):
    def hold_back(answer):
        eventually(lambda: len(line.matching('"hello"')) > 2, "tries with the old token")
        return answer

    line.cut("POST /v1/players/me/token", hold_back)
    with far.live() as live:
        live.follow("turns")
        far.replace_token()
        game_id = position(far)
        assert next_of(live, "turns")["turns"][0]["game_id"] == game_id


def test_it_acts_as_a_managed_player_or_for_all(client):
    ala = client.act_as(client.create_player("Ala", managed=True)["id"])
    game_id = position(ala)
    for opening in (ala.live, lambda: client.live(managed=True)):
        with opening() as live:
            live.follow("turns")
            assert [hand["game_id"] for hand in next_of(live, "turns")["turns"]] == [game_id]


def test_no_server_a_refusal_and_a_redirect_are_quick_and_clear(far, line):
    with pytest.raises(sdk.Unreachable, match="refused"):
        Client(f"http://127.0.0.1:{free_port()}", retry_seconds=0).live()
    for status in (403, 307):
        line.answer("GET /v1/live", status, headers={"Location": "/elsewhere"})
        with pytest.raises(sdk.ApiError, match=rf"refused a WebSocket \(HTTP {status}\)"):
            far.live()
    assert [request.path for request in line.seen[1:]] == ["/v1/live"] * 2


@pytest.mark.parametrize("said", [b"HTTP/1.0 403 Forbidden", b"HTTP/1.1 101 Switching Protocols"])
def test_an_answer_that_is_no_handshake_is_a_refusal_too(said):
    with socket.create_server(("127.0.0.1", 0)) as proxy, ThreadPoolExecutor(1) as pool:
        opening = pool.submit(Client(f"http://127.0.0.1:{proxy.getsockname()[1]}").live)
        with proxy.accept()[0] as asking:
            asking.recv(9999)
            asking.sendall(said + b"\r\n\r\n")
        assert opening.exception(TIMEOUT).code == "no_websockets"


def test_one_topic_too_many_is_refused_at_once(far, line):
    line.refuse('"follow"', 429, "too_many_topics")
    with far.live() as live, pytest.raises(sdk.RateLimited):
        live.follow("me")


def test_it_takes_the_proxy_that_requests_take_and_never_shows_its_password(server, monkeypatch):
    monkeypatch.delenv("no_proxy")
    monkeypatch.delenv("NO_PROXY", raising=False)
    with socket.create_server(("127.0.0.1", 0)) as proxy, ThreadPoolExecutor(1) as pool:
        address = f"127.0.0.1:{proxy.getsockname()[1]}"
        monkeypatch.setenv("http_proxy", address)
        opening = pool.submit(Client(server.url).live)
        proxy.settimeout(TIMEOUT)
        with proxy.accept()[0] as asking:
            assert asking.recv(9999).startswith(f"CONNECT 127.0.0.1:{server.port} ".encode())
            asking.sendall(b"HTTP/1.1 403 Forbidden\r\n\r\n")
            assert opening.exception(TIMEOUT).code == "no_websockets"
    monkeypatch.setenv("http_proxy", f"http://ala:sekret@{address}/path")
    with pytest.raises(sdk.Unreachable) as refused:
        Client(server.url, retry_seconds=0).live()
    assert "sekret" not in str(refused.value)


def test_it_trusts_the_certificates_that_requests_trust(server, client, tmp_path, monkeypatch):
    certificate, tls = self_signed(tmp_path, "IP:127.0.0.1"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*certificate)

    async def pass_on(reader, writer):
        with closing(writer), suppress(OSError):
            while data := await reader.read(1 << 16):
                writer.write(data)

    async def relay(reader, writer):
        upstream = await asyncio.open_connection("127.0.0.1", server.port)
        await asyncio.gather(pass_on(reader, upstream[1]), pass_on(upstream[0], writer))

    async def story():
        async with await asyncio.start_server(relay, "127.0.0.1", 0, ssl=tls) as front:
            url = f"https://127.0.0.1:{front.sockets[0].getsockname()[1]}"
            with pytest.raises(sdk.Unreachable) as refused:
                await AsyncClient(url, client.token, retry_seconds=0).live()
            assert refused.value.reason == "insecure"
            monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate.path))
            async with await AsyncClient(url, client.token).live() as live:
                await live.follow("me")

    asyncio.run(story())


@pytest.mark.second_stage
def test_it_goes_through_the_manuals_nginx_under_a_path(server, client, tmp_path):
    games = long_games(client, 1)
    with Nginx(tmp_path, free_port(), server.url) as nginx, Client(nginx.url, client.token).live() as live:
        assert play_out(live, games) == as_stored(client, games)


def test_tasks_share_an_async_one_and_a_cancelled_wait_loses_nothing(client):
    game_id = position(client)

    async def story():
        async with await AsyncClient(client.url, client.token).live() as live:
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(live.receive(), 0.01)
            assert await live.receive(0) is None
            heard = []

            async def listen():
                async for message in live:
                    heard.append(message)
                    if message.get("events") and message["events"][-1]["type"] == "finished":
                        return

            listening = asyncio.create_task(listen())
            await live.follow(f"game:{game_id}")
            assert (await live.make_moves([{"game_id": game_id, "move": RESIGN}]))[0]["status"] == 201
            await listening
            return heard

    following, *rest = asyncio.run(story())
    assert following["type"] == "following"
    assert [event for message in rest for event in message["events"]] == list(client.list_events(game_id))
