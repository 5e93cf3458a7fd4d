"""Nobody wins by staying away, by leaving, or by a lot that nobody is told of."""

import json
import random
from pathlib import Path

import pytest

from mookao.lab.verify import verify
from mookao.rules.errors import InvalidInput
from mookao.rules.record import digest_of
from tests.support.clubs import Club
from tests.support.processes import eventually
from tests.support.tournaments import AS_FIRST_RELEASED, Event

pytestmark = pytest.mark.second_stage

RESIGN = {"move": {"type": "resign"}}


def live_game(player):
    return eventually(lambda: player.get("/v1/games", mine="true", status="playing")["items"], "a game")[0][
        "id"
    ]


def lose(event, player):
    """Resigns the player's game, and waits until that is counted."""
    counted, game_id = event.now()["progress"]["games_finished"], live_game(player)
    player.post(f"/v1/games/{game_id}/moves", RESIGN)
    eventually(lambda: event.now()["progress"]["games_finished"] > counted, "the game to be counted")
    return game_id


def column(event, *fields):
    return {name: tuple(row[field] for field in fields) for name, row in event.by_name().items()}


def test_one_who_never_moves_is_last(server):
    event = Event(server, turn_seconds=0.1, max_timeouts=1, rules=AS_FIRST_RELEASED)
    event.invite("Nieobecny"), event.add(bot="greedy")
    event.run()
    assert column(event, "rank", "forfeits", "walkovers", "score", "ranking_score") == {
        "greedy": (1, 0, 2, None, 1),
        "Nieobecny": (2, 2, 0, 0, 0),
    }
    assert event.check()["format_version"] == 3


@pytest.mark.parametrize("format_", ["balanced", "swiss", "knockout"])
@pytest.mark.parametrize(("games", "may_be_luck"), [(2, True), (6, False)])
def test_the_results_say_when_the_winner_may_be_luck(server, run, format_, games, may_be_luck):
    event = Event(server, format=format_, games_per_table=games)
    _, olek = event.invite("Ala", "Olek")
    event.do("start"), lose(event, olek)
    assert column(event, "may_be_luck") == {"Ala": (False,), "Olek": (False,)}
    for _ in range(games - 1):
        lose(event, olek)
    event.wait_for()
    assert column(event, "may_be_luck") == {"Ala": (may_be_luck,), "Olek": (False,)}
    assert ("may be luck" in run("tournament", "standings", event.id, "--url", server.url)) == may_be_luck
    assert "may_be_luck" not in json.dumps(event.check())


@pytest.mark.parametrize(("dropped", "may_be_luck"), [(0, False), (1, True)])
def test_a_clear_final_does_not_make_up_for_a_close_call_before_it(server, dropped, may_be_luck):
    event = Event(server, format="knockout", games_per_table=6)
    players = {one.entrant_id: one for one in event.invite("Ala", "Olek", "Ewa")}
    event.do("start")
    [first] = eventually(lambda: event.items("rounds"))
    winner, loser = map(players.get, first["tables"][0]["entrants"])
    for player in [winner] * dropped + [loser] * (6 - dropped) + [players[first["sits_out"]]] * 6:
        lose(event, player)
    event.wait_for()
    best = event.items("standings")[0]
    assert (best["entrant_id"], best["may_be_luck"]) == (winner.entrant_id, may_be_luck)


def test_an_event_that_needs_nothing_new_has_an_archive_of_format_1(server):
    event = Event(server, bots=2, rules=AS_FIRST_RELEASED)
    event.run()
    assert event.check()["format_version"] == 1


@pytest.mark.parametrize("is_played", [True, False])
def test_the_rule_of_stalemate_needs_an_archive_of_format_3(server, is_played):
    event = Event(server, bots=2)
    event.run() if is_played else event.organiser.delete(event.path)
    archive = event.check()
    assert (archive["format_version"], archive["settings"]["rules"]["stalemate"]) == (3, True)
    assert [game["record"]["format_version"] for game in archive["games"]] == [3, 3] * is_played


@pytest.mark.parametrize("is_under_way", [False, True])
def test_a_void_that_leaves_a_final_undecided_needs_a_replay_or_lots(server, is_under_way):
    event = Event(server, format="knockout", games_per_table=1 if is_under_way else 2)
    ala, _ = event.invite("Ala", "Olek")
    event.do("start")
    if not is_under_way:
        event.void(lose(event, ala))  # the second game can still decide
    game_id = live_game(ala)
    assert event.void(game_id, 409)["code"] == "needs_replay_or_lots"
    assert ala.game(game_id)["status"] == "playing"
    event.void(game_id, 422, replay=True, draw_lots=True)
    event.void(game_id, draw_lots=True)
    event.wait_for()
    assert sorted(column(event, "rank", "by_lot").values()) == [(1, True), (2, True)]
    archive = event.check()
    assert [row["by_lot"] for row in archive["standings"]] == [True, True]
    assert sum("drawing of lots" in note for note in verify(json.dumps(archive).encode()).notes) == 2


def test_a_tie_in_an_earlier_round_shows_as_a_lot_and_a_clear_final_does_not(server):
    event = Event(server, format="knockout", games_per_table=2)
    players = {one.entrant_id: one for one in event.invite("Ala", "Olek", "Ewa", "Jan")}
    event.do("start")
    tied, clear = (table["entrants"] for table in event.items("rounds")[0]["tables"])
    for loser in (*tied, clear[0], clear[0]):
        lose(event, players[loser])
    eventually(lambda: event.now()["progress"]["round"] == 2)
    lose(event, players[clear[1]]), lose(event, players[clear[1]])
    event.wait_for()
    assert {row["entrant_id"] for row in event.items("standings") if row["by_lot"]} == set(tied)
    event.check()


def test_a_knockouts_game_that_is_aborted_is_replayed(server):
    event = Event(server, format="knockout", games_per_table=1)
    ala, _ = event.invite("Ala", "Olek")
    event.do("start")
    server.operator.delete(f"/v1/games/{live_game(ala)}")
    event.wait_for_games(2)
    lose(event, ala)
    event.wait_for()
    assert column(event, "rank", "by_lot") == {"Olek": (1, False), "Ala": (2, False)}
    event.check()


def test_one_who_owes_a_postponed_replay_has_games_left(server):
    event = Event(server, rounds=2, games_per_table=1)
    players = {one.entrant_id: one for one in event.invite("Ala", "Olek", "Ewa", "Jan")}
    event.do("start")
    first, second = (table["entrants"] for table in event.items("rounds")[0]["tables"])
    spoilt, _ = lose(event, players[first[0]]), lose(event, players[second[0]])
    event.wait_for_games(4)
    event.void(spoilt, replay=True)

    def with_games_left():
        return {row["entrant_id"] for row in event.items("standings") if row["has_games_left"]}

    lose(event, players[first[0]])
    [still_playing] = [
        t["entrants"] for t in event.items("rounds")[1]["tables"] if first[0] not in t["entrants"]
    ]
    assert with_games_left() == {*first, *still_playing}
    lose(event, players[still_playing[0]])
    event.wait_for_games(5)
    assert with_games_left() == set(first)


@pytest.fixture
def last_game(server):
    """Of six, Ala has won three and Olek two, and the sixth hasn't been dealt."""
    event = Event(server, rounds=2, games_per_table=3)
    ala, olek = event.invite("Ala", "Olek")
    event.do("start")
    for loser in (olek, olek, olek, ala):
        lose(event, loser)
    live_game(ala), event.do("pause")
    lose(event, ala)
    return event, ala


def test_one_who_withdraws_in_the_last_round_keeps_a_place_and_gains_nothing(last_game):
    event, ala = last_game
    ala.delete(f"{event.path}/entrants/me")
    event.do("resume")
    event.wait_for()
    assert column(event, "rank", "status", "games", "ranking_score") == {
        "Ala": (1, "withdrawn", 5, 0.5),
        "Olek": (1, "active", 5, 0.5),
    }
    event.check()


@pytest.mark.parametrize(
    ("forge", "cause"),
    [
        (lambda archive: archive.update(format_version=2), "keeps its place"),
        (lambda archive: [one.pop("keeps_place", None) for one in archive["entrants"]], "standings"),
        (lambda archive: [one.update(keeps_place=True) for one in archive["entrants"]], "keeps its place"),
        (lambda archive: archive["standings"][0].update(ranking_score=0.6), "ranking_score"),
        (lambda archive: archive["standings"][0].update(by_lot=True), "by_lot"),
    ],
)
def test_a_forgery_of_what_format_3_adds_is_named(forge, cause):
    archive = json.loads((Path(__file__).parents[1] / "formats/archive-3.json").read_bytes())
    forge(archive)
    with pytest.raises(InvalidInput, match=cause):
        verify(json.dumps(archive | {"digest": digest_of(archive)}).encode())


def test_one_whom_the_organiser_takes_out_has_no_place(last_game):
    event, ala = last_game
    ala.delete(f"{event.path}/entrants/me")
    event.withdraw(ala.entrant_id)
    event.do("resume")
    event.wait_for()
    assert column(event, "rank") == {"Olek": (1,), "Ala": (None,)}
    event.check()


def test_one_who_left_in_the_last_round_is_put_back_and_plays_what_its_table_gave_up(server):
    event = Event(server, games_per_table=2)
    players = {one.entrant_id: one for one in event.invite("Ala", "Olek", "Ewa", "Jan")}
    event.do("start")
    (gone, _), (slow, _) = (table["entrants"] for table in event.items("rounds")[0]["tables"])
    event.wait_for_games(2)
    event.withdraw(gone)
    lose(event, players[gone])
    eventually(lambda: event.now()["progress"]["games_planned"] == 3, "its second game to be given up")
    assert event.reinstate(gone)["status"] == "active"
    for loser in (gone, slow, slow):
        lose(event, players[loser])
    event.wait_for()
    assert sorted(column(event, "rank", "games").values()) == [(1, 2), (1, 2), (3, 2), (3, 2)]
    event.check()


@pytest.mark.parametrize("seed", range(6))
def test_the_server_and_verify_agree_on_events_with_absences_voids_and_late_entry(server, seed):
    rng = random.Random(seed)
    settings = {"table_size": rng.randint(2, 4), "games_per_table": 3, "turn_seconds": 0.1, "max_timeouts": 1}
    event = Event(server, bots=4, rounds=3, auto_advance=False, drop_after_forfeits=2, **settings)
    event.invite("Nieobecny")

    def meddle():
        entrant, games = rng.choice(event.items("entrants"))["id"], event.game_ids() or ["none"]
        method, path, body = rng.choice(
            [
                ("DELETE", f"entrants/{entrant}", None),
                *[("POST", f"entrants/{entrant}/reinstate", None)] * 3,
                ("POST", "entrants", {"bot": "random"}),
                ("POST", f"games/{rng.choice(games)}/void", {"reason": "?", "replay": rng.random() < 0.5}),
                *[("POST", "resume", None)] * 2,
            ]
        )
        assert event.organiser.request(method, f"{event.path}/{path}", body).status_code < 500
        return event.now()["status"] == "finished"

    event.do("start")
    eventually(meddle, "the tournament to finish", eager=True)
    event.check()


def test_a_renamed_entrant_has_only_its_new_name_in_every_game_and_in_the_archive(server):
    event = Event(server, rounds=2, games_per_table=1)
    [player], bot = event.invite("Brzydal"), event.add(bot="greedy", name="Brzydki bot")
    event.do("start")
    first = live_game(player)
    for entrant_id, name in ((player.entrant_id, "Ala"), (bot["id"], "Bocik")):
        event.organiser.patch(f"{event.path}/entrants/{entrant_id}", {"name": name})
    player.patch("/v1/players/me", {"name": "Brzydal 2"})
    lose(event, player)
    for game_id in (first, live_game(player)):
        joined = [one for one in player.events(game_id) if one["type"] == "joined"]
        for seats in (player.game(game_id)["seats"], joined):
            assert {seat["name"] for seat in seats} == {"Ala", "Bocik"}
    lose(event, player)
    event.wait_for()
    assert "Brzyd" not in json.dumps(event.check())


def test_a_suspension_costs_no_game_of_a_clubs_tournament_and_leaving_does(server):
    club = Club(server)
    ala, olek, ewa, jan = members = [club.add(name) for name in ("Ala", "Olek", "Ewa", "Jan")]
    games = []
    for pair in ((ala, olek), (ewa, jan)):
        event = club.event(games_per_table=1)
        for member in pair:
            event.add(player_id=member.id)
        event.do("start")
        games.append(live_game(pair[0]))
    club.set(ala, suspended=True)
    ewa.delete(f"{club.path}/members/me")
    assert [members[0].game(game_id)["status"] for game_id in games] == ["aborted", "finished"]
