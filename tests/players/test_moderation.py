"""Erasing and banning, whatever the player is doing at that moment."""

import pytest

from mookao.rules.replay import check_record
from mookao.service import matchmaking, moderation
from mookao.service.games import lifecycle, seats
from mookao.service.players import accounts
from mookao.service.players.auth import authenticate
from mookao.service.problems import Problem
from mookao.service.tournaments import entrants, organising
from mookao.service.webhooks import subscriptions
from mookao.store import players
from mookao.store.errors import PlayerBarred
from mookao.store.ids import new_dedup_id
from tests.support.server import Server
from tests.support.tournaments import Event

MATCH = {"ruleset": "makao", "table_size": 2}
CUP = {"name": "Cup", "rounds": 1, "turn_seconds": 9, "max_timeouts": 3, "listed": True, **MATCH}
# Each is a request that has passed its token check, given the backend, the player, a lobby and a tournament.
UNDER_WAY = {
    "join": lambda backend, who, lobby, cup: seats.join(backend, who, lobby, 0, None),
    "create": lambda backend, who, *_: lifecycle.create(
        backend, who, new_dedup_id(), ruleset="makao", seats=["open", "open"], turn_seconds=9
    ),
    "queue": lambda backend, who, *_: matchmaking.find_game(
        backend, who.player, new_dedup_id(), ruleset="mookao", table_size=5
    ),
    "enter": lambda backend, who, lobby, cup: entrants.enter(backend, who, cup),
    "organise": lambda backend, who, *_: organising.create(backend, who, new_dedup_id(), **CUP),
    "manage": lambda backend, who, *_: accounts.register(backend, who, "", new_dedup_id(), "A", "bot", True),
    "webhook": lambda backend, who, *_: subscriptions.create(
        backend, who.player, new_dedup_id(), "https://hooks.invalid/", ["tournament.finished"]
    ),
}


@pytest.fixture(scope="module", params=["redis_server", "redis_cluster"], ids=["redis", "cluster"])
def any_server(request):
    """Its own, so that no other test's players wait at its tables."""
    with Server(request.getfixturevalue(request.param).url) as running:
        yield running
        assert running.faults() == []


def ban(server, player, banned=True):
    server.operator.patch(f"/v1/players/{player.id}", {"banned": banned})


@pytest.mark.parametrize("request_name", UNDER_WAY)
@pytest.mark.parametrize("how", ["erased", "banned"])
def test_a_request_that_was_let_in_just_before_is_refused(any_server, ala, olek, how, request_name):
    backend, lobby, cup = (
        any_server.backend,
        olek.create(seats=["me", "open"]),
        Event(any_server, entry="open"),
    )
    let_in = authenticate(backend, ala.token)
    ala.delete("/v1/players/me") if how == "erased" else ban(any_server, ala)
    with pytest.raises(PlayerBarred):
        UNDER_WAY[request_name](backend, let_in, lobby, cup.id)
    assert (olek.game(lobby)["status"], cup.items("entrants")) == ("waiting", [])
    kept = [key.decode() for node in backend.db.nodes() for key in node.keys(f"*{ala.id}*")]
    assert [key for key in kept if not (":barred:" in key or key.endswith(":player"))] == []


@pytest.mark.parametrize("request_name", sorted(UNDER_WAY.keys() - {"webhook"}))
def test_a_request_that_lands_just_before_the_bar_stops_the_erasure(
    any_server, ala, olek, monkeypatch, request_name
):
    backend, lobby, cup = (
        any_server.backend,
        olek.create(seats=["me", "open"]),
        Event(any_server, entry="open"),
    )
    player, bar = authenticate(backend, ala.token), players.bar
    monkeypatch.setattr(
        players, "bar", lambda *args: (UNDER_WAY[request_name](backend, player, lobby, cup.id), bar(*args))
    )
    with pytest.raises(Problem, match="can't be erased"):
        moderation.erase(backend, player, "me")
    assert ala.create()  # and the bar is lifted


def test_an_entrant_can_be_erased_only_if_it_left_before_the_start_or_once_it_is_over(any_server):
    event = Event(any_server)
    early, late, *others = event.invite("Ala", "Olek", "Kasia", "Basia")
    early.delete("/v1/players/me", 409)
    event.withdraw(early.entrant_id)
    event.do("start")
    event.withdraw(late.entrant_id)
    early.delete("/v1/players/me")
    for player in (late, event.organiser):
        assert "tournaments that aren't over (1)" in player.delete("/v1/players/me", 409)["detail"]
    event.play([late, *others])
    for player in (late, event.organiser):
        player.delete("/v1/players/me")


@pytest.mark.parametrize("who", ["itself", "its managed player"])
def test_a_ban_clears_queues_lobbies_games_and_tournaments(any_server, ala, olek, anybody, who):
    troll = ala if who == "itself" else ala.manage("Troll")
    queued = troll.post("/v1/matchmaking", MATCH)["game_id"]
    own_lobby, bots_only = troll.create(seats=["me", "open"], listed=True), troll.create(turn_seconds=604_800)
    lobby, playing = (
        olek.create(seats=["me", "open", "open"]),
        olek.create(seats=["me", "open"], turn_seconds=604_800),
    )
    for game_id in (lobby, playing):
        troll.join(game_id)
    own_cup, cup = (
        Event(any_server, troll, listed=True),
        Event(any_server, bots=1, entry="open", games_per_table=9),
    )
    troll.post(f"{cup.path}/entrants", {})
    cup.do("start")
    [cup_game] = cup.wait_for_games(1)

    ban(any_server, ala)

    assert [anybody.game(game_id)["status"] for game_id in (own_lobby, bots_only)] == ["aborted"] * 2
    assert [seat["player_id"] for seat in anybody.game(lobby)["seats"]] == [olek.id, None, None]
    for game_id in (playing, cup_game):
        record = anybody.get(f"/v1/games/{game_id}/record")
        [seat] = check_record(record).seats_of(troll.id)
        assert record["result"]["exits"][seat] == "resigned"
    own_cup.wait_for("cancelled")
    cup.wait_for("finished")
    assert [entrant["status"] for entrant in cup.check()["entrants"]] == ["active", "withdrawn"]
    hand = olek.post("/v1/matchmaking", MATCH)
    assert (hand["game_id"], hand["status"]) == (queued, "waiting")
    olek.delete(f"/v1/games/{queued}/seats/me")

    ban(any_server, ala)  # again, which changes nothing
    ban(any_server, ala, False)
    assert troll.join(lobby)["seat"] == 1
