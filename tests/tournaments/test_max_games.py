"""A slow bot gets no more games at once than it has asked for."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from mookao.service.capacity import Capacity, PlayerTaken
from tests.support.processes import eventually
from tests.support.tournaments import Event, take_turns


def most_at_once(games):
    return max(sum(o["created_at"] <= g["created_at"] < o["ended_at"] for o in games) for g in games)


def test_the_limit_holds_across_two_tournaments_and_every_game_is_played(any_server):
    slow = any_server.register("Slow")
    assert slow.patch("/v1/players/me", {"max_games": 2})["max_games"] == 2
    slow.create()  # no tournament's, so it doesn't count
    events = [Event(any_server, bots=1, entry="open", games_per_table=4, parallel_games=4) for _ in range(2)]
    for event in events:
        slow.post(f"{event.path}/entrants", {})
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda event: event.do("start"), events))
    eventually(lambda: sum(len(event.game_ids()) for event in events) >= 2)
    eventually(lambda: take_turns(slow) or all(event.now()["digest"] for event in events), eager=True)
    games = [slow.game(game_id) for event in events for game_id in event.game_ids()]
    assert (len(games), most_at_once(games)) == (8, 2)
    assert slow.patch("/v1/players/me", {"max_games": 0})["max_games"] is None


def test_two_workers_cannot_both_take_a_players_last_place(server):
    slow = server.register()
    first, second, later = (Capacity(server.backend, name, {slow.id: 1}) for name in ("t0_a", "t0_b", "t0_b"))
    assert (first.take([slow.id], "g0_" + "a" * 20), second.take([slow.id], "g0_" + "b" * 20)) == (True, True)
    first.save()
    with pytest.raises(PlayerTaken):
        second.save()
    assert not later.take([slow.id], "g0_" + "c" * 20)
    assert Capacity(server.backend, "t0_a", {slow.id: 1}).take(
        [slow.id], "g0_" + "d" * 20
    )  # its own commit lost
