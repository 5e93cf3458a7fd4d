import pytest
from playwright.sync_api import expect

from tests.cli.sheets import rows_of
from tests.support.browser import MARKUP, PHONE
from tests.support.clubs import Club
from tests.support.processes import eventually

CLASS_LIST = f"Student,Number,Group\n    Points Possible,,\nŁucja Żuk,s11,A\n{MARKUP},s12,B\n".encode()


@pytest.fixture
def admin(server):
    return server.register("Pani Gosia")


@pytest.fixture
def club(server, admin):
    return Club(server, admin, "W" * 64)


def saved_rows(visitor, button):
    with visitor.page.expect_download() as saved:
        visitor.button(button).click()
    return rows_of(saved.value.path())


@pytest.mark.second_stage
def test_a_class_is_uploaded_once_and_its_ids_come_back_with_the_standings(visit):
    teacher = visit("/?tournaments")
    teacher.page.get_by_role("link", name="Clubs").click()
    teacher.field("Club’s name").fill(MARKUP)
    teacher.field("Your name").fill("Pani Gosia")
    teacher.button("Create").click()
    expect(teacher(".club-page h1")).to_have_text(MARKUP)

    teacher.upload(CLASS_LIST)
    teacher.button("Keep student numbers").click()
    teacher(".preview").get_by_role("button", name="Number", exact=True).click()
    expect(teacher(".preview ol li")).to_have_text(["Łucja Żuk s11", f"{MARKUP} s12"])
    expect(teacher(".left-out li")).to_have_text(["Points Possible row 2: not a person"])
    teacher.button("Add 2 members").click()
    links = {row["external_id"]: row["link"] for row in saved_rows(teacher, "Links (CSV)")}
    teacher.upload(CLASS_LIST)
    expect(teacher(".preview")).to_contain_text("There is nobody new to add.")
    expect(teacher(".preview .primary")).to_have_count(0)

    teacher.page.get_by_text("A new tournament").click()
    teacher.field("Tournament’s name").fill("Cup")
    teacher.page.get_by_role("spinbutton", name="Seats at a table").fill("2")
    teacher.button("Create").click()
    teacher.button("Enter all members").click()
    expect(teacher(".entrants .who")).to_have_count(2)
    teacher.button("Start").click()
    teacher.confirm()
    assert {row["external_id"] for row in saved_rows(teacher, "Standings (CSV)")} == {"s11", "s12"}
    expect(teacher("img")).to_have_count(0)

    pupil = visit(links["s11"])
    pupil.page.get_by_role("link", name="Cup").click()
    expect(pupil(".seat.mine")).to_contain_text("Łucja Żuk")


@pytest.mark.second_stage
def test_an_invitation_asks_first_and_stops_working_when_it_is_renewed(visit, admin, club):
    guest = visit(f"/?club={club.id}")
    expect(guest("h1")).to_have_text("This club is for its members")
    desk = visit(f"/?club={club.id}", admin)
    desk.page.get_by_text("By invitation").click()
    old = desk.field("Invitation link").input_value()
    desk.button("Renew the invitation").click()
    desk.confirm()
    expect(desk.field("Invitation link")).not_to_have_value(old)

    guest.open(old).field("Your name").fill("Ola")
    guest.button("Join the club").click()
    expect(guest(".notice[role=alert]")).to_contain_text("has been renewed")
    guest.open(desk.field("Invitation link").input_value())
    expect(guest("form")).to_contain_text("You are Ola")
    assert admin.get(club.path)["member_count"] == 1
    guest.button("Join the club").click()
    expect(guest(".members .who bdi")).to_have_text(["Pani Gosia", "Ola"])
    expect(guest(".recruiting, .members button")).to_have_count(0)

    guest.button("Leave the club").click()
    guest.confirm()
    expect(guest("h1")).to_have_text("Clubs")
    assert admin.get(club.path)["member_count"] == 1
    guest.forgive("403")


@pytest.mark.second_stage
def test_an_admin_adds_a_member_replaces_its_link_suspends_it_and_deletes_the_club(visit, admin, club):
    desk = visit(f"/?club={club.id}", admin, viewport=PHONE)
    desk.page.get_by_text("One person").click()
    desk.field("Name in the club").fill("M" * 64)
    desk.field("Student number or other id").fill("1" * 64)
    desk.button("Add").click()
    old = desk.field("Link").input_value()
    desk.button("Make a new link").click()
    desk.confirm()
    new = desk.field("Link").input_value()
    desk.button("Close").click()
    desk.button("Manage MMM").click()
    desk.button("Suspend").click()
    desk.confirm()
    desk.page.get_by_text("A new tournament").click()
    desk.page.get_by_text("By invitation").click()
    desk.check_access(".tag.suspended")

    member = visit(old)
    expect(member("main")).to_contain_text("This link no longer signs you in.")
    member.open(new)
    expect(member(".warning")).to_contain_text(["You are suspended", "Your link was last replaced on"])
    expect(member.button("Find a game")).to_have_count(0)
    member.check_access(".members")
    member.page.close()  # or it would find the club gone
    member.forgive("401")

    desk.button("Delete the club").click()
    expect(desk("dialog")).to_contain_text("all its games and tournaments go with it")
    desk.confirm()
    expect(desk("h1")).to_have_text("Clubs")
    assert admin.get("/v1/clubs")["items"] == []
    desk.forgive("404")  # a poll that crossed the deletion


def test_a_clubs_tournament_is_run_by_whoever_is_an_admin_now(server, visit, admin, club):
    heir = server.register()
    club.join(heir)
    asked = {"name": "Cup", "ruleset": "makao", "table_size": 2, "rounds": 1, "club_id": club.id}
    page = f"/?tournament={admin.post('/v1/tournaments', asked)['id']}"
    club.set(heir, role="admin")
    heir.patch(f"{club.path}/members/{admin.id}", {"role": "member"})
    expect(visit(page, heir).button("Enter all members")).to_be_visible()
    founder = visit(page, admin)
    expect(founder("h1")).to_have_text("Cup")
    expect(founder(".organiser")).to_have_count(0)


def test_a_club_opens_on_the_leaderboard_of_the_game_that_it_plays(server, visit):
    club = Club(server)
    club.duel(club.add("Ala"), club.add("Olek"))
    eventually(club.leaders, "the game to be rated")
    desk = visit(f"/?club={club.id}", club.admin)
    expect(desk(".ranking bdi")).to_have_text(["Ala", "Olek"])
    desk.button("MooKao").click()
    expect(desk("main")).to_contain_text("Nobody is rated here yet.")
