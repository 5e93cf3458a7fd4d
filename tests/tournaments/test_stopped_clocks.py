"""A pause for lunch."""

import copy
import time

import pytest

from mookao.rules.draft import Draft
from mookao.rules.engine import legal_moves
from mookao.rules.game import Game, Seat, new_game
from mookao.rules.record import digest_of, make_record
from mookao.rules.replay import BrokenRecord, check_record
from mookao.rules.times import read_time
from mookao.rules.views import show_hand
from mookao.service.caller import Caller
from mookao.service.games import clocks
from mookao.service.tournaments import organising
from mookao.store.players import load
from tests.support.processes import eventually
from tests.support.tournaments import AS_FIRST_RELEASED, Event, take_turns

NOON = read_time("2026-12-01T12:00:00Z")
HOUR = 3_600_000


def started_at_noon():
    draft = Draft.new(
        new_game("g", "makao", 2, "seed", NOON, turn_ms=10_000, first_seat=0, rules=AS_FIRST_RELEASED)
    )
    draft.seat(0, Seat("u_a")), draft.seat(1, Seat("u_b"))
    return draft


def clock(game: Game, now):
    hand = show_hand(game, game.to_move, now)
    return hand["table"]["clock_stopped"], hand["seconds_left"], read_time(hand["table"]["deadline"]) - now


def test_a_seat_gets_back_just_the_time_that_it_had_and_a_new_turn_all_of_it():
    draft = started_at_noon()
    game, draft.now = draft.game, NOON + 4000
    draft.stop_clock()
    assert clock(game, NOON + HOUR) == (True, 6, 6000)
    draft.now = NOON + HOUR
    draft.resume_clock()
    assert clock(game, NOON + HOUR + 1000) == (False, 5, 5000)
    draft.stop_clock()
    draft.now += HOUR
    draft.move(0, legal_moves(game.rules, game.position, 0)[0])
    assert clock(game, NOON + 3 * HOUR) == (True, 10, 10_000)
    draft.abort()
    record = make_record(game, draft.moves, draft.events, {})
    assert (record["format_version"], check_record(record).status) == (2, "aborted")
    forged = copy.deepcopy(record)
    next(e for e in forged["events"][::-1] if e["type"] == "turn" and "number" not in e)["deadline"] = (
        "2026-12-01T14:00:00.000Z"
    )
    with pytest.raises(BrokenRecord, match="deadline"):
        check_record(forged | {"digest": digest_of(forged)})


def test_a_record_with_a_time_out_on_a_stopped_clock_does_not_hold():
    draft = started_at_noon()
    draft.stop_clock()
    draft.time_out()
    draft.abort()
    with pytest.raises(BrokenRecord, match="the clock was stopped"):
        check_record(make_record(draft.game, draft.moves, draft.events, {}))


def under_way(server, **settings):
    event = Event(server, games_per_table=1, **settings)
    players = event.invite("Ala", "Olek")
    event.do("start")
    return event, players, event.wait_for_games(1)[0]


def test_no_turn_times_out_over_lunch_and_a_move_is_still_taken(any_server):
    event, players, game_id = under_way(any_server, turn_seconds=3600)

    def make_overdue(draft):
        draft.game.deadline -= 2 * HOUR
        draft.game.clock_stopped_at -= 2 * HOUR
        draft.touch()

    assert event.do("pause")["clock_stopped"] is False
    assert event.do("pause", stop_clocks=True)["clock_stopped"] is event.do("pause")["clock_stopped"] is True
    [mover] = [player for player in players if player.hand(game_id)["turn_token"]]
    left = mover.hand(game_id)["seconds_left"]
    backend = any_server.backend
    backend.games.change_many([game_id], make_overdue)
    backend.db.call("ZADD", backend.db.keys.schedule(int(game_id[1:].partition("_")[0]), "due"), 0, game_id)
    clocks.Clocks().run(backend)
    assert (mover.hand(game_id)["seconds_left"], mover.moves(game_id)) == (left, [])
    take_turns(mover)
    table = mover.game(game_id)["table"]
    assert (table["clock_stopped"], len(mover.moves(game_id))) == (True, 1)
    assert read_time(table["deadline"]) > time.time() * 1000
    assert event.do("resume")["clock_stopped"] is mover.game(game_id)["table"]["clock_stopped"] is False
    assert [seen["type"] for seen in mover.events(game_id)][-2:] == ["clock_resumed", "turn"]
    event.organiser.delete(event.path)


def test_a_clock_that_is_resumed_runs_out(server):
    event, [ala, _], game_id = under_way(
        server, turn_seconds=0.1, max_timeouts=100_000, rules={"stalemate": False}
    )
    event.do("pause", stop_clocks=True)
    moves = len(ala.moves(game_id))
    event.do("resume")
    eventually(lambda: len(ala.moves(game_id)) > moves)
    event.organiser.delete(event.path)
    eventually(lambda: event.now()["digest"])
    assert event.check()["format_version"] == 2


def test_the_worker_sets_the_clocks_if_the_request_dies_and_a_late_order_undoes_nothing(server, monkeypatch):
    event, _, game_id = under_way(server)
    monkeypatch.setattr(organising.tables, "set_clocks", lambda *_: None)
    organiser = Caller.of_player(load(server.backend.db, event.organiser.id))

    def is_stopped():
        return server.anybody.game(game_id)["table"]["clock_stopped"]

    organising.pause(server.backend, organiser, event.id, stop_clocks=True)
    eventually(is_stopped)
    organising.resume(server.backend, organiser, event.id)
    eventually(lambda: not is_stopped())
    clocks.set_clocks(server.backend, [game_id], order=1, stop=True)
    assert not is_stopped()
    event.organiser.delete(event.path)
