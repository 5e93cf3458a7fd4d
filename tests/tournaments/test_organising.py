"""What an organiser can do, and what nobody else can."""

import csv
import io

import pytest

from mookao.service.tournaments.changes import change
from tests.support.processes import eventually
from tests.support.server import Caller
from tests.support.tournaments import Event, take_turns


def test_a_pause_starts_no_game_and_lets_the_one_under_way_end(any_server):
    event = Event(any_server, games_per_table=3)
    players = event.invite("Ala", "Olek")
    event.do("start")
    [first] = event.wait_for_games(1)
    assert event.do("pause")["status"] == "paused"
    event.finish_game(first, players)
    eventually(lambda: event.now()["progress"]["games_finished"] == 1)
    assert (event.game_ids(), event.now()["progress"]["games_playing"]) == ([first], 0)
    event.do("resume")
    event.play(players)
    assert len(event.check()["games"]) == 3


def test_without_auto_advance_it_waits_before_each_round(server):
    event = Event(server, bots=4, rounds=2, auto_advance=False)
    event.do("start")
    assert event.wait_for("paused")["progress"]["games_finished"] == 4
    assert len(event.items("rounds")) == 1
    event.do("resume")
    assert event.wait_for()["progress"]["games_finished"] == 8


def test_one_who_withdraws_is_never_paired_again_and_has_no_rank(any_server):
    event = Event(any_server, bots=2, table_size=3, rounds=2)
    [ala] = event.invite("Ala")
    event.do("start")
    [first] = event.wait_for_games(1)
    ala.delete(f"{event.path}/entrants/me")
    event.play([ala])
    games = event.check()["games"]
    assert [game["record"]["game_id"] for game in games if ala.entrant_id in game["entrants"]] == [first]
    assert [event.by_name()["Ala"][field] for field in ("rank", "status", "games")] == [None, "withdrawn", 1]


def test_a_no_show_scores_nothing_gives_nothing_and_is_dropped(any_server):
    clock = {"turn_seconds": 0.1, "max_timeouts": 1}
    event = Event(any_server, bots=1, rounds=3, drop_after_forfeits=2, **clock)
    event.invite("Absent")
    event.run()
    event.check()
    absent, present = event.by_name()["Absent"], event.by_name()["random"]
    assert (absent["status"], absent["rank"], absent["score"], absent["forfeits"]) == ("dropped", None, 0, 2)
    assert (present["rank"], present["score"], present["games"], present["walkovers"]) == (1, None, 0, 2)


@pytest.mark.parametrize("is_over", [False, True], ids=["under way", "over"])
@pytest.mark.parametrize("replay", [False, True], ids=["alone", "replayed"])
def test_a_void_game_does_not_count_and_stays_in_the_archive(any_server, is_over, replay):
    event = Event(any_server)
    players = event.invite("Ala", "Olek")
    event.do("start")
    [first] = event.wait_for_games(1)
    if is_over:
        event.finish_game(first, players)
        event.wait_for_games(2)
    event.void(first, reason="Olek saw her cards", replay=replay)
    assert event.void(first, 409, reason="Again")["code"] == "game_void"
    event.play(players)
    voided, *others = event.check()["games"]
    assert voided["void"]["reason"] == "Olek saw her cards"
    assert voided["record"]["status"] == ("finished" if is_over else "aborted")
    assert [game["entrants"] for game in others if game["replaces"] == first] == [voided["entrants"]] * replay
    assert event.by_name()["Ala"]["games"] == 1 + replay
    assert event.void(others[0]["record"]["game_id"], 409)["code"] == "tournament_over"


def test_cancelling_aborts_its_games_and_still_leaves_an_archive(any_server):
    event = Event(any_server, parallel_games=2)
    event.invite("Ala", "Olek")
    event.do("start")
    games = event.wait_for_games(2)
    event.organiser.delete(event.path)
    eventually(lambda: event.now()["digest"])
    assert [any_server.anybody.game(game_id)["status"] for game_id in games] == ["aborted"] * 2
    assert event.check()["status"] == "cancelled"


def test_not_even_the_organiser_can_see_an_entrants_hand_or_move_for_it(server):
    event = Event(server)
    ala, _ = event.invite("Ala", "Olek")
    event.do("start")
    [game_id], organiser = event.wait_for_games(1), event.organiser
    for seat in (0, 1, "me"):
        organiser.get(f"/v1/games/{game_id}/hands/{seat}", 403)
    organiser.get(f"/v1/games/{game_id}/record", 409)
    organiser.get(f"{event.path}/archive", 409)
    organiser.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}, "seat": 0}, 403)
    organiser.delete(f"/v1/games/{game_id}", 403)
    Caller(server.url, organiser.token, act_as=ala.id).get(f"/v1/games/{game_id}/hands/me", 403)
    assert organiser.turns(managed=True)["turns"] == []
    assert not any("cards" in seen for seen in organiser.events(game_id))


def test_a_lost_token_is_replaced_and_the_archive_notes_it(server):
    event = Event(server, bots=1)
    [ala] = event.invite("Ala")
    event.do("start")
    token = event.organiser.post(f"/v1/players/{ala.id}/token", None, 200)["token"]
    ala.get("/v1/players/me", 401)
    event.play([Caller(server.url, token)])
    noted = {entrant["name"]: entrant["interventions"] for entrant in event.check()["entrants"]}
    assert ([note["type"] for note in noted["Ala"]], noted["random"]) == (["token_replaced"], [])


def test_an_erased_entrant_has_no_name_and_the_archive_keeps_its_digest(server):
    event = Event(server, bots=1)
    [ala] = event.invite("Ala Erased")
    event.organiser.delete(f"/v1/players/{ala.id}", 409)
    event.do("start")
    event.play([ala])
    digest = event.now()["digest"]
    event.organiser.delete(f"/v1/players/{ala.id}")
    archive = event.check()
    assert archive["digest"] == digest
    assert "Erased" not in str([archive, event.items("standings"), event.items("entrants")])


def test_entry_is_by_invitation_unless_it_is_open_and_closes_at_the_start(server):
    ala, closed, opened = server.register(), Event(server), Event(server, bots=1, entry="open")
    ala.post(f"{closed.path}/entrants", {}, 403)
    assert closed.do("start", 409)["code"] == "too_few_entrants"
    assert ala.post(f"{opened.path}/entrants", {})["id"] == ala.post(f"{opened.path}/entrants", {}, 200)["id"]
    opened.do("start")
    assert server.register().post(f"{opened.path}/entrants", {}, 409)["code"] == "tournament_started"
    take_turns(ala)
    assert opened.now()["entrant_count"] == 2


@pytest.mark.parametrize(
    ("sheet", "status", "words"),
    [
        (b"name\nOlek\nEla\n olek \n", 422, "2 and 4"),
        (b"name,team\nOlek,Cows\n", 422, "column"),
        (b"PK\x03\x04 not a workbook", 422, "damaged"),
        (b"x" * (2 * 2**20 + 1), 413, "2 MB"),
    ],
    ids=["twice", "ambiguous", "damaged", "huge"],
)
def test_a_refused_roster_changes_nothing(server, redis_server, sheet, status, words):
    event = Event(server)
    event.invite("Ala")

    def stored():
        return event.items("entrants"), len(redis_server.client.keys(f"{server.prefix}:*:player"))

    before = stored()
    assert words in event.roster(sheet, status).json()["detail"]
    assert stored() == before


def test_a_rosters_other_columns_are_not_stored_and_its_names_stay_text(server, redis_server):
    event = Event(server)
    sheet = "Lp.;Adres e-mail;Imię i nazwisko\n1;lucja@szkola.example;Łucja Żak\n2;x@y.example;=1+1\n"
    refusal = event.roster(sheet.encode("cp1250"), 422).json()
    assert (refusal["code"], refusal["reason"], refusal["rows"]) == ("invalid_roster", "bad_encoding", [1])
    preview = event.roster(sheet.encode("cp1250"), 200, dry_run="true", encoding="cp1250").json()
    assert [item["name"] for item in preview["items"]] == ["Łucja Żak", "=1+1"]
    assert event.items("entrants") == []
    answer = event.roster(
        sheet.encode("utf-16"), encoding="utf-16", format="csv", headers={"Accept-Language": "pl"}
    )
    header, *rows = csv.reader(io.StringIO(answer.content.decode("utf-8-sig")), delimiter=";")
    assert (header, [row[0] for row in rows]) == (["name", "token", "join_link"], ["Łucja Żak", "'=1+1"])
    assert Caller(server.url, rows[0][1]).get("/v1/players/me")["name"] == "Łucja Żak"
    assert rows[0][2] == f"{server.url}/?tournament={event.id}#token={rows[0][1]}"
    log = b"".join(path.read_bytes() for path in redis_server.cwd.rglob("*.aof"))
    assert "Łucja Żak".encode() in log
    assert b"szkola.example" not in log


def test_a_rated_tournament_says_when_it_will_rate_nobody(server):
    def codes(answer):
        return [warning["code"] for warning in answer["warnings"]]

    invited, opened = Event(server, rated=True), Event(server, rated=True, entry="open")
    assert (codes(invited.now()), codes(opened.now()), codes(Event(server).now())) == (["not_rated"], [], [])
    assert codes(opened.roster(b"name\nAla", 200, dry_run="true").json()) == ["not_rated"]
    assert codes(opened.add(name="Olek")) == codes(opened.now()) == ["not_rated"]
    assert "club" in opened.now()["warnings"][0]["detail"]


def test_voiding_a_game_that_was_rated_in_public_says_that_it_stays_so(server):
    event, players = (
        Event(server, rated=True, entry="open", games_per_table=3),
        [server.register(), server.register()],
    )
    for player in players:
        player.post(f"{event.path}/entrants", {})
    event.do("start")
    [first] = event.wait_for_games(1)
    event.finish_game(first, players)
    _, second = event.wait_for_games(2)
    assert [warning["code"] for warning in event.void(first)["warnings"]] == ["stays_rated"]
    assert event.void(second)["warnings"] == []
    event.play(players)
    assert players[0].get("/v1/players/me")["ratings"]["makao"]["games"] == 2


def test_an_organiser_enters_its_own_managed_players_and_sees_their_ids_alone(server):
    event = Event(server)
    own = event.organiser.manage("Własny")
    assert event.add(player_id=own.id)["id"] == event.add(200, player_id=own.id)["id"]
    event.add(403, player_id=server.register().id)
    event.add(422, all_members=True)
    event.add(422, player_id=own.id, name="Ala")
    event.roster(b"name,nr\nAla,007\n", column="name", id_column="nr")
    assert {row["external_id"] for row in event.organiser.get(f"{event.path}/standings")["items"]} == {
        None,
        "007",
    }
    assert not any("external_id" in row for row in own.get(f"{event.path}/standings")["items"])


def test_time_outs_that_an_earlier_release_did_not_count_are_counted_once(server):
    event = Event(server, bots=1, turn_seconds=0.1, max_timeouts=2)
    [ala] = event.invite("Ala")
    event.run()
    before = event.items("standings")

    def as_released(draft):
        draft.tournament.has_timeouts = False
        del draft.entrants([ala.entrant_id])[ala.entrant_id].counts["timeouts"]
        for fixture in draft.fixtures(event.game_ids()).values():
            fixture.timeouts = []

    change(server.backend, event.id, as_released)
    assert event.items("standings") == event.items("standings") == before
    event.check()
