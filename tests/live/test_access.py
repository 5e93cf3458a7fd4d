"""What ends a caller's rights takes effect on its open connection at once, in any process."""

import pytest

from mookao.store import players
from mookao.store.redis.commit import Commit
from tests.support.clubs import Club
from tests.support.ladders import Host, first_move
from tests.support.server import Caller


@pytest.fixture(scope="module")
def other_webs(request):
    webs = {}

    def beside(server):
        if server not in webs:
            webs[server] = server.another_web().__enter__()
            request.addfinalizer(lambda: webs[server].__exit__(None, None, None))
        return webs[server]

    return beside


@pytest.fixture
def elsewhere(any_server, other_webs, live):
    """Opens a connection to another web process than the one that the test's requests go to."""
    return lambda caller, **hello: live(caller.at(other_webs(any_server).url), **hello)


ENDINGS = {
    "replaced": (
        lambda operator, who: operator.post(f"/v1/players/{who.id}/token", None, 200),
        "unauthorized",
    ),
    "banned": (lambda operator, who: operator.patch(f"/v1/players/{who.id}", {"banned": True}), "banned"),
}


@pytest.mark.parametrize("how", ENDINGS)
@pytest.mark.parametrize("kind", ["own", "acting as", "play token"])
def test_an_idle_connection_ends_with_its_token(any_server, ala, elsewhere, how, kind):
    caller = {
        "own": lambda: ala,
        "acting as": lambda: ala.manage("Kasia"),
        "play token": lambda: Caller(ala.url, ala.post("/v1/players/me/play-tokens", {})["token"]),
    }[kind]()
    connection, (end, code) = elsewhere(caller), ENDINGS[how]
    connection.follow("turns")
    end(any_server.operator, ala)
    assert (connection.next("problem")["code"], connection.close_code()) == (code, 1008)
    assert elsewhere(caller, expect="problem").greeting["code"] == code


def test_an_erased_players_connection_ends(ala, elsewhere):
    connection = elsewhere(ala)
    ala.delete("/v1/players/me")
    assert (connection.next("problem")["status"], connection.close_code()) == (401, 1008)


def test_a_play_tokens_connection_ends_when_it_runs_out(server, live):
    token = server.register().post("/v1/players/me/play-tokens", {"seconds": 2})["token"]
    connection = live(Caller(server.url, token), expect="problem")
    assert ("has run out" in connection.greeting["detail"], connection.close_code()) == (True, 1008)


@pytest.mark.parametrize("move", [{"type": "draw"}, {"type": "pass"}], ids=["legal", "refused"])
def test_a_move_is_refused_even_if_the_news_of_its_tokens_end_is_lost(
    any_server, ala, duel, elsewhere, move, monkeypatch
):
    hand, connection, db = ala.hand(duel()), elsewhere(ala), any_server.backend.db
    connection.follow("turns")
    connection.move(ala.hand(duel()))
    monkeypatch.setattr(Commit, "publish", lambda *_: None)
    players.change(db, ala.id, lambda player: setattr(player, "token_hash", b"new"))
    connection.send(
        "moves",
        id="late",
        moves=[{"game_id": hand["game_id"], "turn_token": hand["turn_token"], "move": move}],
    )
    assert connection.close_code() == 1008
    assert ("late" in str(connection.seen), any_server.anybody.moves(hand["game_id"])) == (False, [])


def test_an_old_token_is_sent_nothing_of_a_later_move(any_server, ala, olek, duel, elsewhere):
    game_id = duel()
    connection = elsewhere(olek)
    connection.follow("turns")
    connection.follow(f"game:{game_id}", state=True)
    version = connection.next("events")["state"]["version"]
    olek.post("/v1/players/me/token", None, 200)
    ala.move(ala.hand(game_id))
    assert connection.close_code() == 1008
    assert [one["type"] for one in connection.seen[4:]] == ["problem"]
    assert ala.game(game_id)["version"] > version


def test_a_hosts_connection_ends_with_its_token(any_server, elsewhere):
    club = Club(any_server)
    connection = elsewhere(Host(club))
    connection.follow("turns")
    club.admin.delete(f"{club.path}/host-token")
    assert (connection.next("problem")["status"], connection.close_code()) == (401, 1008)


def test_a_suspension_ends_only_play_in_that_club(any_server, elsewhere):
    club = Club(any_server)
    club.join(ala := any_server.register())
    hands = [ala.hand(ala.create(first_seat=0, club_id=club_id)) for club_id in (club.id, None)]
    connection = elsewhere(ala)
    connection.follow(f"club:{club.id}")
    club.set(ala, suspended=True)
    assert [connection.move(hand)["status"] for hand in hands] == [409, 201]
    assert connection.notice("game.aborted")["game_id"] == hands[0]["game_id"]


@pytest.mark.parametrize("how", ["removed", "left", "club deleted"])
def test_leaving_a_club_ends_its_topics_and_no_other(any_server, new_ladder, elsewhere, how):
    ladder = new_ladder(any_server)
    club, ala = ladder.club, any_server.register()
    club.join(ala)
    connection, topics = elsewhere(ala), (f"club:{club.id}", f"ladder:{ladder.id}")
    for topic in (*topics, "me"):
        connection.follow(topic)
    if how == "club deleted":
        club.admin.delete(club.path)
    else:
        (ala if how == "left" else club.admin).delete(f"{club.path}/members/{ala.id}")
    status = 404 if how == "club deleted" else 403
    assert [connection.next("problem", topic=topic)["status"] for topic in topics] == [status] * 2
    game_id = ala.create()
    assert connection.notice("game.created")["game_id"] == game_id


def test_only_a_player_or_a_host_says_managed(server, live):
    token = server.register().post("/v1/players/me/play-tokens", {})["token"]
    callers = (Caller(server.url, token), server.operator, server.anybody)
    assert [live(one, expect="problem", managed=True).greeting["status"] for one in callers] == [
        403,
        403,
        401,
    ]


def test_a_new_token_moves_at_once_though_the_old_one_is_barred(ala, duel, elsewhere):
    first, second = ala.hand(duel()), ala.hand(duel())
    ala = Caller(ala.url, ala.post("/v1/players/me/token", None, 200)["token"])
    assert elsewhere(ala).move(first)["status"] == 201
    assert ala.turns(moves=[first_move(second)])["results"][0]["status"] == 201


def test_an_old_token_is_sent_nothing_even_if_the_news_of_its_end_is_late(
    any_server, ala, olek, duel, elsewhere, monkeypatch
):
    hand, connection, db = ala.hand(duel()), elsewhere(olek), any_server.backend.db
    connection.follow("turns")
    players.end_tokens(db, Commit(db), olek.id)  # its warning goes out, and its commit never does
    monkeypatch.setattr(Commit, "publish", lambda *_: None)
    players.change(db, olek.id, lambda player: setattr(player, "token_hash", b"new"))
    ala.move(hand)
    assert (connection.close_code(), "cards" in str(connection.seen)) == (1008, False)
