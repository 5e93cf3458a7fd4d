"""The pages say what happened, and dialogs say what will."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import MARKUP, PHONE
from tests.support.clubs import Club
from tests.support.ladders import Host, Ladder
from tests.support.pools import resign
from tests.support.server import Caller
from tests.support.tournaments import Event

pytestmark = pytest.mark.second_stage

CLASS_LIST = "Nr albumu,Imię i nazwisko\n412301,Anna Nowak\n412302,Anna Nowak\n412303,Olek Bąk\n".encode()


def test_a_teachers_afternoon_with_namesakes_a_house_bot_a_void_and_a_withdrawal(server, visit):
    desk = visit("/?tournaments")
    desk.field("Tournament’s name").fill("Klasa 3B")
    desk.field("Your name").fill("Ms Kowalska")
    desk.page.get_by_role("spinbutton", name="Seats at a table").fill("4")
    desk.field("Rounds").fill("2")
    desk.button("Create").click()
    cup, teacher = desk.query("tournament"), desk.as_caller()
    desk.upload(CLASS_LIST)
    desk.button("Enter 3 players").click()
    desk.button("Add a bot").click()
    expect(desk(".entrants li")).to_have_count(4)
    desk.page.evaluate("window.print = () => {}")
    desk.button("Print the links").click()
    expect(desk(".slip .number")).to_have_text(["412301", "412302", "412303"])
    links = desk(".slip small").all_text_contents()
    desk.button("Link for Anna Nowak (2) [412302]").click()
    expect(desk.field("Link")).to_have_value(links[1])
    desk.button("Close").click()
    desk.button("Start").click()
    desk.confirm()

    anna = visit(links[0], viewport=PHONE)
    game_id = anna.query("game")
    names = ["Anna Nowak", "Anna Nowak (2)", "Olek Bąk", "greedy"]
    anna(".hand").wait_for()
    assert sorted(anna(".seat bdi").all_text_contents()) == names
    teacher.post(f"/v1/tournaments/{cup}/pause", expect=200)
    for link in links[1:]:
        resign(Caller(server.url, link.partition("#token=")[2]), game_id)
    anna.button("Resign").click()
    expect(anna("dialog")).to_contain_text("that result counts. This can’t be undone.")
    anna.confirm()
    watcher = visit(f"/?game={game_id}")
    expect(watcher(".result h2")).to_have_text("greedy wins!")

    desk.button("Void a game at table 1").click()
    expect(desk("dialog")).to_contain_text("This can’t be undone.")
    desk("[name=reason]").fill(MARKUP)
    desk.button("Void it").click()
    expect(desk(".void-note")).to_have_text(f"Game 1 is void: {MARKUP}")
    expect(watcher(".result")).to_contain_text(f"This game was voidedThe organiser’s reason: {MARKUP}")
    expect(watcher(".medal, .party .cow")).to_have_count(0)
    watcher.page.get_by_role("link", name="Replay").click()
    watcher.button("To the end").click()
    expect(watcher(".replay-controls .warning")).to_contain_text(MARKUP)
    expect(watcher(".medal")).to_have_count(0)
    expect(anna.open("/")(f'a[href*="{game_id}"] .tag')).to_have_text("Void")

    desk.page.get_by_text("Entrants and their links").evaluate("summary => summary.parentElement.open = true")
    desk.button("Withdraw Olek Bąk").click()
    expect(desk("dialog")).to_contain_text("The place in the standings is lost.")
    expect(desk("dialog")).to_contain_text("only before the last round begins")
    desk.confirm()
    wall = desk.new_tab(f"/?tournament={cup}&projector")
    expect(wall(".projected-row").filter(has_text="Olek Bąk")).to_contain_text("withdrawn")
    assert "4123" not in wall("body").inner_text()


def test_a_knockout_promises_no_way_back_and_its_projector_says_who_is_out(server, visit):
    event = Event(server, format="knockout", rounds=None, games_per_table=1)
    pupils = event.invite("Ala", "Olek", "Iga", "Jan")
    event.do("start")
    event.wait_for_games(2)
    phone = visit(f"/?tournament={event.id}#token={pupils[0].token}", viewport=PHONE)
    phone.page.get_by_role("link", name="Standings").click()
    phone.button("Leave the tournament").click()
    expect(phone("dialog")).to_contain_text("nobody returns to a knockout")
    phone.page.close()
    event.play(pupils)
    expect(visit(f"/?tournament={event.id}&projector")(".projected-row").last).to_contain_text("knocked out")


def test_the_projector_says_why_a_latecomer_with_the_best_score_isnt_first(server, visit):
    event = Event(server, bots=2, rounds=2, games_per_table=1, auto_advance=False)
    event.do("start")
    event.wait_for("paused")
    for _ in range(2):
        event.add(bot="greedy")
    event.do("resume")
    event.wait_for()
    wall = visit(f"/?tournament={event.id}&projector")
    expect(wall(".projected-row").filter(has_text="few games")).to_have_count(2)
    expect(wall(".legend")).to_contain_text("so that one lucky game can’t win")


def test_the_table_tells_the_first_one_out_that_she_has_won(sit):
    table = sit("makao", ["5H", "6H 9C", "7H 9D"], "9H", rules={"play_on": True})
    table.pick("5H")
    table.press("play")
    for _ in range(2):
        expect(table(".hint")).to_have_text("You win! The others play on for their places.")
        expect(table(".seat.mine:not(.gone) .medal")).to_have_text("Place 1")
        table.page.reload()


def test_the_table_shows_every_card_drawn_and_why_a_card_that_fits_cant_be_played(sit):
    victim = sit("makao", ["5H 6H 7H 8H", "9C 9S"], "9H", draw_pile=["10C"], viewport=PHONE)
    victim.press("draw")
    expect(victim(".hint")).to_contain_text("The card you drew doesn’t fit, and you may play no other now.")
    for card in ("10C", "5H"):
        victim.held(card).click()
        expect(victim(".hint.refusal")).to_contain_text("you may play only the card you drew")
        expect(victim(".hint")).not_to_contain_text("No card")
    victim.button("How to play").click()
    expect(victim(".guide")).to_contain_text(re.compile("hearts.*diamonds.*clubs.*spades"))

    tell = """count => import("/static/text/story.js").then(({toldTo}) => {
        const parts = toldTo(0, {type: "drew", seat: 0, count, cards: Array(count).fill("5H")}, []).flat();
        return [parts.filter(part => part?.dataset).length, parts.at(-1)];
    })"""
    assert [victim.page.evaluate(tell, count) for count in (8, 20)] == [[8, False], [12, " and 8 more"]]


def test_a_student_sees_her_deadline_and_times_by_her_own_clock(server, visit):
    club = Club(server)
    ladder = Ladder(server, club, versions_per_day=1, ends_at="2999-03-01T11:00:00Z")
    ala = club.add("Ala Nowak")
    club.admin.patch(club.path, {"submissions_close_at": "2999-01-15T19:00:00Z"})
    club.set(ala, submissions_close_at="2999-02-07T19:00:00Z")
    Host(club).accept(ala, ladder=ladder)
    student = visit(f"/?ladder={ladder.id}#token={ala.token}", timezone_id="Europe/Warsaw")
    expect(student(".heading")).to_contain_text(
        re.compile(r"hand bots in until February 7, 2999 at 8:00\sPM")
    )
    student(".projector-key").click()
    expect(student(".heading")).to_contain_text("handed in until January 15, 2999")
    expect(student(".projected-row").filter(has_text="Ala")).to_contain_text("games: 0 of 1,000")

    for language, words in (("en", "You can send the next at"), ("pl", "Następna próba możliwa:")):
        student.open(f"/?bot={club.id}&lang={language}")(".submissions li").wait_for()
        student.upload(b"another = 1")
        expect(student(".notice[role=alert]")).to_contain_text(words)
        assert not re.search(r"\dT\d|\dZ|_", student(".notice[role=alert]").text_content())
    student.forgive("429")

    desk = visit(f"/?ladder={ladder.id}", club.admin)
    desk.button("Settings").click()
    desk("[name=ends_at]").fill("2020-01-01T10:00")
    desk.button("Save").click()
    expect(desk("dialog .refusal")).to_contain_text("Choose an end that is still to come")
    assert "ends_at" not in desk("dialog").inner_text()
    desk.forgive("422")
