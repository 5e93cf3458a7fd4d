"""A teacher runs an event from an empty browser, and loses things on the way."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, lose_first_answer
from tests.support.names import full_names
from tests.support.processes import eventually
from tests.support.server import Caller


def links_in(text):
    return dict(list(csv.reader(text.splitlines()))[1:])


def player_of(server, link):
    return Caller(server.url, link.partition("#token=")[2])


@pytest.mark.second_stage
def test_a_teacher_keeps_her_key_and_every_link_across_a_lost_answer_and_a_second_computer(server, visit):
    first = visit("/?tournaments")
    first.field("Tournament’s name").fill("The Golden Cowbell")
    first.field("Your name").fill("Ms Nowak")
    first.field("Rounds").fill("1")
    first.page.get_by_text("House rules and settings").click()
    first.field("Seconds for a move").fill("450")
    first.button("Create").click()
    path = f"/v1/tournaments/{first.query('tournament')}"
    expect(first(".key-reminder")).to_contain_text("without it nobody can run this tournament")
    key = re.search(r"http\S+", first.download("Download the key")[1])[0]

    *names, late = full_names(12)
    first("textarea").fill("\n".join(names))
    first.button("Preview").click()
    first.button("Enter 11 players").wait_for()
    lose_first_answer(first, "**/roster")
    first.button("Enter 11 players").click()
    expect(first(".entrants li")).to_have_count(11)
    expect(first(".hand-out .warning")).to_have_count(0)
    file_name, text = first.download("Links (CSV)")
    links = links_in(text)
    assert (
        file_name,
        [player_of(server, link).get("/v1/players/me")["name"] for link in links.values()],
    ) == ("join-links.csv", names)
    first.forgive("ERR_FAILED")

    second = visit(key)
    expect(second(".hand-out .warning")).to_contain_text("working links for 0 of 11")
    assert "#" not in second.page.url
    second.page.reload()
    second.button(f"Link for {names[0]}").click()
    second.confirm()
    renewed = second.field("Link").input_value()
    second.button("Close").click()
    player_of(server, links[names[0]]).get("/v1/players/me", 401)

    # The first computer's link for that pupil is dead now, so it isn't offered.
    first.button("Links (CSV)").click()
    expect(first("dialog")).to_contain_text(f"Missing: {names[0]}.")
    file_name, text = first.download("Only the links that are here (10)")
    assert (file_name, list(links_in(text))) == ("join-links-10-of-11.csv", names[1:])
    first.context.close()

    second.button("Links (CSV)").click()
    expect(second("dialog")).to_contain_text("would need the new link to go on: 10")
    links = links_in(second.download("New links for all who are missing (10)")[1])
    assert (list(links), links[names[0]]) == (names, renewed)

    second("textarea").fill(late)
    second.button("Preview").click()
    second.button("Enter 1 player").wait_for()
    second.page.get_by_role("button", name="Start", exact=True).click()
    expect(second("dialog")).to_contain_text("has not been entered yet")
    second.button("Enter them, and go on").click()
    eventually(lambda: server.anybody.get(path)["status"] == "running", "the start")
    assert (server.anybody.get(path)["entrant_count"], server.anybody.get(path)["turn_seconds"]) == (12, 450)

    pupil = visit(links[names[1]], viewport=PHONE)
    pupil(".hand").wait_for()
    second.page.get_by_role("button", name="Pause", exact=True).click()
    expect(pupil(".turn-bar")).to_contain_text("The tournament is paused")
    second.button("Stop the clocks").click()
    expect(pupil(".turn-bar")).to_contain_text("The organiser has stopped the clocks.")

    second.button("Cancel it").click()
    second.confirm()
    digest = eventually(lambda: server.anybody.get(path)["digest"], "the digest")
    expect(second.field("The archive’s digest")).to_have_value(digest)
