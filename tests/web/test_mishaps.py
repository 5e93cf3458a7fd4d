import pytest
from playwright.sync_api import expect

from tests.support.browser import lose_first_answer

pytestmark = pytest.mark.second_stage

HANDS = ["5H 5S 9D 10D", "5C 6C 8C"]


def test_a_reload_keeps_the_seat_and_the_cards_picked(sit):
    table = sit("makao", HANDS, "7H")
    table.pick("5H", "5S")
    table.page.reload()
    expect(table(".hand [aria-pressed=true]")).to_have_count(2)
    table.press("play")
    expect(table(".hand [data-card]")).to_have_count(2)
    table.page.reload()
    expect(table.page.get_by_role("log").get_by_text("Gosia plays")).to_have_count(1)
    assert table.moves() == [{"type": "play", "cards": ["5H", "5S"]}]


def test_a_double_click_picks_once_and_moves_once(sit):
    table = sit("makao", HANDS, "7H", draw_pile=["2C"])
    table("[data-move=draw]").hover()
    # The slowest of double clicks: its second half lands on the Pass button that has taken Draw's place.
    table.page.mouse.down()
    table.page.mouse.up()
    table("[data-move=pass]").hover()
    table.page.mouse.down(click_count=2)
    table.page.mouse.up(click_count=2)
    table.held("5H").click()
    expect(table(".refusal")).to_contain_text("only the card you drew")
    assert table.moves() == [{"type": "draw"}]

    table.press("pass")
    table.rival.move(table.rival.hand(table.game_id, wait=20), {"type": "draw"})
    table.rival.move(table.rival.hand(table.game_id), {"type": "pass"})
    table.catch_up(table.rival.game(table.game_id))
    table.held("5H").dblclick()
    table("[data-move=play]:enabled").dblclick()
    expect(table(".hand [data-card]")).to_have_count(4)
    assert table.moves()[4:] == [{"type": "play", "cards": ["5H"]}]


def test_a_double_tap_picks_once(sit):
    table = sit("makao", HANDS, "7H")
    # As a phone that doesn't count taps sends them.
    table.held("5H").evaluate(
        """card => [1, 2].forEach(() => {
            card.dispatchEvent(new PointerEvent("pointerdown", {pointerType: "touch", bubbles: true}));
            card.dispatchEvent(new MouseEvent("click", {detail: 1, bubbles: true}));
        })"""
    )
    table.pick("5S")
    assert table.cards(".hand [aria-pressed=true]") == ["5H", "5S"]


def test_a_move_whose_answer_is_lost_is_sent_again_and_made_once(sit):
    table = sit("makao", HANDS, "7H")
    lose_first_answer(table, "**/moves")
    with table.page.expect_response("**/moves") as resent:
        table.press("draw")
    assert resent.value.ok
    expect(table(".hand [data-card]")).to_have_count(5)
    assert table.moves() == [{"type": "draw"}]
    table.forgive("ERR_FAILED")


def test_a_game_whose_creation_is_sent_twice_is_made_once(server, visit):
    player = server.register()
    home = visit("/", player)
    lose_first_answer(home, "**/v1/games")
    home.button("Play").click()
    assert [home.query("game")] == [game["id"] for game in player.get("/v1/games", mine="true")["items"]]
    home.forgive("ERR_FAILED")


def test_a_move_made_while_the_server_is_dead_lands_once_it_is_back(sit, own_server):
    table = sit("makao", HANDS, "7H", at=own_server)
    table.pick("5H")
    own_server.kill()
    table.press("play")
    expect(table(".offline")).to_contain_text("Nothing is lost")
    own_server.start()
    expect(table(".turn-bar")).to_contain_text("Kuba’s turn")
    expect(table(".offline")).to_be_empty()

    rival = table.rival.at(own_server.url)
    rival.move(rival.hand(table.game_id), {"type": "play", "cards": ["5C"]})
    expect(table(".turn-bar")).to_contain_text("Your turn!")
    assert [logged["move"]["cards"] for logged in rival.moves(table.game_id)] == [["5H"], ["5C"]]
    expect(table(".log-lines [data-card]")).to_have_count(2)
    table.forgive("net::ERR_|status of 503")


def test_a_token_that_the_server_has_forgotten_is_dropped(server, visit):
    player = server.register()
    player.delete("/v1/players/me")
    home = visit("/", player)
    home.field("Your name").fill("Gosia")
    home.button("Play").click()
    expect(home(".seat.mine")).to_contain_text("Gosia")
    home.forgive("401")


def test_a_bad_link_says_what_is_wrong(visit):
    lost = visit("/?game=../../nothing&lang=pl")
    expect(lost("main")).to_contain_text("Niczego tu nie ma.")
    lost.open("/?tournament=x#token=nieważny")
    expect(lost("main")).to_contain_text("This link no longer signs you in.")
    lost.forgive("40[14]")


def test_the_home_page_leads_back_to_a_live_game_while_ended_ones_cannot_be_listed(server, visit):
    gosia = server.register("Gosia")
    live, ended = gosia.create(seats=["me", "me"]), gosia.create(seats=["me", "me"])
    gosia.delete(f"/v1/games/{ended}")
    home = visit("/healthz", gosia)
    with_ended = "**/v1/games?mine=true&limit=*"
    home.page.route(with_ended, lambda route: route.fulfill(status=503))
    home.open("/")
    expect(home(f'a[href*="{live}"]')).to_be_visible()
    home.page.unroute(with_ended)
    expect(home(f'a[href*="{ended}"]')).to_be_visible()
    home.forgive("503|favicon")
