"""Pages keep up to date over one WebSocket, and over HTTP while they have none."""

import json
import re
import time

import pytest
from playwright.sync_api import expect

from tests.support.browser import play_by_clicking
from tests.support.clubs import Club
from tests.support.manual import blocks
from tests.support.nginx import Nginx
from tests.support.processes import eventually, free_port
from tests.support.tournaments import Event

pytestmark = pytest.mark.second_stage

HANDS = ["5H 5S 9D 10D", "5C 6C 8C"]
LONGEST_PAUSE_SECONDS = 6.5  # of any page that has to ask again and again
LIVE = re.compile("/v1/live$")
# Playwright tells every page that it is seen and has the focus, so a test has to say otherwise.
PUT_BEHIND = """isBehind => {
    document.hasFocus = () => !isBehind;
    Object.defineProperty(document, "hidden", {value: isBehind, configurable: true});
    dispatchEvent(new Event(isBehind ? "blur" : "focus"));
    document.dispatchEvent(new Event("visibilitychange", {bubbles: true}));
}"""


@pytest.fixture(scope="module")
def strict_proxy(server, tmp_path_factory):
    with Nginx(tmp_path_factory.mktemp("nginx"), free_port(), server.url, websockets=False) as nginx:
        yield nginx


def api_requests(visitor):
    visitor.page.wait_for_timeout(1)
    return [url for url in visitor.requests if "/v1/" in url]


def wait_for_quiet(visitors):
    """Returns once none of them has made a request for longer than any page pauses."""
    first_seen = {}

    def are_quiet():
        count = sum(len(api_requests(visitor)) for visitor in visitors)
        return time.monotonic() - first_seen.setdefault(count, time.monotonic()) > LONGEST_PAUSE_SECONDS

    eventually(are_quiet, "the pages to stop asking")


def play(player, game_id, card):
    player.move(player.hand(game_id, wait=20), {"type": "play", "cards": [card]})


def test_idle_pages_ask_nothing_and_still_show_each_change(server, sit, visit, new_ladder):
    table = sit("makao", HANDS, "7H")
    gosia, ladder, event = table.as_caller(), new_ladder(), Event(server)
    club, member = ladder.club, ladder.club.add("Ala")
    pages = {
        f"game:{table.game_id}": table,
        "me": (home := visit("/", gosia)),
        f"club:{club.id}": (club_page := visit(f"/?club={club.id}", member)),
        f"tournament:{event.id}": (cup_page := visit(f"/?tournament={event.id}")),
        f"ladder:{ladder.id}": (ladder_page := visit(f"/?ladder={ladder.id}", member)),
    }
    for topic, page in pages.items():
        page.wait_to_follow(topic)
    wait_for_quiet(pages.values())

    play(gosia, table.game_id, "5H")
    club.add("Olek"), event.invite("Ewa"), ladder.set(name="Wiosna")
    expect(table(".turn-bar")).to_contain_text("Kuba’s turn")
    expect(home(".list-panel").first).to_contain_text("Kuba’s turn")
    expect(club_page(".members")).to_contain_text("Olek")
    expect(cup_page(".field-of-entrants")).to_contain_text("Ewa")
    expect(ladder_page("h1")).to_have_text("Wiosna")
    assert [len(page.sockets) for page in pages.values()] == [1] * len(pages)


def test_a_move_costs_a_player_and_a_spectator_no_further_request(sit, visit):
    table = sit("makao", HANDS, "7H", first_seat=1)
    watchers = [table, visit(f"/?game={table.game_id}")]
    for watcher in watchers:
        watcher.wait_to_follow(f"game:{table.game_id}")
    before = [len(api_requests(watcher)) for watcher in watchers]
    for move in ("draw", "pass"):
        table.rival.move(table.rival.hand(table.game_id), {"type": move})
    table.press("draw")
    expect(table(".hand [data-card]")).to_have_count(5)
    watchers[1].catch_up(table.rival.game(table.game_id))
    made = [api_requests(watcher)[count:] for watcher, count in zip(watchers, before, strict=True)]
    assert made == [[f"{table.url}/v1/games/{table.game_id}/moves"], []]


def test_a_move_is_shown_before_its_answer_comes_and_the_next_is_taken_after(sit):
    table, held = sit("makao", HANDS, "7H", draw_pile=["2C"]), []
    table.wait_to_follow(f"game:{table.game_id}")
    table.page.route("**/moves", lambda route: held.append((route, route.fetch())), times=1)
    table.press("draw")
    expect(table(".hand [data-card]")).to_have_count(5)
    [(route, answer)] = table.until(lambda: held, "the server's answer")
    route.fulfill(response=answer)
    table.press("pass")
    expect(table(".turn-bar")).to_contain_text("Kuba’s turn")
    assert table.moves() == [{"type": "draw"}, {"type": "pass"}]


def test_a_flood_of_notices_makes_few_reads_and_a_hidden_tab_stops_listening_to_it(server, visit):
    event = Event(server, bots=4, rounds=3, games_per_table=10)
    seen, hidden, sent = visit(f"/?tournament={event.id}"), visit("/"), []
    hidden.page.add_init_script(f"({PUT_BEHIND})(true)")
    hidden.open(f"/?tournament={event.id}").wait_to_follow(f"tournament:{event.id}")
    hidden.sockets[0].on("framesent", lambda frame: sent.append(json.loads(frame)["type"]))
    before = api_requests(hidden)
    event.do("start")
    expect(seen(".proof")).to_contain_text("mookao verify")
    expect(seen(".heading")).to_contain_text("60 of 60")
    reads = sum("/standings" in url for url in api_requests(seen))
    assert reads <= 4 + seen.page.evaluate("performance.now()") / 1500
    hidden.until(lambda: "unfollow" in sent, "the hidden tab to stop listening")
    assert api_requests(hidden) == before
    hidden.page.evaluate(PUT_BEHIND, False)
    expect(hidden(".heading")).to_contain_text("60 of 60")


def test_an_entrant_is_taken_to_its_game_even_in_a_hidden_tab(server, visit):
    event = Event(server)
    ala, _ = event.invite("Ala", "Olek")
    page = visit(f"/?tournament={event.id}#token={ala.token}")
    page.wait_to_follow("me")
    page.page.evaluate(PUT_BEHIND, True)
    event.do("start")
    assert page.query("game") in event.wait_for_games(1)


def test_a_deadline_passes_on_an_open_page(server, visit):
    club = Club(server)
    page = visit(f"/?bot={club.id}", club.add("Ala"))
    page.wait_to_follow(f"club:{club.id}")
    soon = page.page.evaluate("new Date(Date.now() + 2000).toISOString()")
    club.admin.patch(club.path, {"submissions_close_at": soon})
    expect(page("main")).to_contain_text("The deadline for bots passed")


def test_after_a_restart_the_log_has_each_event_once_and_the_tab_is_connected_again(sit, own_server):
    table = sit("makao", ["5H 6S 9D 10D", "5C 6C 8C"], "7H", at=own_server)
    game_id, gosia = table.game_id, table.as_caller()
    table.wait_to_follow(f"game:{game_id}")
    play(gosia, game_id, "5H")
    expect(table(".turn-bar")).to_contain_text("Kuba’s turn")
    own_server.kill()
    expect(table(".offline")).to_contain_text("Nothing is lost")
    own_server.start()
    gosia, kuba = gosia.at(own_server.url), table.rival.at(own_server.url)
    play(kuba, game_id, "5C")  # while the tab is still on its way back
    table.wait_to_follow(f"game:{game_id}", times=2)
    for move in ("draw", "pass"):
        gosia.move(gosia.hand(game_id), {"type": move})
    play(kuba, game_id, "6C")
    table.catch_up(kuba.game(game_id))
    expect(table(".offline")).to_be_empty()

    lines = table(".log-lines p").all_text_contents()
    assert table.cards(".log-lines")[-1] == "6C"
    table.page.reload()
    expect(table(".log-lines p")).to_have_text(lines)
    table.forgive("net::ERR_|status of 503|WebSocket")


def test_a_replaced_token_ends_an_open_page(server, visit):
    gosia = server.register("Gosia")
    game_id = gosia.create(first_seat=0)
    pages = {f"game:{game_id}": visit(f"/?game={game_id}", gosia), "me": visit("/", gosia)}
    for topic, page in pages.items():
        page.wait_to_follow(topic)
    gosia.post("/v1/players/me/token", expect=200)
    for page in pages.values():
        expect(page("main")).to_contain_text("This link no longer signs you in.")
        page.page.evaluate("dispatchEvent(new Event('online'))")
        page.page.wait_for_timeout(100)
        assert [socket.is_closed() for socket in page.sockets] == [True]
        page.forgive("401")


class Line:
    """Sits in the page's WebSockets. `fault(message)` may give an answer in the server's place."""

    def __init__(self, visitor, fault=lambda _: None):
        self.fault, self.opened, self.dead, self.asked = fault, [], [], []
        visitor.page.route_web_socket(LIVE, self._open)

    def _open(self, page):
        server = page.connect_to_server()
        self.opened.append(page)

        def pass_on(text):
            self.asked.append(json.loads(text))
            if answer := self.fault(self.asked[-1]):
                page.send(json.dumps(answer))
            else:
                server.send(text)

        page.on_message(pass_on)
        server.on_message(lambda text: page in self.dead or page.send(text))

    def follows(self):
        return sum(message["type"] == "follow" for message in self.asked)


def test_a_line_that_has_gone_silent_is_found_and_replaced(sit):
    table = sit("makao", HANDS, "7H")
    line = Line(table)
    table.page.clock.install()
    table.page.reload()
    table.until(line.follows, "the page to follow its game")
    table.wait_to_follow(f"game:{table.game_id}")
    line.dead += line.opened
    play(table.as_caller(), table.game_id, "5H")
    table.until(lambda: table.page.clock.run_for(3000) or line.follows() > 1, "a new connection")
    assert {"type": "ping"} in line.asked
    expect(table(".turn-bar")).to_contain_text("Kuba’s turn")


def test_a_topic_that_the_server_is_too_busy_for_is_asked_for_again(sit):
    table = sit("makao", HANDS, "7H")
    busy = {"type": "problem", "status": 503, "topic": f"game:{table.game_id}", "retry_after": 0.1}
    line = Line(table, lambda message: message["type"] == "follow" and line.follows() < 3 and busy)
    table.page.reload()
    table.until(lambda: line.follows() == 3, "a third try")
    assert len(line.opened) == 1


def test_a_table_plays_on_while_a_proxy_leaves_its_websocket_hanging(sit):
    table = sit("makao", HANDS, "7H")
    table.page.route_web_socket(LIVE, lambda _: None)
    table.page.reload()
    table.press("draw")
    expect(table(".hand [data-card]")).to_have_count(5)
    expect(table(".offline")).to_be_empty()


def test_a_whole_tournament_is_played_behind_a_proxy_that_forbids_websockets(server, strict_proxy, visit):
    event = Event(server, games_per_table=1, rules={"hand_size": 8, "max_moves": 6})
    [ala] = event.invite("Ala")
    wall = visit(f"/?tournament={event.id}", at=strict_proxy)
    entrant = visit(f"/?tournament={event.id}#token={ala.token}", at=strict_proxy)
    expect(wall(".field-of-entrants li")).to_have_count(1)
    event.add(bot="greedy")
    expect(wall(".field-of-entrants li")).to_have_count(2)
    event.do("start")
    game = server.anybody.game(entrant.query("game"))
    seats = {seat["seat"]: entrant for seat in game["seats"] if seat["player_id"]}
    assert play_by_clicking(server, game["id"], seats)["status"] == "finished"
    expect(entrant(".result")).to_be_visible()
    expect(wall(".proof")).to_contain_text("mookao verify")
    wall.until(lambda: len(wall.sockets) > 1, "another try at a WebSocket")
    for visitor in (wall, entrant):
        expect(visitor(".offline")).to_be_empty()
        assert visitor.heard_live == []
        visitor.forgive("WebSocket")


def test_eight_tables_work_at_once_behind_such_a_proxy(server, strict_proxy, visit):
    kuba = server.register("Kuba")
    games = [kuba.create(seats=["me", "me"]) for _ in range(8)]
    browser = visit("/", at=strict_proxy)
    tabs = []
    for game_id in games:
        if tabs:
            tabs[-1].evaluate(PUT_BEHIND, True)
        tabs.append(browser.context.new_page())
        with tabs[-1].expect_request("**wait=25*"):
            tabs[-1].goto(f"{strict_proxy.url}/?game={game_id}")
    # A stalled request would be answered only when one of the others had waited its 25 s out.
    quick = "fetch('v1/bots', {signal: AbortSignal.timeout(15000)}).then(answer => answer.status)"
    assert tabs[-1].evaluate(quick) == 200
    for game_id in games:
        kuba.move(kuba.hand(game_id), {"type": "resign"})
    for tab in tabs:
        expect(tab.locator(".result")).to_be_visible()


def test_the_manuals_example_plays_a_whole_game(visit):
    [example] = blocks("docs/live.md", "js")
    page, lines = visit("/").page, []
    page.on("console", lambda message: lines.append(message.text))
    page.evaluate(f"async () => {{{example}}}")
    eventually(lambda: page.wait_for_timeout(20) or any(line.endswith(" finished") for line in lines))
    assert [int(line.split()[0]) for line in lines] == list(range(1, len(lines) + 1))
