import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import MARKUP, PHONE
from tests.support.clubs import Club
from tests.support.ladders import Host, Ladder, first_move
from tests.support.processes import eventually
from tests.support.server import Caller


@pytest.mark.second_stage
def test_a_lecturer_starts_a_ladder_and_a_student_hands_a_bot_in_and_opens_a_lost_game(server, visit):
    club = Club(server)
    ala, host = club.add(MARKUP), Host(club)
    lecturer = visit(f"/?club={club.id}", club.admin)
    lecturer.page.get_by_text("A new ladder").click()
    lecturer.field("Ladder’s name").fill(MARKUP)
    lecturer.field("Games for a rank").fill("1")
    lecturer.page.locator("details[open]").get_by_role("button", name="Create").click()
    ladder = Ladder.existing(club, lecturer.query("ladder"))
    expect(lecturer(".ladder-note")).to_have_text("No bot has entered yet.")

    student = visit(f"/?club={club.id}&lang=pl#token={ala.token}", viewport=PHONE)
    student.page.get_by_role("link", name="Mój bot").click()
    student.button("Wyślij bota").wait_for()
    student.upload(b"Rar!\x1a\x07")
    expect(student(".notice[role=alert]")).to_contain_text("Tego pliku nie da się odczytać")
    student.forgive("422")
    for passed, log in ((False, f"NameError: {MARKUP}"), (True, "Fine.")):
        student.upload(f"passed = {passed}".encode())
        expect(student(".submissions li").first).to_contain_text("trwa próba")
        [submission_id] = host.check_in()["to_check"]
        host.report({"id": submission_id}, passed, log)
        expect(student(".submissions details[open] .bot-log")).to_have_text(log)
    host.post(f"{ladder.path}/entrants", {"submission_id": submission_id})
    hand = host.next_turn(submission_id)
    host.turns(moves=[first_move(hand) | {"move": {"type": "resign"}}])
    host.post(
        f"{club.path}/logs",
        {"logs": [{"game_id": hand["game_id"], "seat": hand["seat"], "text": MARKUP}]},
        200,
    )
    ladder.wait_for_ranks(MARKUP)
    student.page.reload()
    student.check_access(".chart")
    student.button("Log").click()
    expect(student("dialog .bot-log")).to_have_text(MARKUP)
    student.page.keyboard.press("Escape")
    student(".bot-games a").click()
    expect(student(".replay-controls")).to_be_visible()
    assert student.query("game") == hand["game_id"]

    lecturer.page.reload()
    lecturer.check_access(".interval")
    lecturer.button(MARKUP).click()
    expect(lecturer("dialog .versions li")).to_have_count(1)
    lecturer.page.get_by_role("link", name="Its submissions and games").click()
    expect(lecturer(".submissions .tag")).to_have_text(["in play", "failed the check"])
    expect(lecturer.button("Hand in a bot")).to_have_text("Hand in a bot for this member")
    lecturer.open(f"/?club={club.id}").button("Set the deadline").click()
    lecturer("dialog input").fill("2026-01-31T20:00")
    lecturer.button("Save").click()
    expect(lecturer(".lead")).to_contain_text("The deadline for bots passed on January 31, 2026")
    lecturer.open(f"/?ladder={ladder.id}").button("Finish").click()
    lecturer.confirm()
    expect(lecturer(".heading .tag")).to_have_text("Finished")
    student.open(f"/?ladder={ladder.id}&crosstable&lang=pl#token={ala.token}").check_access(".crosstable")
    expect(student(".crosstable td")).to_have_text(["", "100", "0", ""])
    expect(visit(f"/?ladder={ladder.id}")("h1")).to_have_text("This club is for its members")


def test_an_admin_sees_who_has_handed_in_makes_a_host_token_and_takes_a_bot_off(visit, new_ladder):
    ladder = new_ladder()
    ola, _ = ladder.club.add("Ola Bąk"), ladder.club.add("Iga Nowak")
    host = Host(ladder.club)
    host.accept(ola, "source", ladder)
    desk = visit(f"/?club={ladder.club.id}", ladder.admin)
    desk.button("Who has handed in").click()
    expect(desk("dialog li")).to_have_text([re.compile("Iga Nowak.*no bot"), re.compile("Ola Bąk.*in play")])
    desk.button("Close").click()
    desk.button("The host’s token").click()
    desk.button("Make a new token").click()
    token = desk.field("Command").input_value().split()[-1]
    assert [Caller(ola.url, one).request("POST", "/v1/turns").status_code for one in (token, host.token)] == [
        200,
        401,
    ]

    desk.open(f"/?ladder={ladder.id}").button("Ola Bąk").click()
    desk.button("Take off the ladder").click()
    desk.confirm()
    expect(desk(".ranking bdi")).to_have_text(["greedy"])


@pytest.mark.second_stage
def test_a_ladders_page_has_its_time_for_a_game_and_says_while_no_host_is_running(server, visit):
    club = Club(server)
    ala, host = club.add("Ala Nowak"), Host(club)
    lecturer = visit(f"/?club={club.id}", club.admin)
    lecturer.page.get_by_text("A new ladder").click()
    lecturer.field("Ladder’s name").fill("Winter term")
    lecturer.field("Seconds for a whole game").fill("2.5")
    lecturer.page.locator("details[open]").get_by_role("button", name="Create").click()
    ladder = Ladder.existing(club, lecturer.query("ladder"))
    expect(lecturer(".heading")).to_contain_text("2.5 seconds for a game")
    expect(lecturer(".warning")).to_be_hidden()

    host.accept(ala, ladder=ladder)
    student = visit(f"/?ladder={ladder.id}&lang=pl", ala, viewport=PHONE)
    expect(student(".warning")).to_contain_text("Host klubu nie działa")
    expect(student(".warning")).to_be_visible()

    def has_noticed_the_host():
        host.check_in()
        return student(".warning").is_hidden()

    eventually(has_noticed_the_host)
