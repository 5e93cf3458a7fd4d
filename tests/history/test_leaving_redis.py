"""Every route answers for a game in history as it did while the game was in Redis."""

import json

from mookao.lab.verify import verify
from tests.support.history import ended_game, history_ids, leave_redis, stats_of
from tests.support.long_games import long_game, store
from tests.support.tournaments import Event

WINNING = {"type": "play", "cards": ["5H"]}


def won_at_once(duel, ala, **settings):
    game_id = duel(hands=("5H", "5D 10H"), **settings)
    hand = ala.hand(game_id)
    ala.move(hand, WINNING)
    return game_id, hand


def answers(site, game_id, *players):
    parts = ("", "/moves", "/moves?limit=1", "/events", "/events?after=3&limit=2", "/record", "/hands/0")
    callers = (site.anybody, *players)
    found = [caller.request("GET", f"/v1/games/{game_id}{part}") for caller in callers for part in parts]
    bodies = [(one.status_code, one.json() | {"request_id": None}) for one in found]
    return bodies, [list(caller.stream(game_id)) for caller in callers]


def test_every_read_is_the_same_and_no_key_is_left(site, ala, olek, redis_server):
    game_id = ala.create("mookao", ["me", "me"], seed="history", metadata={"sala": "Żółta"}, listed=True)
    ala.play_out(game_id)
    before = answers(site, game_id, ala, olek), ala.get("/v1/games", mine=True)
    assert len(redis_server.client.keys(f"*{game_id}*")) == 3
    leave_redis(site, game_id)
    assert redis_server.client.keys(f"*{game_id}*") == []
    assert (answers(site, game_id, ala, olek), ala.get("/v1/games", mine=True)) == before
    assert game_id in [game["id"] for game in olek.get("/v1/games", status="finished")["items"]]


def test_a_game_that_never_started_is_the_same_too(site, ala, olek):
    game_id = ala.create(seats=["me", "open"])
    ala.delete(f"/v1/games/{game_id}")
    before = answers(site, game_id, ala)
    leave_redis(site, game_id)
    assert answers(site, game_id, ala) == before
    assert olek.join(game_id, 409)["code"] == "game_not_waiting"


def test_any_part_of_a_long_game_can_be_read(site, ala, olek):
    [game_id] = store(site, long_game(site, [ala.id, olek.id], 1000))

    def parts():
        spans = [{"after": after, "limit": size} for after in (0, 499, 500, 998) for size in (1, 2, 700)]
        return [ala.get(f"/v1/games/{game_id}/events", **span) for span in spans], ala.moves(game_id)

    before = parts()
    leave_redis(site, game_id)
    assert parts() == before
    record = ala.request("GET", f"/v1/games/{game_id}/record").content
    assert verify(record).digest == ala.game(game_id)["digest"]


def test_a_resent_move_is_replayed_and_another_is_refused(site, duel, ala):
    game_id, hand = won_at_once(duel, ala)
    replayed, refused = ala.move(hand, WINNING, 200), ala.move(hand, {"type": "draw"}, 409)
    leave_redis(site, game_id)
    assert ala.move(hand, WINNING, 200) == replayed
    assert ala.move(hand, {"type": "draw"}, 409)["code"] == refused["code"]
    batch = [{"game_id": game_id, "turn_token": hand["turn_token"], "move": WINNING}]
    assert ala.turns(moves=batch)["results"][0]["replayed"] is True


def test_a_bot_that_was_away_hears_of_its_end(site, duel, ala):
    cursor = ala.turns(finished_after="now")["finished_cursor"]
    game_id, _ = won_at_once(duel, ala)
    before = ala.turns(finished_after=cursor, events="all")["finished"]
    leave_redis(site, game_id)
    assert ala.turns(finished_after=cursor, events="all")["finished"] == before != []


def test_both_players_reach_one_rematch(site, duel, ala, olek):
    game_id, _ = won_at_once(duel, ala)
    leave_redis(site, game_id)
    ids = {one.request("POST", f"/v1/games/{game_id}/rematch", {}).json()["game_id"] for one in (ala, olek)}
    assert ids == {ala.game(game_id)["next_game_id"]}
    assert ala.game(ids.pop())["status"] == "playing"


def test_a_game_is_never_made_again_under_its_id(site, ala, olek):
    draft = ended_game(site, [ala, olek])
    site.backend.games.add([draft])
    leave_redis(site, draft.game.id)
    again = ended_game(site, [olek, ala])
    again.game.id = draft.game.id
    assert site.backend.games.add([again]) == {draft.game.id}
    assert ala.game(draft.game.id)["seats"][0]["player_id"] == ala.id


def test_a_worker_that_dies_between_the_stores_loses_and_doubles_nothing(site, duel, ala, monkeypatch):
    game_id, _ = won_at_once(duel, ala)
    with monkeypatch.context() as patched:
        patched.setattr("mookao.store.games.ended._let_go", lambda *_: None)
        site.backend.games.move_to_history([game_id])
    rematch = ala.post(f"/v1/games/{game_id}/rematch", {})["game_id"]  # which changes only Redis's copy
    leave_redis(site, game_id)
    assert ala.game(game_id)["next_game_id"] == rematch
    assert (history_ids(ala), stats_of(ala)["makao"]["games"]) == ([game_id], 1)


def test_a_tournaments_games_leave_by_themselves_and_its_archive_still_holds(any_server):
    event = Event(any_server, bots=4, rounds=2)
    event.run()
    rounds, archive = event.items("rounds"), event.archive()
    any_server.wait_for_history(*event.game_ids())
    assert (event.items("rounds"), event.check()) == (rounds, archive)
    assert verify(json.dumps(archive).encode()).digest == event.now()["digest"]
    assert sorted(history_ids(event.organiser, tournament_id=event.id)) == sorted(event.game_ids())
    assert {any_server.anybody.game(one)["expires_at"] for one in event.game_ids()} == {
        event.now()["expires_at"]
    }


def test_a_game_that_has_left_can_be_voided_in_a_tournament_under_way(any_server):
    event = Event(any_server, games_per_table=2)
    players = event.invite("Ala", "Olek")
    event.do("start")
    first = event.wait_for_games(1)[0]
    event.finish_game(first, players)
    any_server.wait_for_history(first)
    event.void(first)
    event.play(players)
    event.check()
    assert [row["games"] for row in event.items("standings")] == [1, 1]
