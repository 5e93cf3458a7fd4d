"""Makao's house rules in the form and at the table."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.house_rules import HOUSE_RULES
from tests.support.pools import resign

pytestmark = pytest.mark.second_stage

RIVAL = "8C 9C 10C"


def open_makaos_rules(visitor):
    visitor("[name=ruleset][value=makao]").check()
    visitor(".new-game > details > summary").click()


@pytest.mark.parametrize("locale", ["en-GB", "pl"])
def test_every_option_has_an_example_that_follows_the_choice(server, visit, locale):
    zosia = visit("/", locale=locale, viewport=PHONE)
    open_makaos_rules(zosia)
    [makao] = [one for one in server.anybody.get("/v1/rulesets")["items"] if one["name"] == "makao"]
    examples = zosia(".house-rule small").all_text_contents()
    assert len(set(filter(None, examples))) == len(makao["options"])
    assert "_" not in zosia(".house-rules").inner_text()
    zosia("[name='rules.queen']").select_option("wild_cancel")
    expect(zosia(".house-rule:has([name='rules.queen']) small")).to_contain_text("Q♣")
    zosia.check_access(".own-rules button")


def test_the_next_game_starts_from_the_last_tables_rules_until_they_are_reset(server, visit):
    zosia = visit("/", server.register("Zosia"))
    open_makaos_rules(zosia)
    zosia("[name='rules.queen']").select_option("wild_cancel")
    for name, value in HOUSE_RULES.items():
        if name != "queen":
            zosia(f"[name='rules.{name}']").set_checked(value)

    def rules_of_the_next_game():
        zosia.button("Play").click()
        rules = server.anybody.game(zosia.query("game"))["rules"]
        zosia.open("/")
        return rules

    assert rules_of_the_next_game().items() >= HOUSE_RULES.items()
    expect(zosia(".own-rules")).to_contain_text("Runs (“schodki”)")
    assert rules_of_the_next_game().items() >= HOUSE_RULES.items()
    zosia.button("Use the usual rules").click()
    assert not rules_of_the_next_game().items() & HOUSE_RULES.items()
    expect(zosia(".own-rules")).to_be_hidden()


def test_a_guest_who_goes_on_to_a_new_game_takes_the_tables_rules_along(server, visit):
    host, guest = server.register("Kuba"), server.register("Gosia")
    guest.join(game_id := host.create("makao", ["me", "open"], rules={"runs": True}))
    table = visit(f"/?game={game_id}", guest)
    resign(host, game_id)
    table.page.get_by_role("link", name="New game").click()
    expect(table(".own-rules")).to_contain_text("Runs (“schodki”)")


def test_a_run_is_picked_by_its_ends_and_its_top_card_makes_the_demand(sit):
    table = sit("makao", ["8H 9H 10H JH 8S 2S", RIVAL], "5H", rules=HOUSE_RULES)
    table.pick("8H", "JH")
    expect(table(".hand [aria-pressed=true]")).to_have_count(4)
    table.held("9H").click()  # the cards above it can't do without it
    expect(table(".hand [aria-pressed=true]")).to_have_count(1)
    table.held("2S").click()
    expect(table(".refusal")).to_contain_text("one rank, or a run")
    table.pick("JH")
    table.press("play")
    expect(table("dialog").get_by_role("button", name="K", exact=True)).to_have_count(0)
    table("dialog").get_by_role("button", name="8", exact=True).click()
    expect(table(".pending")).to_contain_text("Demand: 8")
    assert table.moves() == [{"type": "play", "cards": ["8H", "9H", "10H", "JH"], "demand": "8"}]


def test_a_joker_fills_a_gap_in_a_run(sit):
    table = sit("makao", ["6H JOKER 8H 2S 3S", RIVAL], "5H", rules=HOUSE_RULES)
    table.pick("6H")
    table.held("JOKER").click()
    table('dialog [data-card="JOKER:7H"]').click()
    table.pick("8H")
    table.press("play")
    expect(table(".turn-bar")).to_contain_text("Kuba’s turn")
    assert table.moves() == [{"type": "play", "cards": ["6H", "JOKER:7H", "8H"]}]


def test_a_plain_king_blocks_alone_and_the_table_says_so(sit):
    table = sit("makao", ["KD KC 2S 3S", "KH 9C 10C"], "5H", first_seat=1, rules=HOUSE_RULES)
    table.rival.move(table.rival.hand(table.game_id), {"type": "play", "cards": ["KH"]})
    expect(table(".hand .fits")).to_have_count(2)
    table.pick("KD")
    table.held("KC").click()
    expect(table(".refusal")).to_contain_text("only on his own")
    table.press("play")
    expect(table(".turn-bar")).to_contain_text("Kuba’s turn")
    assert table.rival.game(table.game_id)["table"]["pending"] is None


@pytest.mark.parametrize("remembers", [True, False])
def test_po_makale_is_the_players_to_remember(sit, remembers):
    table = sit("makao", ["2H", RIVAL], "5H", rules=HOUSE_RULES)
    table.pick("2H")
    expect(table("[data-move=call]")).to_contain_text("Po makale!")
    if remembers:
        table.press("call")
        expect(table("[data-move=call]")).to_have_attribute("aria-pressed", "true")
    table.press("play")
    if remembers:
        expect(table.page.get_by_role("heading", name="You win!")).to_be_visible()
    else:
        expect(table(".hand button")).to_have_count(5)
        expect(table("main")).to_contain_text("You didn’t call with your last card!")
        expect(table(".pending")).to_contain_text("2")
