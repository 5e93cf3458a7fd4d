"""The pages say who won and why, whether that is final, and what became of each bot."""

import pytest
from playwright.sync_api import expect

from tests.support.clubs import Club
from tests.support.ladders import Host, hand_in
from tests.support.processes import eventually
from tests.support.tournaments import Event

pytestmark = pytest.mark.second_stage

ABSENT = {"turn_seconds": 0.1, "max_timeouts": 2}  # with 1, the second seat would never be tested


def test_a_no_show_is_never_announced_as_the_winner(server, visit):
    won, empty = Event(server, **ABSENT), Event(server, **ABSENT)
    won.invite("Nieobecny"), won.add(bot="greedy"), empty.invite("Ala", "Olek")
    won.run(), empty.run()
    page = visit(f"/?tournament={won.id}")
    expect(page(".champion strong")).to_have_text("greedy wins!")
    expect(page(".champion small")).to_have_count(0)
    expect(page(".ranking tbody tr")).to_contain_text(["walkovers: 2", "forfeits: 2"])
    expect(page(".ranking td.score")).to_have_text(["100%", "0%"])
    page.open(f"/?tournament={empty.id}")
    expect(page(".ranking tbody tr")).to_contain_text(["forfeits: 2", "forfeits: 2"])
    expect(page(".champion")).to_have_count(0)


def test_voiding_a_final_asks_for_a_replay_or_lots_and_the_winner_is_then_one_by_lot(server, visit):
    event = Event(server, format="knockout", games_per_table=1)
    event.invite("Ala", "Olek")
    event.do("start")
    page = visit(f"/?tournament={event.id}", event.organiser)
    page.button("Void a game at table 1").click()
    page("dialog [name=reason]").fill("Power cut")
    page.button("Void it").click()
    expect(page.page.get_by_text("Choose a new game in its place, or a drawing of lots.")).to_be_visible()
    page.forgive("409")
    page("dialog [name=draw_lots]").check()
    page.button("Void it").click()
    expect(page(".champion strong")).to_contain_text("wins! (by lot)")
    expect(page(".champion")).to_contain_text("The win may be luck")
    page.open(f"/?tournament={event.id}&lang=pl&projector")
    expect(page(".projector .champion small")).to_contain_text("O wygranej mógł zdecydować przypadek")


def test_a_ladder_says_when_it_is_final_and_an_admin_sees_what_became_of_each_bot(new_ladder, visit):
    ladder = new_ladder()
    club, host = ladder.club, Host(ladder.club)
    ala = club.add("Ala")
    host.accept(ala, ladder=ladder), club.add("Ewa"), hand_in(club, club.add("Iza"), "1")
    host.report(hand_in(club, club.add("Jan"), "2"), passed=False)
    for state in ("in play", "passed, not playing"):
        page = visit(f"/?club={club.id}", club.admin)
        page.button("Who has handed in").click()
        expect(page("dialog .tag")).to_have_text(["no bot", state, "being checked", "failed the check"])
        ladder.finish()
    ala.delete("/v1/players/me")
    page.open(f"/?ladder={ladder.id}")
    expect(page(".heading")).to_contain_text("the standings are final")
    expect(page(".ranking tbody tr")).to_have_count(2)
    assert "null" not in page(".ranking").inner_text()


def test_a_clubs_game_offers_a_rematch_in_the_club(server, visit):
    club = Club(server)
    ala, olek = club.add("Ala"), club.add("Olek")
    game_id = club.duel(ala, olek)
    page = visit(f"/?game={game_id}", ala)
    page(".result form button").click()
    [rematch] = eventually(lambda: ala.get("/v1/games", club_id=club.id, status="waiting")["items"])
    assert rematch["id"] == ala.game(game_id)["next_game_id"]
