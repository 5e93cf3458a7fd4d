"""Whoever is late, has lost a key or has changed her mind finds a way on, with no command."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.clubs import Club
from tests.support.ladders import Host, Ladder
from tests.support.pools import Pool, in_seconds, resign
from tests.support.processes import eventually
from tests.support.tournaments import Event

pytestmark = pytest.mark.second_stage

A_DATE = re.compile(r"[A-Z][a-z]{2} \d+, 2\d{3}")


def test_a_rematch_of_three_keeps_each_seat_and_shows_when_it_is_asked_again(server, visit):
    ola, kuba, iga = (server.register(name) for name in ("Ola", "Kuba", "Iga"))
    game_id = ola.create(seats=["me", "open", "open"])
    for player in (kuba, iga):
        player.join(game_id)
    for player in (kuba, iga):
        resign(player, game_id)
    hers = visit(f"/?game={game_id}", ola)
    hers.button("Rematch").click()
    link = hers.field("Invitation link").input_value()
    by_link = visit(link, iga, viewport=PHONE)
    by_link.button("Join").click()
    expect(hers(".lobby-seats bdi")).to_have_text(["Ola", "Kept", "Iga"])

    hers.button("Call it off").click()
    hers.confirm()
    expect(by_link(".result h2")).to_have_text("This game was called off")
    his = visit(f"/?game={game_id}", kuba)
    his.button("Rematch").click()
    by_link.page.get_by_role("link", name="To the rematch").click()
    by_link.button("Join").click()
    expect(hers(".tag.due")).to_have_text("A seat is kept for you")

    expect(his(".lobby-seats bdi")).to_have_text(["Kept", "Kuba", "Iga"])
    his.button("Free the kept seats").click()
    his.confirm()
    his.button("Seat a bot").click()
    expect(by_link(".hand")).to_be_visible()


def test_an_open_tournament_from_a_lost_key_to_the_same_again(server, visit):
    event = Event(server, entry="open", games_per_table=1)
    page = f"/?tournament={event.id}"
    desk = visit(page, event.organiser)

    def enter(name):
        phone = visit(page, viewport=PHONE)
        phone.field("Your name").fill(name)
        phone.page.get_by_role("button", name="Enter", exact=True).click()
        return phone

    lost = enter("Ala Nowak")
    expect(lost(".greeting")).to_contain_text("You’re in.")
    lost.page.close()
    again = enter("ala  nowak")
    expect(again("dialog")).to_contain_text("ask the organiser to let you back in")
    desk.button("Link for Ala Nowak").click()
    desk.confirm()
    link = desk.field("Link").input_value()
    desk.button("Close").click()
    expect(again.open(link)(".greeting")).to_contain_text("Hello, Ala Nowak!")

    desk("textarea").fill("Olek Bąk\nIga Lis")
    desk.button("Preview").click()
    desk.button("Enter 2 players").click()
    desk.button("Withdraw Iga Lis").click()
    desk.confirm()
    expect(desk(".tag.withdrawn")).to_be_visible()
    desk("textarea").fill("Ala Nowak\nOlek Bąk\nIga Lis\nJan Żuk")
    desk.button("Preview").click()
    expect(desk(".left-out li").first).to_contain_text("Iga Lis row 3: withdrawn")
    desk(".left-out").get_by_role("button", name="Reinstate").click()
    expect(desk(".left-out button")).to_have_count(0)
    desk.button("Enter 1 player").click()
    expect(desk(".entrants bdi")).to_have_text(["Ala Nowak", "Olek Bąk", "Iga Lis", "Jan Żuk"])
    assert set(event.statuses().values()) == {"active"}
    oleks = re.search(r'"Olek Bąk","(.*?)"', desk.download("Links (CSV)")[1])[1]

    desk.button("Cancel it").click()
    desk.confirm()
    desk.button("Same again").click()
    desk.button("With the same entrants").click()
    expect(desk(".heading .tag")).to_have_text("Signing up")
    olek = visit(oleks)
    olek(".entry .row-link").click()
    expect(olek(".greeting")).to_contain_text("You’re in.")
    assert olek.query("tournament") == desk.query("tournament") != event.id
    olek(".brand").click()
    expect(olek(".list-panel").filter(has_text="Your tournaments").locator("li")).to_have_text([A_DATE] * 2)


def test_a_student_who_joined_by_invitation_is_let_back_in_and_goes_back_to_an_earlier_bot(server, visit):
    club = Club(server, name="Algorytmy 2027")
    ladder, host = Ladder(server, club), Host(club)
    student = visit(f"/?club={club.id}#invite={club.invite_code}")
    student.field("Your name").fill("Ala Nowak")
    student.button("Join the club").click()
    student(".members").wait_for()
    student.page.close()
    desk = visit(f"/?club={club.id}", club.admin)
    desk.page.get_by_text("One person").click()
    desk.field("Name in the club").fill("ala nowak")
    desk.page.get_by_role("button", name="Add", exact=True).click()
    expect(desk(".notice[role=alert]")).to_contain_text("Another member has that name.")
    desk.button("Manage Ala Nowak").click()
    desk.button("Sign-in link").click()
    desk.confirm()

    student = visit(desk.field("Link").input_value())
    student(".brand").click()
    student.page.get_by_role("link", name="Algorytmy 2027").click()
    student.page.get_by_role("link", name="My bot").click()

    def pass_the_check():
        [submission_id] = eventually(lambda: host.check_in()["to_check"], "a submission")
        host.report({"id": submission_id})
        return host.post(f"{ladder.path}/entrants", {"submission_id": submission_id})["number"]

    for name in ("ostrożny.py", "śmiały.py"):
        student(".button.primary:not([aria-busy])").wait_for()
        student("[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": f"# {name}".encode()})
        pass_the_check()
    expect(student(".versions strong bdi")).to_have_text(
        [re.compile("^śmiały.py"), re.compile("^ostrożny.py")]
    )
    student(".submissions summary").last.click()
    student.button("Go back to this version").click()
    student.confirm()
    assert pass_the_check() == 1
    expect(student(".versions .current")).to_contain_text("1. ostrożny.py")

    club.admin.delete(f"{ladder.path}/entrants/{ladder.standings()['Ala Nowak']['player_id']}")
    student.button("Put it on the ladder").click()
    expect(student(".versions .current")).to_contain_text("1. ostrożny.py")


def test_a_season_from_its_form_to_its_final_leaderboard_and_the_next(server, visit):
    club = Club(server)
    ala, olek = club.add("Ala"), club.add("Olek")
    desk = visit(f"/?club={club.id}", club.admin)
    desk.page.get_by_text("A new season").click()
    desk.field("Season’s name").fill("Spring league")
    desk(".pools [name=ruleset][value=makao]").check()
    desk(".pools [name=stand_in]").check()
    desk(".pools").get_by_role("button", name="Create").click()
    expect(desk(".pools [aria-current]")).to_have_text("Spring league")
    season = club.admin.get("/v1/pools", club_id=club.id)["items"][0]
    assert (season["ruleset"], season["stand_in"]) == ("makao", "greedy")

    phone = visit(f"/?club={club.id}", ala, viewport=PHONE)
    for button in ("Find a game in the club", "Another rated game"):
        phone.button(button).click()
        phone(".lobby-seats").wait_for()
        game_id = olek.post("/v1/matchmaking", {"pool_id": season["id"]})["game_id"]
        resign(olek, game_id)
        expect(phone(".result h2")).to_have_text("You win!")
    expect(desk(".pools .ranking bdi")).to_have_text(["Ala", "Olek"])
    desk.button("End the season").click()
    desk.confirm()
    expect(desk(".pool-facts .tag")).to_have_text("Final")
    expect(desk.button("Find a game")).to_have_count(0)
    desk.check_access(".pools select")
    desk.button("Same again").click()
    desk("dialog [name=title]").fill("Summer league")
    desk.button("Save").click()
    expect(desk(".pools [aria-current]")).to_have_text("Summer league")


def test_the_leaderboard_opens_on_what_she_played_and_the_form_on_her_last_table(server, visit):
    gosia = visit("/", server.register("Gosia"))
    gosia("[name=ruleset][value=makao]").check()
    gosia.button("Bots: more").click()
    gosia.button("Play").click()
    gosia(".hand").wait_for()
    gosia.page.get_by_role("link", name="Leaderboard").click()
    expect(gosia(".pools [aria-current]")).to_have_text("Makao")
    gosia(".brand").click()
    expect(gosia("[name=bots]")).to_have_value("3")
    expect(gosia(".welcome .row-link")).to_contain_text(A_DATE)

    season = Pool(server.operator, name="Winter cup", starts_at=in_seconds(86_400))
    expect(gosia.open(f"/?leaderboard={season.id}")(".pool-facts")).to_contain_text("Not open yet")
    server.operator.delete(season.path)
    gosia.page.goto("about:blank")


def test_a_weekly_tournament_is_set_by_the_clock_checked_into_and_skipped(server, visit):
    club = Club(server)
    ala, _ = club.add("Ala"), club.add("Olek")
    desk = visit(f"/?club={club.id}", club.admin, timezone_id="UTC")
    desk.page.get_by_text("A new tournament").click()
    desk.field("Tournament’s name").fill("Friday Makao")
    desk.page.get_by_text("Start by the clock").click()
    form = desk("form:has([name=weekly])")
    form.locator("[name=starts_at]").fill(in_seconds(7200)[:16])
    form.locator("[name=check_in_minutes]").fill("30")
    form.locator("[name=weekly]").check()
    form.get_by_role("button", name="Create").click()
    cup = desk.query("tournament")
    expect(desk(".heading")).to_contain_text(re.compile("starts .* every week · check-in from"))
    desk.button("Enter all members").click()
    phone = visit(f"/?tournament={cup}", ala, viewport=PHONE)
    expect(phone(".greeting")).to_contain_text("Come back to check in")

    desk.button("Time of the start").click()
    desk("dialog [name=check_in_minutes]").fill("180")
    desk.button("Save").click()
    phone.button("Check in").click()
    expect(desk(".entrants li").first).to_contain_text("checked in")
    desk.page.get_by_role("button", name="Start", exact=True).click()
    expect(desk("dialog")).to_contain_text(re.compile("Not checked in, and so left out.*: 1"))
    desk.button("Never mind").click()
    desk.button("Check Olek in").click()
    expect(phone(".field-of-entrants .icon-tick")).to_have_count(2)

    desk.button("Cancel it").click()
    desk.button("Skip this week").click()
    phone.page.get_by_role("link", name="The next week’s tournament").click()
    expect(phone(".greeting")).to_contain_text("Come back to check in")
    club.admin.delete(club.path)
    for tab in (phone, desk):
        tab.page.close()
        tab.forgive("40[134]")
