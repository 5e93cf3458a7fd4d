"""Pupils take turns at one computer, and leave tabs open."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.clubs import Club
from tests.support.server import Caller

pytestmark = pytest.mark.second_stage


def play_as(tab, name, is_own_device=False):
    tab.field("Your name").fill(name)
    tab("[name=own_device]").set_checked(is_own_device)
    tab.field("Your name").press("Enter")
    tab(".hand").wait_for()
    return tab.query("game"), tab.as_caller()


def close(tab):
    """Closes it as a person does, so that the page may ask first."""
    with tab.page.expect_event("close"):
        tab.page.close(run_before_unload=True)


def test_two_pupils_in_turn_with_old_tabs_open(visit):
    table = visit("/")
    game_id, ola = play_as(table, "Ola Wiśniewska")
    home = table.new_tab("/")
    expect(home(".signed-in")).to_contain_text("Ola Wiśniewska")
    second_table = table.new_tab(f"/?game={game_id}")
    second_table(".hand").wait_for()
    assert ola.token not in home.page.evaluate("JSON.stringify(localStorage)")

    table.button("Sign out").click()
    expect(table("dialog")).to_contain_text("Ola Wiśniewska has no saved key.")
    key = re.search(r"http\S+", table.download("Download the key")[1])[0]
    expect(table("dialog .warning")).to_have_count(0)
    table.confirm()
    for tab in (table, second_table):
        expect(tab(".turn-bar")).to_contain_text("You are watching.")
        expect(tab(".hand")).to_have_count(0)
    expect(home.field("Your name")).to_be_visible()
    for tab in (table, second_table, home):
        assert ola.token not in tab.stored()
        assert "Ola" not in tab.stored() + tab(".top").inner_text()

    # The old tabs become the next pupil's, and none of them can bring her back or erase him.
    _, kuba = play_as(home, "Kuba Żuk")
    for tab in (table, second_table):
        expect(tab(".own-name")).to_have_text("Kuba Żuk")
    table.page.go_back()
    expect(table(".signed-in")).to_contain_text("Kuba Żuk")
    table.button("Change").click()
    expect(table("dialog")).not_to_contain_text("Ola")
    assert (table.as_caller().token, table.warnings[1:]) == (kuba.token, [])

    # Her key would sign him out, so it asks first.
    back = table.new_tab(key)
    expect(back("dialog")).to_contain_text("Kuba Żuk has no saved key.")
    back.button("Never mind").click()
    expect(back(".signed-in")).to_contain_text("Kuba Żuk")
    back.open(key).confirm()
    expect(second_table(".hand")).to_be_visible()
    expect(home(".own-name")).to_have_text("Ola Wiśniewska")


def test_closing_the_tab_warns_and_ends_the_visit_unless_the_device_is_hers(visit):
    first = visit("/")
    _, ola = play_as(first, "Ola")
    first(".brand").click()
    expect(first(".key-reminder")).to_contain_text("only until you close")
    first("h1").click()  # a browser asks only on a page that was touched
    assert first.warnings == []
    close(first)
    assert len(first.warnings) == 1

    second = first.new_tab("/")
    expect(second.field("Your name")).to_be_visible()
    assert ola.token not in second.stored()
    play_as(second, "Kuba", is_own_device=True)
    close(second)
    third = first.new_tab("/")
    expect(third(".signed-in")).to_contain_text("Kuba")
    assert len(first.warnings) == 1


def test_a_tab_that_comes_back_from_elsewhere_after_a_minute_has_forgotten_her(server, visit):
    tab = visit(f"/#token={server.register('Ola').token}")
    for minutes_away, greeting in ((0.5, "You are Ola"), (1.5, "Your name")):
        tab(".new-game").wait_for()
        tab.open("/healthz")
        put_back = "ms => localStorage[`mookao.left-at.${JSON.parse(sessionStorage['mookao.tab'])}`] -= ms"
        assert tab.page.evaluate(put_back, minutes_away * 60_000) > 0
        tab.page.go_back()
        expect(tab(".new-game")).to_contain_text(greeting)


def test_players_that_a_browser_kept_stay_and_one_who_signs_out_goes_from_every_tab(server, visit):
    ola, kuba, club = server.register("Ola"), server.register("Kuba"), Club(server)
    old = visit("/healthz", ola)
    others = [{"id": kuba.id, "name": "Kuba", "token": kuba.token}]
    old.page.evaluate("others => localStorage['mookao.others'] = JSON.stringify(others)", others)
    expect(old.open("/")(".signed-in")).to_contain_text("Ola")

    link = old.new_tab(f"/?club={club.id}#token={club.add('Iga').token}")
    expect(old(".signed-in")).to_contain_text("Iga")
    link.button("Sign out").click()
    link.confirm()
    expect(old(".signed-in")).to_contain_text("Ola")

    link.button("Sign out").click()
    link.confirm()
    old.button("I am Kuba").click()
    expect(link(".own-name")).to_have_text("Kuba")
    assert ola.token not in old.stored()
    old.forgive("403")


def test_a_students_address_and_links_hold_no_token_and_a_teacher_leaves_no_links_behind(server, visit):
    club = Club(server)
    desk = visit(f"/?club={club.id}#key={club.admin.token}")
    desk("textarea").fill("Ala Nowak")
    desk.button("Preview").click()
    desk.button("Add 1 member").click()
    expect(desk(".recruiting")).to_contain_text("Links to hand out: 1")
    other_tab = desk.new_tab(f"/?club={club.id}")
    link = re.search(r'"(http\S+)"', other_tab.download("Links (CSV)")[1])[1]
    token = link.partition("#token=")[2]
    desk.button("Sign out").click()
    desk.confirm()
    for tab in (desk, other_tab):
        expect(tab("h1")).to_have_text("This club is for its members")
        assert token not in tab.stored()

    student = desk.open(link)
    expect(student(".heading")).to_contain_text("Hello, Ala Nowak!")
    assert token not in student.page.url + student.page.content()
    expect(visit(student.page.url)("h1")).to_have_text("This club is for its members")
    student.page.reload()
    expect(student(".heading")).to_contain_text("Hello, Ala Nowak!")
    Caller(server.url, token).post("/v1/players/me/token", expect=200)
    student.page.reload()
    expect(student("main")).to_contain_text("This link no longer signs you in.")
    student.forgive("401")


def test_links_that_the_last_release_kept_become_their_organisers_own(server, visit):
    club = Club(server)
    ala = club.add("Ala Nowak")
    desk = visit("/healthz", club.admin)
    kept = {f"mookao.tokens.{place}": f'{{"{ala.id}": "{ala.token}"}}' for place in (club.id, "another")}
    desk.page.evaluate("kept => Object.assign(localStorage, kept)", kept)
    assert ala.token in desk.open(f"/?club={club.id}").download("Links (CSV)")[1]
    desk.button("Sign out").click()
    desk.confirm()
    expect(desk("h1")).to_have_text("This club is for its members")
    assert ala.token not in desk.stored()
