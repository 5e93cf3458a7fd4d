"""Wherever somebody could be left stuck or misled, there is a way on."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.clubs import Club
from tests.support.processes import eventually

pytestmark = pytest.mark.second_stage

RESIGN = {"move": {"type": "resign"}}


def resign(player, game_id):
    player.post(f"/v1/games/{game_id}/moves", RESIGN)


def game_of(player):
    return eventually(lambda: player.get("/v1/games", mine="true", status="playing")["items"], "a game")[0][
        "id"
    ]


def test_two_children_share_a_lobby_and_a_rematch_that_is_called_off(server, visit):
    ola = visit("/", locale="pl-PL")
    ola.page.get_by_role("radio", name="Makao").check()
    ola.page.get_by_role("button", name="Graj", exact=True).click()
    assert ola.field("Twoje imię").evaluate("input => input.validationMessage") == "Wypełnij to pole."
    ola.field("Twoje imię").fill("\u200b")
    ola.field("Twoje imię").press("Enter")
    assert re.fullmatch(
        r"Imię lub nazwa .*\s+Szczegóły po angielsku\s*", eventually(ola("[role=alert]").inner_text)
    )
    ola.forgive("422")
    ola.field("Twoje imię").fill("Ola")
    ola.page.get_by_label("Boty", exact=True).fill("0")
    ola.button("Znajomi: więcej").click()
    ola.page.get_by_text("Zasady domowe i ustawienia").click()
    ola.field("Kod do gry").fill("żółw")
    ola("[name=bot]").select_option("random")
    ola.page.get_by_role("button", name="Graj", exact=True).click()
    game_id, hers = ola.query("game"), ola.as_caller()

    ola.open("/")(".list-panel a").first.click()
    invitation = ola.field("Link z zaproszeniem").input_value()
    assert invitation == f"{server.url}/?game={game_id}#code=%C5%BC%C3%B3%C5%82w"
    expect(ola(".lobby")).to_contain_text("Towarzyska")
    ola.button("Posadź bota").click()
    eventually(
        lambda: [seat["bot"] for seat in hers.game(game_id)["seats"]] == [None, "random", None], "the bot"
    )

    kuba = visit(invitation, locale="pl-PL")
    kuba.field("Twoje imię").fill("Kuba")
    kuba.button("Dołącz").click()
    expect(kuba(".seat.mine")).to_contain_text("Kuba")
    his = kuba.as_caller()
    for player in (hers, his):
        resign(player, game_id)

    called_off = hers.post(f"/v1/games/{game_id}/rematch")["game_id"]
    expect(kuba(".result")).to_contain_text("Ktoś chce rewanżu!")
    hers.delete(f"/v1/games/{called_off}")
    expect(kuba(".result")).not_to_contain_text("Ktoś chce rewanżu!")
    kuba.button("Rewanż").click()
    expect(ola(".result")).to_contain_text("Ktoś chce rewanżu!")
    assert hers.post(f"/v1/games/{game_id}/rematch")["status"] == "playing"
    expect(kuba(".hand")).to_be_visible()


def test_a_rated_game_says_so_says_what_it_changed_and_is_queued_for_once(server, visit):
    club = Club(server)  # for a queue that no other test is in
    ola, kuba = club.add("Ola"), club.add("Kuba")
    game_id = club.match(ola, ruleset="mookao")["game_id"]
    table = visit(f"/?club={club.id}", ola, viewport=PHONE)
    table.button("Find a game in the club").click()
    assert table.query("game") == game_id
    expect(table(".lobby .tag")).to_have_text("Rated")
    club.match(kuba, ruleset="mookao")
    resign(kuba, game_id)
    after = eventually(lambda: ola.get(f"/v1/games/{game_id}/ratings")["items"], "the ratings")[0]["after"]
    expect(table(".rating-note")).to_have_text(f"Rated Your rating: 0.0 → {after:.1f}")
    expect(table.button("Another rated game")).to_be_visible()


def test_a_pupil_looks_at_the_standings_is_led_out_of_a_replay_and_is_told_when_she_is_out(server, visit):
    teacher, *pupils = (server.register(f"Pupil {number}") for number in range(5))
    asked = {"name": "Cup", "ruleset": "makao", "table_size": 2, "format": "knockout", "entry": "open"}
    cup = teacher.post("/v1/tournaments", asked)["id"]
    path, ola = f"/v1/tournaments/{cup}", pupils[0]
    for pupil in pupils:
        pupil.post(f"{path}/entrants", {})
    phone = visit(f"/?tournament={cup}", ola, viewport=PHONE)
    phone.button("Leave the tournament").click()
    phone.confirm()
    phone.button("Enter again").click()
    expect(phone(".greeting")).to_contain_text("You’re in.")

    teacher.post(f"{path}/start", expect=200)
    first = phone.query("game")
    phone.page.get_by_role("link", name="Standings").click()
    expect(phone.page.get_by_role("link", name="To your game")).to_be_visible()
    teacher.post(f"{path}/pause", expect=200)
    resign(ola, first)
    phone.open(f"/?game={first}&replay")(".open-hand").first.wait_for()
    teacher.post(f"{path}/resume", expect=200)
    phone(".hand").wait_for()
    assert phone.query("game") == game_of(ola) != first

    resign(ola, game_of(ola))  # while the other table still plays
    phone.open(f"/?tournament={cup}")
    expect(phone(".greeting")).to_contain_text("You are knocked out")


def test_a_long_list_goes_on(server, visit):
    teacher = server.register()
    for number in range(21):
        teacher.post(
            "/v1/tournaments", {"name": f"Cup {number}", "ruleset": "makao", "table_size": 2, "rounds": 1}
        )
    mine = visit("/?tournaments", teacher)(".list-panel").first
    expect(mine.locator("li")).to_have_count(20)
    mine.get_by_role("button", name="Show more").click()
    expect(mine.locator("li")).to_have_count(21)
    expect(mine.get_by_role("button")).to_be_hidden()


def test_the_hand_and_its_buttons_are_in_sight_on_short_screens(sit):
    hand = "red-1-star red-2-star red-3-star blue-0-star blue-4-star green-1-star yellow-2-star"
    table = sit("mookao", [hand, "red-2-heart", "red-3-heart"], "red-4-square")
    for width, height in (
        (360, 560),
        (640, 360),
        (568, 320),
        (844, 390),
        (1120, 640),
        (1366, 650),
        (1024, 600),
    ):
        table.page.set_viewport_size({"width": width, "height": height})
        assert table.out_of_sight(".hand .card, .actions .button, .discards, .seat, .turn-bar") == [], (
            width,
            height,
        )
        assert not table.scrolls_sideways()
