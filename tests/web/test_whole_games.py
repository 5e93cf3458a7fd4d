import pytest
from playwright.sync_api import expect

from tests.support.browser import MARKUP, PHONE, play_by_clicking


@pytest.mark.parametrize(("ruleset", "seed"), [("mookao", "1"), ("makao", "1")])
@pytest.mark.second_stage
def test_two_browsers_and_a_bot_play_to_the_end_by_clicking(server, visit, ruleset, seed):
    host = server.register("Gosia")
    game_id = host.create(ruleset, ["me", "open", "bot:greedy"], seed=seed, first_seat=0)
    gosia = visit(f"/?game={game_id}", host, reduced_motion="no-preference")
    kuba = visit(gosia.field("Invitation link").input_value(), viewport=PHONE, locale="pl-PL")
    kuba.field("Twoje imię").fill("Kuba")
    kuba.button("Dołącz").click()
    kuba(".hand").wait_for()

    game = play_by_clicking(server, game_id, {0: gosia, 1: kuba})

    assert game["result"]["reason"] == "went_out"
    moves = server.anybody.moves(game_id)
    assert {move["seat"] for move in moves if move["move"]["type"] == "play"} == {0, 1, 2}
    assert not any(move["auto"] for move in moves)
    winner = game["result"]["places"].index(1)
    expect(gosia(".result h2")).to_have_text(["You win!", "Kuba wins!", "Hen wins!"][winner])
    expect(kuba(".result h2")).to_have_text(["Wygrywa Gosia!", "Wygrywasz!", "Wygrywa Kurka!"][winner])

    gosia.button("Rematch").click()
    expect(kuba(".result")).to_contain_text("Ktoś chce rewanżu!")
    kuba.button("Rewanż").click()
    expect(kuba(".hand")).to_be_visible()
    expect(gosia(".hand")).to_be_visible()
    assert gosia.query("game") == kuba.query("game") == server.anybody.game(game_id)["next_game_id"]


def test_a_name_and_one_click_start_one_game_against_bots(server, visit):
    gosia = visit("/")
    gosia.field("Your name").fill("Gosia")
    gosia.button("Play").dblclick()
    expect(gosia(".hand [data-card]")).to_have_count(7)
    [game] = gosia.as_caller().get("/v1/games", mine="true")["items"]
    assert [(seat["name"], seat["bot"]) for seat in game["seats"]] == [("Gosia", None)] + [
        ("greedy",) * 2
    ] * 2
    assert sorted(gosia.cards(".hand")) == sorted(gosia.as_caller().hand(game["id"])["cards"])


@pytest.mark.second_stage
def test_the_form_sets_the_seats_the_house_rules_and_a_join_code(server, visit):
    host = visit("/")
    host.field("Your name").fill(MARKUP)
    host.page.get_by_role("radio", name="Makao").check()
    host.button("Friends: more").click()
    host.button("Friends: more").click()
    host.button("Bots: fewer").click()
    host.page.get_by_text("House rules and settings").click()
    host.field("Cards dealt").fill("3")
    host("[name='rules.preset']").select_option("popular")
    host.field("Play on for places").uncheck()
    host.field("Code to join").fill("żółw & co")
    host.button("Play").click()

    game = server.anybody.game(host.query("game"))
    assert [seat["name"] for seat in game["seats"]] == [MARKUP, None, None, "greedy"]
    assert game["rules"].items() >= {"queen": "wild", "jokers": 0, "hand_size": 3, "play_on": False}.items()

    stranger = visit(f"/?game={game['id']}")
    stranger.field("Your name").fill("Obcy")
    stranger.field("Code to join").fill("guess")
    stranger.button("Join").click()
    expect(stranger(".notice[role=alert]")).to_have_text("That isn’t the right code.")
    expect(stranger(".lobby-seats")).to_contain_text(MARKUP)
    stranger.forgive("403")

    stranger.open(host.field("Invitation link").input_value())
    expect(stranger.field("Code to join")).to_have_count(0)
    stranger.button("Join").click()
    expect(host(".lobby-seats")).to_contain_text("Obcy")
    host.button("Seat a bot").click()
    expect(host(".seats")).to_contain_text(MARKUP)
    expect(stranger(".hand [data-card]").first).to_be_visible()


@pytest.mark.second_stage
def test_owners_of_a_printed_deck_can_name_their_own_special_cards(server, visit):
    host = visit("/", server.register())
    host.page.get_by_text("House rules and settings").click()
    host.page.get_by_text("Your own special cards").click()
    host.page.get_by_role("combobox", name="red 0 star").select_option("swap")
    host.page.get_by_role("combobox", name="red 0 heart").select_option("")
    host.button("Play").click()
    effects = server.anybody.game(host.query("game"))["rules"]["effects"]
    assert (effects["red-0-star"], effects["blue-3-heart"], len(effects)) == ("swap", "swap", 28)
    assert "red-0-heart" not in effects


def test_the_longest_moo_starts(server, visit):
    host = server.register()
    game_id = host.create("mookao", ["me", "open"], moo_ms=400)
    guest = visit(f"/?game={game_id}", server.register())
    guest.button("Join").focus()
    guest.page.keyboard.down("Space")
    expect(guest(".moo-button")).to_contain_text("Mooooo")
    guest.page.keyboard.up("Space")
    expect(guest(".turn-bar")).to_contain_text("Your turn!")
    assert host.game(game_id)["table"]["hand_sizes"] == [6, 7]


def test_a_game_that_is_called_off_says_so_to_those_who_waited(server, visit):
    host = server.register()
    game_id = host.create("makao", ["me", "open"])
    guest, creator = visit(f"/?game={game_id}"), visit(f"/?game={game_id}", host)
    creator.button("Call it off").click()
    creator.confirm()
    expect(guest(".result h2")).to_have_text("This game was called off")
    expect(creator(".game-lists")).to_be_attached()
