"""Before a game starts: the queue for a rated one, and seats that are kept."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.clubs import Club
from tests.support.processes import eventually


@pytest.mark.second_stage
def test_a_seat_in_the_queue_lasts_only_while_its_page_waits(server, visit):
    club = Club(server)  # for a queue that no other test is in
    admin, kuba = club.admin, server.register()
    club.join(kuba)
    ola = visit(f"/?club={club.id}#token={club.add('Ola').token}", viewport=PHONE)
    with ola.page.expect_request("**/matchmaking") as asked:
        ola.button("Find a game in the club").click()
    assert asked.value.post_data_json["while_present"] is True
    game_id = ola.query("game")

    def waiting():
        return [seat["name"] for seat in admin.game(game_id)["seats"] if seat["player_id"]]

    expect(ola(".lobby")).to_contain_text("Keep this page open")
    ola.page.reload()
    expect(ola("h1")).to_have_text("You are no longer in the queue")
    assert waiting() == []
    ola.button("Queue again").click()
    expect(ola(".lobby-seats")).to_contain_text("Ola")
    assert waiting() == ["Ola"]

    ola.page.go_back()
    eventually(lambda: waiting() == [], "the seat to be given up")
    for player in (admin, kuba):
        club.match(player, ruleset="mookao")
    ola.page.go_forward()
    ola.button("Queue again").click()  # and not a spectator's view of the game that started without her
    expect(ola(".lobby-seats")).to_contain_text("Ola")
    assert ola.query("game") != game_id
    ola.forgive("40[34].*/hands/me")  # a page that was read just before its seat went


def test_a_kept_seat_is_offered_only_to_its_player(server, visit):
    host, ola = server.register(), server.register("Ola")
    game_id = host.create(seats=["me", f"player:{ola.id}"], join_code="not for her")
    stranger = visit(f"/?game={game_id}")
    expect(stranger(".lobby-seats")).to_contain_text("Kept")
    expect(stranger.button("Join")).to_have_count(0)

    guest = visit(f"/?game={game_id}", ola)
    expect(guest(".lobby-seats")).to_contain_text("For you")
    guest.button("Join").click()
    expect(guest(".seat.mine")).to_contain_text("Ola")
