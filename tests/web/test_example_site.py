"""The example site in TypeScript, built as the manual says, with two users."""

import json
import re
import shutil
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from mookao.service.games.clocks import Clocks
from tests.support.browser import MARKUP, PHONE
from tests.support.manual import blocks
from tests.support.processes import Process, clean_environment, eventually, free_port, program
from tests.support.sdk import EXAMPLES, ROOT
from tests.support.server import Server
from tests.support.spec import spec

pytestmark = pytest.mark.downloads
SITE = EXAMPLES / "website"
KASIA, TOMEK = "Katarzyna Żółkiewska-Brzęczyk", "Tomek Wiśniewski"
ITS_OWN_PATHS = {"/", "/sign-in", "/session", "/style.css", "/main.js"}


@pytest.fixture(scope="module")
def world(redis_server, tmp_path_factory):
    program("npm")
    folder, port = tmp_path_factory.mktemp("checkout"), free_port()
    made_here = shutil.ignore_patterns("node_modules", "build")
    shutil.copytree(SITE, folder / SITE.relative_to(ROOT), ignore=made_here)
    (folder / "openapi").mkdir()
    (folder / "openapi/openapi.json").write_text(json.dumps(spec()))
    [commands] = [block for block in blocks("docs/integrating.md", "sh") if "npm start" in block]
    server = Server(redis_server.url, role="web", database=f"sqlite:///{folder}/history")
    with server, server.another_worker() as worker:
        owner = server.register("Stolik")
        env = clean_environment(MOOKAO_URL=server.url, MOOKAO_TOKEN=owner.token, PORT=str(port))
        with Process(["bash", "-ec", commands], env | {"npm_config_audit": "false"}, folder) as site:
            site.url = f"http://127.0.0.1:{port}"
            site.wait_until(lambda: site.url in site.output, "the site", seconds=180)
            yield SimpleNamespace(server=server, site=site, owner=owner, worker=worker)
        assert server.faults() == []


@pytest.fixture
def sign_in(world, visit):
    users = []

    def sign_in(name, **settings):
        users.append(user := visit("/", at=world.site, **settings))
        user.hosts.append(f"{world.server.url}/")
        user.sent = []
        user.page.on("websocket", lambda socket: socket.on("framesent", lambda one: user.sent.append(one)))
        user.context.clock.install()  # It runs on, and can be wound forward.
        user.field("Your name").fill(name)
        user.button("Sign in").click()
        user.button("Quick play").wait_for()
        return user

    yield sign_in
    # It is no proxy, and the browser waits in no request.
    requests = [url for user in users for url in user.requests]
    assert {url.removeprefix(world.site.url) for url in requests if world.site.url in url} <= ITS_OWN_PATHS
    assert [url for url in requests if re.search("wait=|/turns|/stream", url)] == []


def is_idle(user):
    """Says whether an hour of the page's time passes with nothing sent."""
    before = len(user.requests), len(user.sent)
    user.context.clock.run_for("01:00:00")
    user.page.wait_for_timeout(200)
    return (len(user.requests), len(user.sent)) == before


def click_a_move(user, game, only_draws=False):
    user(f".table[data-version='{game['version']}']").wait_for()
    if not only_draws and user(".hand :enabled").count():
        user(".hand :enabled").first.click()
    user.page.get_by_role("button", name=re.compile("^(Play|Demand|Draw|Pass)")).first.click()


def play(world, game_id, users, until, only_draws=False):
    """The users, by name, click until the game is over or `until` says so of it. Returns the Game."""
    while (game := world.owner.game(game_id))["status"] == "playing" and not until(game):
        click_a_move(users[to_move(game)], game, only_draws)
        world.owner.events(game_id, after=game["version"], wait=20)
    return game


def after_the_clocks(world, game_id):
    Clocks().run(world.server.backend)
    return world.owner.game(game_id)


def to_move(game):
    return game["seats"][game["table"]["to_move"]]["name"]


def game_of(user):
    user(".table").wait_for()
    return user.page.url.partition("#")[2]


def test_two_users_meet_in_the_pool_one_drops_out_and_returns_and_the_leaderboard_moves(
    world, sign_in, request
):
    kasia, tomek, ola = sign_in(KASIA), sign_in(TOMEK, viewport=PHONE), sign_in("Ola Bąk")
    users = {KASIA: kasia, TOMEK: tomek}
    [club] = world.owner.get("/v1/clubs")["items"]
    [pool] = [one for one in world.owner.get("/v1/pools", club_id=club["id"])["items"] if not one["built_in"]]
    world.owner.patch(f"/v1/pools/{pool['id']}", {"turn_seconds": 1})
    expect(ola("#leaders")).to_contain_text("No games yet")

    kasia.button("Quick play").click()
    expect(tomek("#crowd")).to_have_text("1 waiting, 0 playing")
    kasia.page.reload()
    kasia.button("Cancel").click()
    expect(tomek("#crowd")).to_have_text("0 waiting, 0 playing")
    kasia.button("Quick play").click()
    kasia.button("Cancel").wait_for()
    eventually(lambda: is_idle(kasia), "a quiet hour in the queue")
    # With the worker held, a turn runs out only when the test says so, however slow the machine is.
    [worker, *_] = world.worker.family()
    worker.suspend()
    request.addfinalizer(worker.resume)
    tomek.button("Quick play").click()
    game_id = game_of(kasia)
    assert game_of(tomek) == game_id
    expect(ola("#tables li")).to_contain_text(TOMEK)

    game = play(world, game_id, users, until=lambda game: to_move(game) == TOMEK, only_draws=True)
    assert (game["pool_id"], game["rules"]["preset"], game["rated"]) == (pool["id"], "popular", True)
    his_seat = kasia(".seats li").filter(has_text=TOMEK)
    expect(his_seat).to_contain_text("online")
    eventually(lambda: is_idle(tomek), "a quiet hour at the table")
    tomek.check_access(".hand")

    tomek.context.set_offline(True)
    expect(tomek("[role=status]")).to_have_text("Connecting…")
    expect(his_seat).to_contain_text("offline")
    eventually(lambda: to_move(after_the_clocks(world, game_id)) == KASIA, "his time to run out")
    expect(his_seat).to_contain_text("a bot stands in")
    expect(kasia(".table h2")).to_contain_text("Your turn")

    tomek.context.set_offline(False)
    expect(kasia(".story")).to_contain_text(f"{TOMEK} is back")
    expect(his_seat).to_contain_text("online")
    expect(his_seat).not_to_contain_text("stands in")
    expect(tomek(".story")).to_contain_text(f"A bot stands in for {TOMEK}")

    # He makes a move of his own, and they play on. The deal is random, so a long game is cut short.
    game = play(world, game_id, users, until=lambda game: to_move(game) == TOMEK, only_draws=True)
    enough = game["version"] + 30
    if play(world, game_id, users, until=lambda game: game["version"] > enough)["status"] == "playing":
        kasia.button("Resign").click()
    game = world.owner.wait_for_end(game_id)
    assert game["result"]["put_last"] == [False, False]
    assert sum(game["result"]["stand_in_moves"]) > 0
    first, second = sorted(game["seats"], key=lambda seat: game["result"]["places"][seat["seat"]])
    expect(tomek(".table h2")).to_have_text(f"First place: {first['name']}")

    worker.resume()
    tomek.page.get_by_role("link", name="Back to the lobby").click()
    for user in (ola, tomek):  # Ola has only looked on, in the lobby.
        expect(user("#leaders li span")).to_have_text([f"1. {first['name']}", f"2. {second['name']}"])
    expect(ola("#tables")).to_contain_text("Nobody is playing")
    eventually(lambda: is_idle(ola), "a quiet hour in the lobby")
    tomek.check_access("#leaders")

    world.owner.patch(f"/v1/pools/{pool['id']}", {"ends_at": "now"})
    ola.page.get_by_role("link", name="On to the next").click()
    expect(ola("#leaders")).to_contain_text("No games yet")


def test_a_challenge_is_declined_withdrawn_and_accepted_and_a_token_renews_itself(world, sign_in):
    zosia, troll = sign_in("Zosia Gęślarz", viewport=PHONE), sign_in(MARKUP)
    his_row = zosia("#players li").filter(has_text=MARKUP)
    her_row = troll("#players li").filter(has_text="Zosia")

    def challenge():
        his_row.get_by_role("button", name="Challenge").click()
        expect(her_row).to_contain_text("challenges you")

    challenge()
    troll.button("Decline").click()
    expect(his_row).to_contain_text("said no")
    challenge()
    zosia.button("Withdraw").click()
    expect(her_row).not_to_contain_text("challenges you")

    # This ends her play token, as running out would.
    [her] = [one for one in world.owner.get("/v1/players")["items"] if one["name"] == "Zosia Gęślarz"]
    world.owner.post(f"/v1/players/{her['id']}/token", expect=200)
    zosia.wait_to_follow("me", times=2)
    zosia.forgive("401")
    challenge()
    troll.button("Accept").click()
    game_id = game_of(zosia)
    assert game_of(troll) == game_id
    assert [seat["name"] for seat in world.owner.game(game_id)["seats"]] == ["Zosia Gęślarz", MARKUP]
    expect(zosia(".hand button")).to_have_count(5)
    expect(zosia("[role=alert]")).to_be_empty()


def test_its_source_has_no_timer_and_no_cast():
    sources = {path.name: path.read_text("utf-8") for path in [*SITE.glob("*.ts"), *SITE.glob("app/*.ts")]}
    assert {"server.ts", "table.ts"} <= sources.keys()
    forbidden = r"setTimeout|setInterval|requestAnimationFrame|node:timers|\bas (Api|any|unknown|string)|@ts-"
    assert {name for name, text in sources.items() if re.search(forbidden, text)} == set()
