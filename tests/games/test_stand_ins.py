"""Dropping out and coming back, on a real server."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from mookao.rules.replay import check_record
from mookao.service.games.clocks import set_clocks
from mookao.store.keys import Schedule
from mookao_sdk import Client
from tests.support.live import Live
from tests.support.processes import TIMEOUT, RedisServer, eventually
from tests.support.sdk import running
from tests.support.server import Caller, Server

pytestmark = pytest.mark.second_stage

# Every card fits every other, and none has an effect.
SETUP = {"hands": [["5H", "6H", "7H", "8H", "10H"]] * 2, "top": "9H"}
# With this pace, a stand-in makes the turn that ran out, and then waits for longer than any test.
PATIENT = {"turn_seconds": 100, "pace_ms": 60_000}


def duel(first, second, **settings):
    settings = {"stand_in": "greedy", "rules": {"decks": 2, "jokers": 0}, **PATIENT, **settings}
    game_id = first.create(seats=["me", "open"], setup=SETUP, **settings)
    second.join(game_id)
    return game_id


def bring_deadline_forward(server, game_id):
    def change(draft):
        draft.reset_clock(draft.now)
        draft.game.turn_began_at = None

    server.backend.games.change_many([game_id], change)


def run_out(server, game_id):
    """Has the worker find that this turn's time is up, and waits for the stand-in's move."""
    before = len(server.anybody.moves(game_id))
    bring_deadline_forward(server, game_id)
    eventually(lambda: server.anybody.moves(game_id)[before:], "the stand-in's move")


def come_back(player, game_id, seat="me", expect=200):
    return player.post(f"/v1/games/{game_id}/seats/{seat}/return", expect=expect)


def standing_in(player, game_id):
    game = player.game(game_id)
    assert game["table"]["standing_in"] == [seat["standing_in"] for seat in game["seats"]]
    return game["table"]["standing_in"]


def autos(player, game_id, seat=0):
    return [made["auto"] for made in player.moves(game_id) if made["seat"] == seat]


def play_token(player, **body):
    return Caller(player.url, player.post("/v1/players/me/play-tokens", body)["token"], player.id)


def test_a_player_drops_out_returns_and_wins_and_a_frontend_sees_it_all(any_server, ala, olek):
    game_id = duel(ala, olek, pace_ms=0, max_timeouts=1)
    with Live(olek) as live:
        live.follow(f"game:{game_id}")
        run_out(any_server, game_id)
        # The stand-in answers within the opponent's own move.
        assert olek.move(olek.hand(game_id))["hand"]["turn_token"]
        assert standing_in(olek, game_id) == [True, False]
        phone = play_token(ala, game_id=game_id)
        hand = come_back(phone, game_id)
        assert (hand["table"]["standing_in"], len(hand["cards"])) == ([False, False], 3)
        assert come_back(phone, game_id, 0)["version"] == hand["version"]
        seen = [
            (e["type"], e["seat"]) for e in live.events(game_id, hand["version"]) if "stand_in" in e["type"]
        ]
    assert seen == [("stand_in_started", 0), ("stand_in_ended", 0)]
    with ThreadPoolExecutor(1) as pool:
        pool.submit(olek.play_out, game_id)
        result = ala.play_out(game_id)["result"]
    assert autos(ala, game_id) == ["stand_in", "stand_in", None, None, None]
    assert (result["counted_places"], result["stand_in_moves"]) == ([1, 2], [2, 0])
    assert check_record(ala.get(f"/v1/games/{game_id}/record")).seats[0].faults == 0
    next_id = ala.post(f"/v1/games/{game_id}/rematch")["game_id"]
    assert ala.game(next_id)["stand_in"] == "greedy"


def test_a_stand_ins_win_is_none_in_history(any_server, ala, olek):
    game_id = duel(ala, olek, pace_ms=0)
    ala.move(ala.hand(game_id))
    olek.move(olek.hand(game_id))
    run_out(any_server, game_id)
    result = olek.play_out(game_id)["result"]
    assert (result["places"], result["counted_places"], result["put_last"]) == ([1, 2], [2, 1], [True, False])
    assert come_back(ala, game_id, expect=409)["code"] == "game_not_playing"
    any_server.wait_for_history(game_id)
    stats = [one.get("/v1/players/me/stats")["items"][0] for one in (ala, olek)]
    assert [(row["wins"], row["score"], row["timeouts"]) for row in stats] == [(0, 0, 1), (1, 1, 0)]
    assert ala.get("/v1/history", won="true")["items"] == []


@pytest.mark.parametrize("bot", ["random", "ismcts"])
def test_a_table_where_everybody_is_away_ends_and_nobody_wins(server, bot):
    ala, olek = server.register(), server.register()
    game_id = duel(ala, olek, turn_seconds=0.1, pace_ms=0, stand_in=bot, rules={"decks": 2, "max_moves": 8})
    assert ala.wait_for_end(game_id)["result"]["counted_places"] == [2, 2]
    assert {made["auto"] for made in ala.moves(game_id)} == {"stand_in"}
    assert [seat.forfeited for seat in check_record(ala.get(f"/v1/games/{game_id}/record")).seats] == [
        True
    ] * 2
    server.wait_for_history(game_id)
    for one in (ala, olek):
        [row] = one.get("/v1/players/me/stats")["items"]
        assert (row["wins"], row["score"]) == (0, 0)


def test_only_the_holder_takes_a_seat_back(server):
    ala, olek, stranger = server.register(), server.register(), server.register()
    game_id, other = duel(ala, olek), ala.create()
    run_out(server, game_id)
    for caller, seat, status in [
        (olek, 0, 403),
        (olek, "me", 200),
        (stranger, "me", 403),
        (server.anybody, 0, 401),
        (play_token(ala, game_id=other), "me", 403),
        (ala, 2, 404),
        (ala, "x", 404),
    ]:
        come_back(caller, game_id, seat, status)
    assert standing_in(ala, game_id) == [True, False]
    assert "standing_in" not in come_back(ala, other)["table"]


def test_a_move_in_the_stand_ins_pause_takes_the_seat_back_and_so_does_one_that_is_too_late(server):
    ala, olek = server.register(), server.register()
    game_id = duel(ala, olek)
    late = ala.hand(game_id)
    run_out(server, game_id)
    ala.post(f"/v1/games/{game_id}/moves?dry_run=true", {"move": {"type": "draw"}}, 200)
    ala.move(late | {"turn_token": "1.0." + "0" * 20}, expect=409)
    assert standing_in(ala, game_id) == [True, False]
    refusal = ala.move(late, expect=409)
    assert (refusal["code"], refusal["hand"]["table"]["standing_in"]) == ("stale_turn_token", [False, False])
    olek.move(olek.hand(game_id))
    run_out(server, game_id)
    olek.move(olek.hand(game_id))
    ala.move(own := ala.hand(game_id))
    assert (autos(ala, game_id), standing_in(ala, game_id)) == (
        ["stand_in", "stand_in", None],
        [False, False],
    )
    olek.move(olek.hand(game_id))
    run_out(server, game_id)
    # A move that is only being sent again, as by a proxy, doesn't show that anybody is there.
    assert ala.move(own, expect=200)["hand"]["table"]["standing_in"] == [True, False]


def test_when_a_move_races_the_stand_ins_one_of_them_counts_and_the_seat_is_the_holders(server):
    def race(seconds):
        ala, olek = server.register(), server.register()
        game_id = duel(ala, olek)
        hand = ala.hand(game_id)
        bring_deadline_forward(server, game_id)
        ala.events(game_id, after=hand["version"] + 1, wait=seconds)
        stood = "number" in ala.move(hand, expect=None)
        assert (autos(ala, game_id), standing_in(ala, game_id)) == (
            [None if stood else "stand_in"],
            [False] * 2,
        )

    for seconds in (0, 0, 0.002, 0.01, 0.05, 20, 20):
        race(seconds)


def test_coming_back_does_not_reopen_a_turn_whose_time_is_up(sqlite_site):
    ala, olek = sqlite_site.register(), sqlite_site.register()
    game_id = duel(ala, olek, stand_in="ismcts")
    bring_deadline_forward(sqlite_site, game_id)
    backend = sqlite_site.backend
    backend.games.change_many([game_id], lambda draft: draft.time_out())
    slow_bots = backend.db.keys.schedule(0, Schedule.SLOW_BOTS)
    assert backend.db.call("ZSCORE", slow_bots, game_id) is not None
    assert (come_back(ala, game_id)["table"]["to_move"], autos(ala, game_id)) == (1, ["stand_in"])
    assert backend.db.call("ZSCORE", slow_bots, game_id) is None


def test_coming_back_in_its_own_turn_keeps_the_clock_and_wakes_a_waiter(server):
    ala, olek = server.register(), server.register()
    game_id = duel(ala, olek)
    run_out(server, game_id)
    deadline = olek.move(olek.hand(game_id))["hand"]["table"]["deadline"]
    with Live(play_token(ala)) as live:
        live.follow("turns")
        assert live.rest() == []
        come_back(ala, game_id)
        hand = live.turn()
        assert (hand["table"]["deadline"], live.move(hand)["status"]) == (deadline, 201)


def test_a_stand_in_waits_for_stopped_clocks(server):
    ala, olek = server.register(), server.register()
    game_id = duel(ala, olek, pace_ms=0)
    run_out(server, game_id)
    set_clocks(server.backend, [game_id], 1, stop=True)
    assert olek.move(olek.hand(game_id))["hand"]["table"]["to_move"] == 0
    set_clocks(server.backend, [game_id], 2, stop=False)
    olek.play_out(game_id)
    assert check_record(ala.get(f"/v1/games/{game_id}/record")).seats[0].stand_in_moves == 5


def test_a_ban_resigns_a_seat_that_is_stood_in_for(server):
    ala, olek = server.register(), server.register()
    game_id = duel(ala, olek)
    run_out(server, game_id)
    server.operator.patch(f"/v1/players/{ala.id}", {"banned": True})
    assert olek.wait_for_end(game_id)["result"]["exits"] == ["resigned", None]
    assert check_record(olek.get(f"/v1/games/{game_id}/record")).is_over


def test_a_bot_has_its_seat_back_by_asking_for_turns_and_misses_no_event(any_server, ala, olek):
    games = [duel(ala, olek) for _ in range(3)]
    for game_id in games:
        run_out(any_server, game_id)
    olek.move(olek.hand(games[2]))
    [hand] = ala.turns(events="new", limit=1)["turns"]
    assert (hand["game_id"], hand["events"]) == (games[2], ala.events(games[2]))
    assert ala.turns(moves=[{"game_id": games[2], "move": {"type": "resign"}}], limit=1)["turns"] == []
    assert [standing_in(ala, game_id) for game_id in games] == [[False, False]] * 3


def test_a_site_that_asks_for_its_people_brings_only_its_bots_back(server):
    site, olek = server.register(), server.register()
    person = site.manage("Ala")
    made = site.post("/v1/players", {"name": "Robot", "managed": True, "kind": "bot"})
    robot = Caller(server.url, site.token, made["id"], act_as=made["id"])
    persons, robots = duel(person, olek), duel(robot, olek)
    for game_id in (persons, robots):
        run_out(server, game_id)
        olek.move(olek.hand(game_id))
    waiting = duel(person, olek, turn_seconds=200)
    assert [hand["game_id"] for hand in site.turns(managed=True)["turns"]] == [robots, waiting]
    assert [hand["game_id"] for hand in play_token(person).turns(limit=1)["turns"]] == [waiting]
    assert standing_in(olek, persons) == [True, False]


@pytest.mark.parametrize("how", ["run_bot", "live", "play"])
def test_the_sdk_plays_on_after_a_restart_and_after_a_decision_that_was_too_slow(server, how):
    ala, olek = server.register(), server.register()
    game_id = duel(ala, olek)
    run_out(server, game_id)
    was_slow = []

    def bot(hand):
        if not was_slow:
            was_slow.append(True)
            run_out(server, game_id)
        return hand["legal_moves"][0]

    client = Client(server.url, ala.token)
    with ThreadPoolExecutor(1) as pool:
        opponent = pool.submit(olek.play_out, game_id)
        if how == "play":
            client.play(game_id, bot)
        else:
            with running(client, bot, live=how == "live", strict=True):
                opponent.result(TIMEOUT)
    assert autos(ala, game_id) == ["stand_in", "stand_in", None, None, None]


def test_stand_ins_alone_leave_the_reserve_of_a_full_redis_to_players(tmp_path):
    with RedisServer(tmp_path) as store, Server(store.url, role="web") as web:
        ala, olek = web.register(), web.register()
        deserted, attended = duel(ala, olek, pace_ms=0), duel(ala, olek, pace_ms=0)

        def both_leave(draft):
            draft.time_out()
            draft.game.seats[1].standing_in = True

        web.backend.games.change_many([deserted], both_leave)
        web.backend.games.change_many([attended], lambda draft: draft.time_out())
        store.client.setrange("ballast", 9_000_000, "x")
        store.client.config_set("maxmemory", store.client.info("memory")["used_memory"] + 7_000_000)
        with web.another_worker():
            assert olek.play_out(attended)["status"] == "finished"
            assert ala.moves(deserted) == []
            store.client.delete("ballast")
            assert ala.wait_for_end(deserted)["status"] == "finished"
