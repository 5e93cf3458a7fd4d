"""What an organiser mends while a tournament runs."""

import pytest
from playwright.sync_api import expect

from tests.support.processes import eventually


def start(organiser, players, **settings):
    asked = {"name": "Cup", "ruleset": "makao", "table_size": 2, "games_per_table": 1, "entry": "open"}
    tournament_id = organiser.post("/v1/tournaments", asked | settings)["id"]
    path = f"/v1/tournaments/{tournament_id}"
    for player in players:
        player.post(f"{path}/entrants", {})
    organiser.post(f"{path}/start", expect=200)
    return f"/?tournament={tournament_id}", path


def game_of(player):
    return eventually(lambda: player.get("/v1/games", mine="true", status="playing")["items"], "a game")[0]


def resign(player, game):
    player.post(f"/v1/games/{game['id']}/moves", {"move": {"type": "resign"}})


@pytest.mark.second_stage
def test_a_stopped_clock_stands_still_at_the_table_and_moves_are_still_taken(server, visit):
    organiser, *players = (server.register() for _ in range(3))
    page, _ = start(organiser, players, rounds=1, turn_seconds=300)
    game = game_of(players[0])
    seated = {player.id: player for player in players}
    mover = seated[game["seats"][game["table"]["to_move"]]["player_id"]]
    desk, table = visit(page, organiser), visit("/healthz", mover)
    table.page.clock.install()
    table.open(f"/?game={game['id']}")
    desk.button("Pause and stop the clocks").click()
    expect(desk(".heading")).to_contain_text("clocks stopped")
    expect(table(".turn-bar")).to_contain_text("The organiser has stopped the clocks.")
    frozen = table(".clock").inner_text()
    table.page.clock.run_for(5000)
    assert table(".clock").inner_text() == frozen

    table.press("draw")
    eventually(lambda: mover.moves(game["id"]), "the move")
    if (hand := mover.hand(game["id"]))["drawn"]:
        mover.move(hand, {"type": "pass"})
    [other] = [player for player in players if player is not mover]
    while not (hand := mover.hand(game["id"]))["turn_token"]:
        other.move(other.hand(game["id"]))
    table.catch_up(hand)
    expect(table(".clock.stopped")).to_have_text("5:00")

    desk.button("Resume").click()
    expect(table(".log-lines")).to_contain_text("The clocks run again.")
    expect(table(".stop-note")).to_be_empty()
    resign(mover, game)
    table.open(f"/?game={game['id']}&replay=9")
    expect(table(".log-lines")).to_contain_text("The organiser stops the clocks.")
    table.forgive("favicon")


@pytest.mark.second_stage
def test_an_organiser_voids_reinstates_and_renames_and_a_latecomer_enters(server, visit):
    organiser, ola, kuba = server.register(), server.register("Ola"), server.register("Kuba")
    page, path = start(organiser, [ola, kuba], rounds=2, rated=True, late_entry=True, auto_advance=False)
    resign(kuba, game_of(kuba))
    eventually(lambda: organiser.get(path)["status"] == "paused", "the round's end")
    kuba.delete(f"{path}/entrants/me")

    late = visit(page)
    late.field("Your name").fill("Zosia")
    late.button("Enter").click()
    expect(late(".greeting")).to_contain_text("Hello, Zosia!")
    expect(late("tr:has(.few-games)")).to_contain_text("Zosia")
    expect(late(".standings")).to_contain_text("Ranked by the low end of the interval")

    desk = visit(page, organiser)
    desk.button("Void a game at table 1").click()
    desk("dialog [name=reason]").fill("The bell rang")
    desk.field("Play another in its place").check()
    desk.button("Void it").click()
    expect(desk("dialog .refusal")).to_contain_text("Reinstate one first")
    desk.field("Play another in its place").uncheck()
    desk.button("Void it").click()
    expect(desk("dialog")).to_contain_text("it stays in the public ratings")
    desk.button("Close").click()

    desk.page.get_by_text("Entrants and their links").click()
    desk.button("Reinstate Kuba").click()
    expect(desk.button("Withdraw Kuba")).to_be_visible()
    desk.button("Rename Kuba").click()
    desk("dialog input").fill("Jakub")
    desk.button("Save").click()
    expect(desk(".tables")).to_contain_text("Jakub")

    desk.page.get_by_text("Enter players").click()
    desk.button("Add a bot").click()
    expect(desk(".warnings a")).to_have_attribute("href", "/?clubs")
    desk.button("Resume").click()
    expect(desk.page.get_by_text("Enter players")).to_be_hidden()  # in the last round
    desk.forgive("409")
