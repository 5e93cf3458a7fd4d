"""The server behind nginx under /cards/, and a site, on another origin, framing its table."""

import http.client
import json
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests
from playwright.sync_api import expect

from mookao_sdk import Client
from tests.support.browser import PHONE, play_by_clicking
from tests.support.nginx import Nginx
from tests.support.processes import Process, clean_environment, eventually, free_port
from tests.support.sdk import first
from tests.support.server import Caller, Server

pytestmark = pytest.mark.second_stage
FRAMING_SITE = Path(__file__).with_name("framing_site") / "app.py"
NOTE_MESSAGES = "window.heard = []; addEventListener('message', ({ data }) => heard.push(data))"


@pytest.fixture(scope="module")
def world(redis_server, tmp_path_factory):
    proxy_port, site_port, folder = free_port(), free_port(), tmp_path_factory.mktemp("nginx")
    site_url = f"http://localhost:{site_port}"
    settings = {
        "MOOKAO_PUBLIC_URL": f"http://127.0.0.1:{proxy_port}/cards/",
        "MOOKAO_FRAME_ANCESTORS": f"https://example.org, {site_url}",
        "MOOKAO_TRUSTED_PROXIES": "1",
    }
    with Server(redis_server.url, **settings) as server, Nginx(folder, proxy_port, server.url) as nginx:
        owner = server.register("Site")
        env = clean_environment(MOOKAO_URL=nginx.url, MOOKAO_TOKEN=owner.token)
        with Process([sys.executable, FRAMING_SITE, site_port], env) as site:

            def answers():
                with suppress(requests.ConnectionError):
                    return Caller(site_url).request("GET", "/").ok

            site.wait_until(answers, "the site")
            site.url = site_url
            yield SimpleNamespace(server=server, nginx=nginx, site=site, owner=owner)
        assert server.faults() == []


@pytest.fixture
def sign_in(world, visit):
    def sign_in(name, **settings):
        user = visit("/", at=world.site, **settings)
        user.hosts.append(f"{world.nginx.url}/")
        user.page.add_init_script(NOTE_MESSAGES)
        user.field("Your name").fill(name)
        user.button("Sign in").click()
        user.button("Play").wait_for()
        [user.id] = [one["id"] for one in world.owner.get("/v1/players")["items"] if one["name"] == name]
        user.heard = lambda kind: [one for one in user.page.evaluate("heard") if one["type"] == kind]
        return user

    return sign_in


def sit_at(user, game_id):
    user.open(f"/games/{game_id}").enter_frame()
    user("main > *").first.wait_for()


def test_two_users_of_a_site_play_to_the_end_in_its_frame_and_take_a_rematch(world, sign_in):
    tomek, kasia = sign_in("Tomek Wiśniewski", viewport=PHONE, locale="pl-PL"), sign_in("Kasia Nowak")
    kasia("[name=ruleset]").select_option("makao")
    kasia("[name=rival]").select_option("Tomek Wiśniewski")
    kasia.button("Play").click()
    kasia.enter_frame()
    expect(kasia(".hand [data-card]")).to_have_count(5)
    tomek.open("/")("text=Kasia Nowak against Tomek Wiśniewski").click()
    tomek.enter_frame()
    expect(tomek(".hand [data-card]")).to_have_count(5)

    # The same again with a known deal, so that the game is short.
    seats = [f"player:{user.id}" for user in (kasia, tomek)]
    setup = {"hands": [["6H", "7S", "9S"], ["7H", "10C", "5D"]], "top": "5H", "draw_pile": ["8C"]}
    game_id = world.owner.create("makao", seats, setup=setup, first_seat=0)
    for user in (kasia, tomek):
        sit_at(user, game_id)
    expect(kasia.page.locator("#news")).to_have_text("Your turn!")
    assert kasia(".top, a[href], input").count() == 0
    game = play_by_clicking(world.server, game_id, {0: kasia, 1: tomek})

    assert (game["result"]["reason"], len(world.server.anybody.moves(game_id))) == ("went_out", 6)
    expect(kasia.page.locator("#news")).to_have_text("You won!")
    expect(tomek(".result h2")).to_have_text("Wygrywa Kasia Nowak!")
    # The manual's nginx block has passed the game's end on over a WebSocket.
    assert {socket.url for socket in tomek.sockets} == {f"ws://127.0.0.1:{world.nginx.port}/cards/v1/live"}
    tomek.until(lambda: any(one.get("state", {}).get("result") for one in tomek.heard_live), "the result")
    about = {"source": "mookao", "game_id": game_id, "seat": 0}
    assert eventually(lambda: kasia.heard("result")) == [
        about | {"type": "result", "status": "finished", "result": game["result"]}
    ]
    assert {(one["to_move"], one["mine"]) for one in kasia.heard("turn")} == {(0, True), (1, False)}
    assert kasia(".top, a[href], input").count() == 0
    assert kasia.frame.evaluate("[localStorage.length, sessionStorage.length, document.cookie]") == [0, 0, ""]

    steps_back = kasia.page.evaluate("history.length")
    kasia.button("Rematch").click()
    expect(kasia(".lobby")).to_contain_text("Waiting for 1 more")
    assert kasia(".top, a[href], input").count() == 0
    expect(kasia("main button")).to_have_text(["How to play", "Leave"])
    expect(tomek(".result .lead")).not_to_be_empty()
    tomek.button("Rewanż").click()
    next_id = world.server.anybody.game(game_id)["next_game_id"]
    for user in (kasia, tomek):
        expect(user(".hand")).to_be_visible()
        expect(user.page).to_have_url(f"{world.site.url}/games/{next_id}")
    assert kasia.page.evaluate("history.length") == steps_back


def test_the_site_is_told_when_the_token_ends_and_the_user_plays_on_with_a_new_one(world, sign_in):
    ola = sign_in("Ola")
    game_id = world.owner.create(seats=["open", "bot:greedy"], first_seat=0)
    sit_at(ola, game_id)
    ola.button("Join").click()
    cards = eventually(lambda: ola(".hand").wait_for() or ola.cards(".hand"))
    first_address = ola.frame.url
    world.owner.post(f"/v1/players/{ola.id}/token", expect=200)
    ola.frame.wait_for_url(lambda url: url != first_address)
    assert ola.heard("token_expired") == [{"source": "mookao", "type": "token_expired", "game_id": game_id}]
    expect(ola(".hand [data-card]")).to_have_count(len(cards))

    # After the game's end no request is open, and the site is told all the same.
    world.server.operator.delete(f"/v1/games/{game_id}")
    token = world.owner.post(f"/v1/players/{ola.id}/play-tokens", {"seconds": 2})["token"]
    ola.page.evaluate(
        "url => frames[0].location.replace(url)", f"{first_address.partition('#')[0]}#token={token}"
    )
    eventually(lambda: len(ola.heard("token_expired")) == 2, "the second message")
    ola.forgive("401")


def test_only_the_embedded_table_can_be_framed_and_only_by_an_allowed_origin(world, visit):
    game_id = world.owner.create(first_seat=0)
    table = f"{world.nginx.url}/?game={game_id}"
    add_frame = "src => document.body.replaceChildren(Object.assign(document.createElement('iframe'), {src}))"
    stranger = SimpleNamespace(url=world.site.url.replace("localhost", "127.0.0.1"))
    for site, address in (
        (stranger, f"{table}&embed"),
        (world.site, table),
        (world.site, f"{world.nginx.url}/docs"),
    ):
        user = visit("/", at=site)
        user.hosts.append(f"{world.nginx.url}/")
        user.page.evaluate(add_frame, address)
        eventually(
            lambda user=user: user.page.evaluate("1") and "frame-ancestors" in str(user.faults), "a refusal"
        )
        assert [url for url in user.requests if "/static" in url or "/v1/" in url] == []
        user.forgive("frame-ancestors|ERR_BLOCKED")
    user.page.evaluate(add_frame, f"{table}&embed")
    user.enter_frame()
    expect(user(".turn-bar")).to_contain_text("watching")


def test_the_pages_and_their_links_keep_to_the_path(world, visit):
    gosia = visit("/", at=world.nginx)  # any request outside /cards/ is a fault
    gosia.field("Your name").fill("Gosia")
    gosia.button("Friends: more").click()
    gosia.button("Play").click()
    game_id = gosia.query("game")
    assert gosia.field("Invitation link").input_value() == f"{world.nginx.url}/?game={game_id}"
    gosia_player = Caller(
        world.server.url, json.loads(gosia.page.evaluate("sessionStorage['mookao/cards/.guest']"))["token"]
    )
    gosia.page.get_by_role("link", name="Tournaments").click()
    expect(gosia("h1")).to_have_text("Tournaments")
    gosia.open(f"/?game={game_id}&embed")(".lobby").wait_for()
    assert gosia.button("Call it off").count() == 0, "an embedded table never uses the saved token"

    at_the_server = visit(f"/?game={game_id}", gosia_player, world.server)
    assert at_the_server.field("Invitation link").input_value() == f"{world.nginx.url}/?game={game_id}"

    gosia.open("/docs/")
    expect(gosia(".servers select")).to_have_value("/cards")
    gosia("#operations-catalogue-listBots").click()
    gosia.button("Try it out").click()
    gosia.button("Execute").click()
    expect(gosia(".live-responses-table")).to_contain_text("greedy")


def test_the_api_names_the_path_and_nginx_holds_back_nothing(world):
    ala = world.server.register().at(world.nginx.url)
    once = {"expect": 201, "headers": {"Idempotency-Key": "k"}}
    new = {"ruleset": "makao", "seats": ["me", "bot:greedy"], "first_seat": 0, "rules": {"max_moves": 6}}
    made, again = (ala.request("POST", "/v1/games", new, **once) for _ in range(2))
    game_id = made.json()["id"]
    assert made.headers["Location"] == again.headers["Location"] == f"/cards/v1/games/{game_id}"
    assert next(ala.stream(game_id))["seq"] == 1
    assert Client(ala.url, ala.token).play(game_id, first)["status"] == "finished"
    cup = ala.post("/v1/tournaments", {"name": "Cup", "ruleset": "makao", "table_size": 2, "rounds": 1})["id"]
    link = ala.post(f"/v1/tournaments/{cup}/entrants", {"name": "Olek"})["join_link"]
    assert link.startswith(f"{world.nginx.url}/?tournament={cup}#token=")
    large = ala.request("POST", f"/v1/tournaments/{cup}/roster", data=b"x" * 1_500_000)
    assert large.json()["code"] == "invalid_roster"
    assert "must strip /cards" in world.server.anybody.get("/cards/v1/bots", 404)["detail"]

    # nginx would decode this id into a path to the player itself.
    connection = http.client.HTTPConnection("127.0.0.1", world.nginx.port)
    connection.request(
        "GET", "/cards/v1/games/..%2Fplayers%2Fme", headers={"Authorization": f"Bearer {ala.token}"}
    )
    assert connection.getresponse().status == 404
