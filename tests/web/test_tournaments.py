import csv

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, MARKUP, PHONE, play_by_clicking
from tests.support.processes import eventually
from tests.support.server import Caller

pytestmark = pytest.mark.second_stage


def create(organiser, **settings):
    asked = {"name": "Cup", "ruleset": "mookao", "table_size": 2, "rounds": 1} | settings
    tournament_id = organiser.post("/v1/tournaments", asked)["id"]
    return tournament_id, f"/v1/tournaments/{tournament_id}"


def test_an_organiser_creates_previews_hands_out_links_starts_and_pauses(server, visit):
    organiser = visit("/?tournaments&lang=pl")
    organiser.field("Nazwa turnieju").fill(MARKUP)
    organiser.field("Twoje imię").fill("Pani Gosia")
    organiser.button("Utwórz").dblclick()
    path = f"/v1/tournaments/{organiser.query('tournament')}"
    expect(organiser("h1")).to_have_text(MARKUP)
    assert len(organiser.as_caller().get("/v1/tournaments", mine="true")["items"]) == 1

    organiser.upload(b"name\nOla\nKuba\nOla\n")
    expect(organiser(".preview .refusal")).to_contain_text("To samo imię powtarza się")
    expect(organiser(".preview .refusal")).to_contain_text("Wiersze: 2, 4.")
    names = ["Łucja", "=1+1", MARKUP]
    sheet = "Imię i nazwisko;Drużyna\n" + "".join(f"{name};{team}\n" for team, name in enumerate(names))
    organiser.upload(sheet.replace(";0", ";Krowy").encode("cp1250"))
    organiser.button("Polski Excel").click()
    organiser.button("Imię i nazwisko").click()
    organiser.forgive("422")
    expect(organiser(".preview li")).to_have_text(names)
    assert server.anybody.get(f"{path}/entrants")["items"] == []
    organiser.button("Zapisz 3 osoby").click()
    expect(organiser(".entrants .who")).to_have_text(names)

    organiser.page.reload()
    with organiser.page.expect_download() as saved:
        organiser.button("Linki (CSV)").click()
    _, *rows = csv.reader(saved.value.path().read_text("utf-8-sig").splitlines(), delimiter=";")
    assert [name for name, _ in rows] == ["Łucja", "'=1+1", MARKUP]
    organiser.page.evaluate("window.print = () => {}")
    organiser.button("Drukuj linki").click()
    expect(organiser(".slip small")).to_have_text([link for _, link in rows])

    entrant = visit(rows[2][1])
    expect(entrant(".greeting h2")).to_have_text(f"Hello, {MARKUP}!")
    expect(entrant(".organiser")).to_have_count(0)

    organiser.button("Link: Łucja").click()
    organiser.button("Utwórz nowy link").click()
    organiser.confirm()
    expect(organiser.field("Link")).not_to_have_value(rows[0][1])
    entrant.open(organiser.field("Link").input_value())
    expect(entrant(".greeting h2")).to_have_text("Hello, Łucja!")
    organiser.page.keyboard.press("Escape")

    organiser.button("Start").dblclick()
    organiser.confirm()
    expect(entrant(".seat.mine")).to_contain_text("Łucja")
    assert server.anybody.get(path)["status"] == "running"
    organiser.page.get_by_role("button", name="Przerwa", exact=True).click()
    expect(organiser.button("Wznów")).to_be_visible()
    assert server.anybody.get(path)["status"] == "paused"
    expect(organiser(".tables")).to_contain_text(MARKUP)
    expect(organiser("img")).to_have_count(0)


def test_a_join_link_leads_through_every_game_and_its_token_leaves_the_address(server, visit):
    organiser = server.register()
    tournament_id, path = create(organiser, rules={"max_moves": 4})
    token = organiser.post(f"{path}/entrants", {"name": "Ola"})["token"]
    organiser.post(f"{path}/entrants", {"bot": "greedy"})
    ola = visit(f"/?tournament={tournament_id}#token={token}", organiser, viewport=PHONE)
    expect(ola(".greeting")).to_contain_text("Hello, Ola!")
    organiser.post(f"{path}/start", expect=200)

    played = []
    for _ in range(2):
        ola.page.wait_for_url(lambda url: "game=" in url and not any(past in url for past in played))
        played.append(ola.query("game"))
        seat = [seat["name"] for seat in server.anybody.game(played[-1])["seats"]].index("Ola")
        play_by_clicking(server, played[-1], {seat: ola})

    expect(ola(".greeting")).to_contain_text("You finished in place")
    assert played == server.anybody.get(f"{path}/rounds")["items"][0]["tables"][0]["games"]
    assert token not in ola.page.url + ola.page.content()
    assert not any(token in url.partition("#")[0] for url in ola.requests)
    assert token not in ola.page.evaluate("JSON.stringify([localStorage, document.cookie])")
    ola.button("Sign out").click()
    ola.confirm()
    expect(ola(".organiser")).to_be_visible()


def test_an_entrant_with_games_side_by_side_is_taken_to_the_one_that_waits(server, visit):
    organiser = server.register()
    tournament_id, path = create(organiser, parallel_games=2, games_per_table=4)
    token, his_token = (
        organiser.post(f"{path}/entrants", {"name": name})["token"] for name in ("Ola", "Kuba")
    )
    organiser.post(f"{path}/start", expect=200)
    ola, kuba = Caller(server.url, token), Caller(server.url, his_token)
    eventually(lambda: len(ola.turns()["turns"] + kuba.turns()["turns"]) == 2, "both games")
    for hand in kuba.turns()["turns"]:
        kuba.move(hand)

    table = visit(f"/?tournament={tournament_id}#token={token}")
    first = table.query("game")
    table(".my-turn").wait_for()
    table.take_turn()
    table.page.wait_for_url(lambda url: first not in url)
    assert [hand["game_id"] for hand in ola.turns()["turns"]] == [table.query("game")]


def test_standings_go_live_with_their_intervals(server, visit):
    organiser = server.register()
    tournament_id, path = create(organiser, table_size=4, games_per_table=2, rules={"max_moves": 6})
    for _ in range(7):
        organiser.post(f"{path}/entrants", {"bot": "random"})
    wall = visit(f"/?tournament={tournament_id}", organiser)
    expect(wall(".standings h2")).to_have_text("Entrants: 7")
    organiser.post(f"{path}/start", expect=200)
    expect(wall(".champion")).to_be_visible()

    standings = server.anybody.get(f"{path}/standings")["items"]
    expect(wall(".ranking .who bdi")).to_have_text([row["name"] for row in standings])
    drawn = wall(".interval").evaluate_all(
        """bars => bars.map(bar => {
            const {left, width} = getComputedStyle(bar, "::before");
            return [parseFloat(left), parseFloat(left) + parseFloat(width)].map(x => x / bar.clientWidth);
        })"""
    )
    assert drawn == [pytest.approx(row["interval"], abs=0.02) for row in standings]
    expect(wall(".tables > li")).to_have_count(2)


def test_a_rated_game_is_found_from_the_first_page_and_reaches_the_leaderboard(visit, empty_server):
    winner, loser = empty_server.register(MARKUP), empty_server.register("Kuba")
    visitor = visit("/", winner, empty_server)
    visitor.button("Find a rated game").click()
    expect(visitor(".lobby")).to_contain_text("Waiting for 1 more player")
    hand = loser.post("/v1/matchmaking", {"ruleset": "mookao", "table_size": 2})
    loser.post(f"/v1/games/{hand['game_id']}/moves", {"move": {"type": "resign"}})
    expect(visitor(".result h2")).to_have_text("You win!")
    eventually(lambda: loser.get("/v1/leaderboards/mookao")["items"], "the ratings")
    visitor.page.get_by_role("link", name="Leaderboard").click()
    expect(visitor(".ranking .who")).to_have_text([MARKUP, "Kuba"])
    visitor.check_access(".ranking")


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_every_screen_of_a_tournament_is_open_to_everyone(server, visit, viewport):
    organiser = server.register()
    tournament_id, path = create(organiser, name="W" * 64, entry="open", games_per_table=1)
    organiser.post(f"{path}/entrants", {"name": "W" * 64})
    visitor = visit("/?tournaments", organiser, viewport=viewport)
    visitor.check_access(".row-link")

    visitor.open(f"/?tournament={tournament_id}")
    visitor("textarea").fill("Ola\nKuba")
    visitor.button("Preview").click()
    visitor.check_access(".preview li")

    visitor.page.get_by_role("button", name="Enter", exact=True).click()
    expect(visitor(".greeting")).to_contain_text("You’re in.")
    visitor.button("Start").click()
    visitor.button("Go on without them").click()
    visitor.page.get_by_role("link", name="To your game").wait_for()
    [game] = organiser.get("/v1/games", mine="true")["items"]
    organiser.post(f"/v1/games/{game['id']}/moves", {"move": {"type": "resign"}})
    visitor.check_access(".champion")
