"""A player leaves, and comes back: later, in many tabs, or in another browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE


@pytest.mark.second_stage
def test_games_wait_come_first_and_follow_their_player_to_another_browser(server, visit):
    gosia = visit("/")
    gosia.field("Your name").fill("Gosia")
    gosia.field("Your name").press("Enter")
    first, player = gosia.query("game"), gosia.as_caller()
    assert player.game(first)["turn_seconds"] == 7 * 86_400
    gosia(".hand").wait_for()
    expect(gosia(".clock")).to_be_hidden()

    kuba = server.register("Kuba")
    his_turn = [kuba.create(seats=["me", "open"], first_seat=0) for _ in range(7)]
    for game_id in his_turn:
        player.join(game_id)
    challenge = kuba.create(seats=["me", f"player:{player.get('/v1/players/me')['id']}"])
    player.hand(first, wait=20)
    gosia.open("/")
    rows = gosia(".list-panel").first.locator("a .tag")
    expect(rows).to_have_text(["Your turn!", *["Kuba’s turn"] * 7, "A seat is kept for you"])
    expect(gosia(f'a[href*="{challenge}"]')).to_have_count(1)
    assert rows.first.bounding_box()["y"] < gosia("form").bounding_box()["y"]

    expect(gosia(".key-reminder")).to_contain_text("your key lives only in this browser")
    link = re.search(r"http\S+", gosia.download("Download the key")[1])[0]
    gosia.button("This is my own device").click()
    expect(gosia(".key-reminder")).to_be_hidden()

    # Her brother plays on the phone, and keeps his own key.
    phone = visit(link[:-3], kuba, viewport=PHONE)
    expect(phone("main")).to_contain_text("This key signs nobody in.")
    phone.forgive("401")
    phone.open(link)
    expect(phone(".signed-in")).to_contain_text("Gosia")
    assert "key" not in phone.page.url
    assert phone.as_caller().token == player.token
    phone.button("This is my own device").click()
    expect(phone(".key-reminder")).to_be_hidden()
    phone.button("Change").click()
    phone.button("I am Kuba").click()
    expect(phone(".signed-in")).to_contain_text("Kuba")

    tabs = [gosia.context.new_page() for _ in his_turn]
    sockets = {tab: [] for tab in tabs}
    for tab, game_id in zip(tabs, his_turn, strict=True):
        tab.on("websocket", lambda socket, tab=tab: sockets[tab].append(socket))
        with tab.expect_websocket():
            tab.goto(f"{server.url}/?game={game_id}")
    # A stalled request would be answered only when a long poll had waited its 25 s out.
    quick = "fetch('v1/bots', {signal: AbortSignal.timeout(15000)}).then(answer => answer.status)"
    assert tabs[-1].evaluate(quick) == 200
    for tab, game_id in ((tabs[0], his_turn[0]), (tabs[-1], his_turn[-1])):
        kuba.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})
        expect(tab.locator(".result h2")).to_have_text("You win!")
    assert [len(opened) for opened in sockets.values()] == [1] * len(tabs)
