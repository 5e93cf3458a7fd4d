"""A newcomer learns both games from the site alone."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE

SHORT_PHONE = {"width": 360, "height": 560}


@pytest.mark.second_stage
def test_a_child_wins_her_first_game_by_pressing_what_is_pointed_at_and_then_reads_the_rules(server, visit):
    zosia = visit("/", viewport=SHORT_PHONE, locale="pl-PL")
    zosia.button("Jak grać").click()
    expect(zosia("dialog h2")).to_have_text("Jak grać w MooKao")
    assert "green-2-star:swap" in zosia.cards(".guide")
    zosia.check_access(".guide")
    zosia.button("Zamknij").click()

    def without_pauses(route):
        route.continue_(post_data=route.request.post_data_json | {"pace_ms": 0})

    zosia.page.route("**/v1/games", without_pauses, times=1)
    zosia.field("Twoje imię").fill("Zosia")
    zosia.button("Moja pierwsza gra").click()
    turns = (
        "kolor połóż, cyfrę połóż, symbol połóż, Dobierz, cyfrę Mucz, kolor razem połóż, cyfrę Zawołaj połóż"
    )
    for words in f"{turns}, kolor Ostatnia".replace(",", "").split():
        expect(zosia(".hint")).to_contain_text(words)
        assert zosia.out_of_sight(".hand .card, .actions .button, .discards") == []
        zosia(".pointed").click()
    expect(zosia(".result h2")).to_have_text("Wygrywasz!")
    assert [event["type"] for event in server.anybody.events(zosia.query("game"))].count("called") == 1

    # Makao, under the house rules that the form has, and then that the table has.
    zosia.page.get_by_role("link", name="Nowa gra").click()
    zosia.page.get_by_role("radio", name="Makao").check()
    expect(zosia.button("Moja pierwsza gra")).to_be_hidden()
    zosia.page.get_by_text("Zasady domowe i ustawienia").click()
    zosia.field("Karty na start").fill("3")
    zosia("[name='rules.preset']").select_option("popular")
    zosia.button("Znajomi: więcej").click()
    for place in ("form", ".lobby", ".meadow"):
        zosia(place).get_by_role("button", name="Jak grać").click()
        expect(zosia(".guide")).to_contain_text("Każdy dostaje 3 karty")
        expect(zosia(".guide")).to_contain_text("Pierwsza karta ratuje")
        assert {"KH", "KS"} <= set(zosia.cards(".guide")) - {"JOKER"} == set(zosia.cards(".guide"))
        zosia.button("Zamknij").click()
        if place != ".meadow":
            zosia.page.get_by_role(
                "button", name="Graj" if place == "form" else "Posadź bota", exact=True
            ).click()
    assert server.anybody.game(zosia.query("game"))["turn_seconds"] == 7 * 86_400, (
        "now it is against bots alone"
    )


def test_a_refusal_names_what_would_do_and_a_penalty_says_what_it_costs(sit):
    table = sit(
        "makao",
        ["QS 2H 5D 9C", "KH 3S 8C 8D"],
        "7H",
        first_seat=1,
        draw_pile=["6C"],
        rules={"first_card_saves": True},
    )
    table.rival.move(table.rival.hand(table.game_id), {"type": "play", "cards": ["KH"]})
    expect(table("[data-move=draw]")).to_have_text("Draw 1 of 5")
    table.held("QS").click()
    expect(table(".refusal")).to_contain_text("These would do:")
    assert table.cards(".refusal") == ["QH", "JOKER"]
    table.press("draw")
    expect(table(".hint")).to_have_text("This card doesn’t save you. Pass, and draw 4 more.")
    expect(table("[data-move=pass]")).to_have_text("Pass: draw 4")
    table.press("pass")
    for move in ("draw", "pass"):
        table.rival.move(table.rival.hand(table.game_id, wait=20), {"type": move})
    table.catch_up(table.rival.game(table.game_id))
    table.held("9C").first.click()
    expect(table(".refusal")).to_contain_text("These would do: hearts, any king")


@pytest.mark.second_stage
def test_a_catch_stays_in_sight_after_the_bots_move_and_a_last_card_announces_nothing(server, visit):
    ola, last = server.register("Ola"), "green-2-square:draw_two"
    hands = [["red-1-star", last], ["red-2-heart", "blue-0-star", "blue-4-star", "yellow-3-star"]]
    setup = {
        "hands": hands,
        "top": "red-3-star",
        "draw_pile": ["blue-1-heart", "blue-3-star", "blue-4-heart"],
    }
    table = visit(f"/?game={ola.create('mookao', setup=setup)}", ola, viewport=PHONE)
    table.pick("red-1-star")
    table.press("play")
    expect(table(".my-news")).to_contain_text("Piggy caught you: you didn’t call! You draw 3 cards:")
    expect(table(".my-news")).to_contain_text("Piggy plays")
    assert table.cards(".my-news")[:3] == setup["draw_pile"]

    game_id = ola.create("mookao", setup={"hands": [[last], hands[1]], "top": "green-1-star"})
    table.open(f"/?game={game_id}")(".hand").wait_for()
    ola.move(ola.hand(game_id), {"type": "play", "cards": [last], "moo": True})  # as any listed move does
    expect(table(".result h2")).to_have_text("You win!")
    expect(table("main")).not_to_contain_text("mooost")
