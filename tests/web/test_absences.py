"""Dropping out and coming back, saying no to a challenge, and checking in."""

import pytest
from playwright.sync_api import expect

from mookao.clock import now_ms
from mookao.rules.times import write_time
from tests.support.browser import PHONE
from tests.support.tournaments import Event

pytestmark = pytest.mark.second_stage


def test_a_stand_in_shows_at_the_table_until_its_holder_is_back(server, visit):
    ala, olek = server.register("Ala"), server.register("Olek")
    setup = {"hands": [["6H", "9S", "10S"], ["9C", "10C"]], "top": "5H"}
    # The house bot after her pauses for a minute, so the game stands still once her stand-in has moved.
    game_id = ala.create(
        "makao",
        ["me", "bot:greedy"],
        setup=setup,
        first_seat=0,
        turn_seconds=0.1,
        pace_ms=60_000,
        stand_in="greedy",
    )
    hers, his = visit(f"/?game={game_id}", ala, viewport=PHONE), visit(f"/?game={game_id}", olek)
    expect(hers("main")).to_contain_text("a bot is playing for you")
    expect(his(".stood-in")).to_have_count(1)
    hers.check_access("[data-move=return]")
    hers.press("return")
    expect(his(".stood-in")).to_have_count(0)
    expect(hers("[data-move=return]")).to_have_count(0)
    assert ala.game(game_id)["table"]["standing_in"] == [False, False]


def test_a_challenge_is_declined_from_the_first_page_and_the_challenger_is_told(server, visit):
    ala, olek = server.register("Ala"), server.register("Olek")
    game_id = ala.create("makao", ["me", f"player:{olek.id}"])
    hers, his = visit(f"/?game={game_id}", ala), visit("/", olek, viewport=PHONE)
    his.check_access(".decline")
    his.button("No, thanks").click()
    expect(hers("main")).to_contain_text("The invitation was declined")
    expect(his(".decline")).to_have_count(0)


def test_an_entrant_checks_in_on_the_tournaments_page(server, visit):
    event = Event(server, starts_at=write_time(now_ms() + 1_200_000), check_in_minutes=30)
    ala, _ = event.invite("Ala", "Olek")
    hers = visit(f"/?tournament={event.id}", ala)
    hers.button("Check in").click()
    expect(hers(".greeting")).to_contain_text("You’re in")
    assert event.checked_in() == {"Ala"}
    event.organiser.delete(event.path)
