from playwright.sync_api import expect

from tests.support.browser import PHONE

RIVAL = "green-1-star green-1-heart green-0-heart"


def test_cards_go_down_in_the_order_picked_and_a_joker_and_a_demand_are_named(sit):
    table = sit("makao", ["JH JS JC JOKER 5D 6D", "8C 9C"], "7H")
    table.pick("JH", "JC", "JS")
    table.held("JC").click()
    table.held("JOKER").click()
    table('dialog [data-card="JOKER:JD"]').click()
    expect(table.held("JOKER:JD")).to_contain_text("3")
    table.press("play")
    table("dialog").get_by_role("button", name="8", exact=True).click()
    expect(table(".pending")).to_contain_text("Demand: 8")
    assert table.moves() == [{"type": "play", "cards": ["JH", "JS", "JOKER:JD"], "demand": "8"}]
    assert table.cards(".discards")[-1] == "JOKER:JD"
    expect(table(".turn-bar")).to_contain_text("Kuba’s turn")


def test_a_special_card_acts_only_when_mooed_and_shows_its_line(sit):
    hands = ["red-3-square red-4-heart blue-0-star blue-4-star", "red-1-star blue-1-heart blue-0-heart"]
    table = sit("mookao", hands, "red-2-star", locale="pl")
    table.pick("red-3-square:draw_two")
    table.button("Po cichu").click()
    expect(table(".turn-bar")).to_contain_text("Gra Kuba")
    assert table.rival.game(table.game_id)["table"]["hand_sizes"] == [3, 3]
    table.rival.move(table.rival.hand(table.game_id))

    expect(table(".turn-bar")).to_contain_text("Twój ruch!")
    table.pick("red-4-heart:draw_two")
    table.button("Muuusisz dobrać 2 karty!").click()
    expect(table(".bubble")).to_have_text("Muuusisz dobrać 2 karty!")
    expect(table("[data-seat='1']")).to_contain_text("4 karty")


def test_a_swap_asks_for_its_target(sit):
    hands = ["blue-3-heart red-0-star red-2-heart", RIVAL, "yellow-1-star yellow-2-star"]
    table = sit("mookao", hands, "blue-0-star")
    table.pick("blue-3-heart:swap")
    table.press("moo")
    table("dialog .tile").filter(has_text="Kuba 3").click()
    expect(table.held("yellow-1-star")).to_be_visible()
    assert table.cards(".hand") == ["yellow-1-star", "yellow-2-star"]


def test_a_refusal_is_explained_in_the_players_language_and_changes_nothing(sit):
    table = sit("mookao", ["red-0-star blue-2-square yellow-4-heart", RIVAL], "red-2-triangle", locale="pl")
    table.held("yellow-4-heart").click()
    expect(table(".refusal")).to_contain_text("Ta karta nie pasuje do karty na wierzchu. Pasują:")
    table(".draw-pile").click()
    expect(table(".refusal")).to_have_text("Masz pasującą kartę, więc ją zagraj!")
    table.pick("red-0-star")
    table.held("blue-2-square").click()
    expect(table(".refusal")).to_contain_text("Wszystkie muszą pasować w ten sam sposób.")
    assert table.moves() == []


def test_a_forbidden_pair_waits_for_its_third_card(sit):
    table = sit("makao", ["7D 7C 7S 9S 10S", "8C 9C"], "7H", rules={"pairs": False})
    table.pick("7D", "7C")
    expect(table(".refusal")).to_contain_text("No pairs")
    expect(table("[data-move=play]")).to_be_disabled()
    table.pick("7S")
    expect(table("[data-move=play]")).to_be_enabled()


def test_buttons_call_late_catch_and_cheer(sit):
    table = sit("mookao", ["red-0-star red-2-heart", "red-1-star blue-1-heart"], "red-2-star")
    table.pick("red-0-star")
    table.press("play")
    expect(table(".hint")).to_contain_text("Call, quick!")
    table.button("MuuKao!").click()
    expect(table(".bubble")).to_have_text("MuuKao!")

    table.rival.move(table.rival.hand(table.game_id), {"type": "play", "cards": ["red-1-star"]})
    table.button("Catch Kuba!").click()
    expect(table("[data-seat='1']")).to_contain_text("4 cards")

    table.pick("red-2-heart")
    table.button("Po MuuKale!").click()
    expect(table(".bubble")).to_have_text("Po MuuKale!")
    expect(table(".cow.dancing")).to_be_visible()
    assert [move["type"] for move in table.moves()] == ["play", "call", "play", "catch", "play"]
    assert table.page.evaluate("document.getAnimations().length") == 0  # this visitor asked for less motion


def test_resigning_asks_first(sit):
    table = sit("makao", ["5H 6H", "8C 9C"], "7H")
    table.button("Resign").click()
    table.button("Never mind").click()
    assert table.moves() == []
    table.button("Resign").click()
    table("dialog").get_by_role("button", name="Resign").click()
    expect(table(".result h2")).to_have_text("Kuba wins!")


def test_a_turn_can_be_played_by_keyboard_alone(sit):
    table = sit("makao", ["5C 9S AH AS", "8C 9C"], "7H")
    keys = table.page.keyboard

    def tab_to(selector):
        for _ in range(12):
            if table(f"{selector}:focus").count():
                return
            keys.press("Tab")
        raise AssertionError(f"Tab never reaches {selector}")

    tab_to(".hand .fits")
    keys.press("Space")
    expect(table.held("AH")).to_have_attribute("aria-pressed", "true")
    keys.press("ArrowRight")
    keys.press("Enter")
    expect(table.held("AS")).to_have_attribute("aria-pressed", "true")
    tab_to("[data-move=play]")
    keys.press("Enter")
    table("dialog").wait_for()
    tab_to("[aria-label=spades]")
    keys.press("Enter")
    expect(table.page.get_by_role("log")).to_contain_text("I demand: spades!")
    assert table.moves() == [{"type": "play", "cards": ["AH", "AS"], "demand": "S"}]
    expect(table(".hand :focus")).to_have_count(1)


def test_the_clock_is_the_servers_even_when_the_phones_is_wrong(server, visit):
    player = server.register()
    game_id = player.create("makao", ["me", "bot:greedy"], first_seat=0, turn_seconds=3000)
    table = visit("/", player)
    table.page.clock.install(time=1_000_000_000)
    table.open(f"/?game={game_id}")
    expect(table.page.get_by_role("timer")).to_contain_text("49:")


def test_a_phone_holds_25_cards_and_32_seats(sit):
    hand = " ".join(rank + suit for rank in ["2", "4", "10", "J", "Q", "K"] for suit in "HDCS") + " JOKER"
    others = [rank + suit for rank in "356789A3" for suit in "HDCS"][:31]
    table = sit("makao", [hand, *others], "7H", viewport=PHONE)
    boxes = table(".hand button, .seat, .discards, .actions").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) == 25 + 32 + 2
    assert all(box["left"] >= 0 and box["right"] <= 360 and box["bottom"] <= 640 for box in boxes)
    assert min(min(box["width"], box["height"]) for box in boxes) >= 24
    assert not table.scrolls_sideways()
