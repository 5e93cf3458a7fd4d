"""axe-core finds nothing on any screen, and none is wider than a phone. Tournaments are in their own file."""

import pytest

from tests.support.browser import DESKTOP, PHONE

LONG_NAME = "W" * 64


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
@pytest.mark.second_stage
def test_every_screen_of_a_game_is_open_to_everyone(server, visit, viewport):
    player, rival = server.register(), server.register(LONG_NAME)
    hands = [["JH", "JOKER", "5D"], ["2H", "9C"]]
    game_id = rival.create(
        "makao", ["open", "me"], setup={"hands": hands, "top": "7H"}, first_seat=1, listed=True
    )

    visitor = visit("/", player, viewport=viewport)
    visitor.page.get_by_text("House rules and settings").click()
    visitor.check_access(".game-lists a")
    visitor.open(f"/?game={game_id}").check_access(".lobby")

    visitor.button("Join").click()
    rival.move(rival.hand(game_id, wait=20), {"type": "play", "cards": ["2H"]})
    visitor.held("5D").click()
    visitor.check_access(".refusal")
    visitor.held("JOKER").click()
    visitor.check_access("dialog")

    rival.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})
    visitor.check_access(".result")
    visitor.page.get_by_role("link", name="Replay").click()
    visitor.check_access(".open-hand")


def test_colours_differ_in_pattern_as_well_as_hue_and_cards_are_named(sit):
    table = sit("mookao", ["red-0-star green-1-star yellow-1-star blue-3-heart", "red-1-star"], "blue-0-star")
    table.pick("blue-3-heart:swap")
    patterns = table(".hand .card").evaluate_all(
        "cards => cards.map(card => getComputedStyle(card).backgroundImage.split('(')[0])"
    )
    assert len(set(patterns)) == 4
    assert table.button("blue 3 heart (swap hands)").get_attribute("aria-pressed") == "true"
    table.check_access("[data-move=moo]")
