"""Tournaments, matchmaking and webhooks through the SDK."""

import json

import pytest

from mookao.lab.verify import verify
from mookao_sdk import Client, InvalidRequest
from tests.support.processes import eventually
from tests.support.receiver import Receiver
from tests.support.sdk import EXAMPLES, first, mookao_bot, run_to_end, running
from tests.support.server import Server
from tests.support.tournaments import SHORT

ROSTER = "Imię i nazwisko\nŁucja Żak\n=1+1\n".encode()


def test_an_organiser_goes_from_a_roster_to_an_archive(client, rival):
    cup = client.create_tournament(
        "Cup", "makao", 2, rounds=2, rules=SHORT, entry="open", auto_advance=False
    )["id"]
    assert [row["name"] for row in client.upload_roster(cup, ROSTER, dry_run=True)] == ["Łucja Żak", "=1+1"]
    lucja, leaver = client.upload_roster(cup, ROSTER.decode().encode("cp1250"), encoding="cp1250")
    client.withdraw_entrant(cup, leaver["id"])
    client.add_entrant(cup, bot="greedy")
    rival.add_entrant(cup)
    assert [found["id"] for found in rival.list_tournaments(mine=True)] == [cup]
    rival.withdraw_entrant(cup)
    statuses = [entrant["status"] for entrant in client.list_entrants(cup, page_size=1)]
    assert statuses == ["active", "withdrawn", "active", "withdrawn"]

    with running(Client(client.url, lucja["token"]), first):
        client.start_tournament(cup)
        eventually(lambda: client.get_tournament(cup)["status"] == "paused")
        assert client.pause_tournament(cup)["progress"]["round"] == 1
        disputed = next(client.list_rounds(cup))["tables"][0]["games"][0]
        assert client.void_game(cup, disputed, "Wrong seat")["game_id"] == disputed
        client.resume_tournament(cup)
        eventually(lambda: client.get_tournament(cup)["status"] == "finished")

    assert [row["games"] for row in client.list_standings(cup)] == [3, 3, 0, 0]
    sheet = client.get_standings_csv(cup, delimiter="semicolon")
    assert sheet.startswith("\ufeffrank;name;".encode())
    assert b";'=1+1;" in sheet
    archive = json.dumps(client.get_archive(cup)).encode()
    assert verify(archive).digest == client.get_tournament(cup)["digest"]


def test_a_refused_roster_names_its_rows(client):
    cup = client.create_tournament("Cup", "mookao", 4, format="knockout")["id"]
    with pytest.raises(InvalidRequest) as refusal:
        client.upload_roster(cup, b"name\nAla\nala\n")
    assert (refusal.value.reason, refusal.value.problem["rows"]) == ("duplicate_name", [2, 3])
    with pytest.raises(TypeError, match="bytes"):
        client.upload_roster(cup, "roster.csv")
    client.cancel_tournament(cup)
    assert client.get_tournament(cup)["status"] == "cancelled"


def test_new_entrants_are_entered_once_with_good_tokens_though_the_answer_is_lost(far, line):
    cup = far.create_tournament("Cup", "makao", 2, rounds=1)["id"]
    line.lose_answer("POST .*/roster")
    line.lose_answer("POST .*/entrants")
    entered = [*far.upload_roster(cup, ROSTER), far.add_entrant(cup, name="Olek")]
    assert [entrant["id"] for entrant in far.list_entrants(cup)] == [entrant["id"] for entrant in entered]
    for entrant in entered:
        assert Client(far.url, entrant["token"]).get_player()["name"] == entrant["name"]
        assert entrant["join_link"].endswith(f"#token={entrant['token']}")


def test_two_commands_meet_through_matchmaking_and_reach_the_leaderboard(redis_server):
    with Server(redis_server.url) as server:
        words = [EXAMPLES / "smallest.py", "--url", server.url, "--matchmaking", "--games", 3]
        with mookao_bot(*words, "--register", "Ala") as ala:
            assert run_to_end(mookao_bot(*words, "--register", "Olek"))[0] == 0
            assert ala.popen.wait() == 0
        client = Client(server.url)
        eventually(lambda: [leader["games"] for leader in client.get_leaderboard("mookao")] == [3, 3])


def test_a_stopped_command_leaves_the_table_where_it_waited(client):
    words = [EXAMPLES / "smallest.py", "--matchmaking", "--ruleset", "makao", "--table-size", 31]
    with mookao_bot(*words, MOOKAO_URL=client.url, MOOKAO_TOKEN=client.token) as bot:
        bot.wait_until(lambda: "waiting for players" in bot.output, "a seat")
        [game] = client.list_games(mine=True)
        bot.popen.terminate()
        assert bot.popen.wait() == 0
    assert {seat["player_id"] for seat in client.get_game(game["id"])["seats"]} == {None}


def test_a_webhook_has_a_secret_though_the_first_answer_is_lost(redis_server, line):
    with Server(redis_server.url, MOOKAO_WEBHOOKS_ALLOW_PRIVATE="1") as server, Receiver() as receiver:
        line.upstream = server.url.removeprefix("http://")
        client = Client.register(line.url, "Gosia")
        line.lose_answer("POST /v1/webhooks")
        made = client.create_webhook(receiver.url, ["game.finished"])
        assert made["secret"].startswith("whsec_")
        assert list(client.list_webhooks()) == [client.get_webhook(made["id"])]
        sent = client.send_test_delivery(made["id"])
        eventually(lambda: next(client.list_deliveries(made["id"]))["status"] == "delivered")
        assert [delivery["id"] for delivery in client.list_deliveries(made["id"])] == [sent["id"]]
        client.delete_webhook(made["id"])
        assert list(client.list_webhooks()) == []
