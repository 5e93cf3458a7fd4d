"""Clubs through the SDK, and whose token a lost answer may replace."""

import pytest

from mookao_sdk import Client, Forbidden, NotFound
from tests.support.processes import eventually
from tests.support.sdk import EXAMPLES, mookao_bot, position

CLASS = "Nr albumu,Imię i nazwisko,Status\n01,Ala Nowak,\n02,Jan Żuk,\n03,Ewa Lis,skreślona\n".encode()
LONGER = CLASS + b"04,Iza Kot,\n"


def name_behind(client, token):
    with Client(client.url, token) as its:
        return its.get_player()["name"]


def test_an_admin_runs_a_club(client, rival):
    club = client.create_club("Class")["id"]
    ala, jan = first = client.upload_club_roster(club, CLASS, id_column="Nr albumu")
    assert [(row["row"], row["reason"]) for row in first.left_out] == [(4, "struck_off")]
    preview = client.upload_club_roster(club, LONGER, id_column="A", dry_run=True)
    assert (preview, len(preview.left_out)) == ([{"name": "Iza Kot", "external_id": "04"}], 3)
    assert preview.other_columns == {"A": "Nr albumu", "C": "Status"}

    old_code = client.get_club(club)["invite_code"]
    code = client.update_club(club, name="3B", renew_invite_code=True)["invite_code"]
    with pytest.raises(Forbidden):
        rival.add_member(club, invite_code=old_code)
    assert rival.add_member(club, invite_code=code)["token"] is None
    assert [found["name"] for found in rival.list_clubs()] == ["3B"]
    assert client.update_member(club, jan["player_id"], suspended=True, external_id="")["external_id"] is None
    assert [member["name"] for member in client.list_members(club, external_id="01")] == ["Ala Nowak"]

    cup = client.create_tournament("Cup", "makao", 2, rounds=2, club_id=club, late_entry=True)["id"]
    entered = client.add_entrant(cup, all_members=True)
    assert [entrant["name"] for entrant in entered] == ["Ala Nowak", "Olek"]
    client.withdraw_entrant(cup, entered[0]["id"])
    assert client.reinstate_entrant(cup, entered[0]["id"])["status"] == "active"
    assert client.update_entrant(cup, entered[0]["id"], name="Ala N.")["player_id"] == ala["player_id"]
    assert [found["id"] for found in rival.list_tournaments(club_id=club)] == [cup]
    game_id = rival.find_game("makao", club_id=club, while_present=True)["game_id"]
    assert [game["id"] for game in client.list_games(club_id=club)] == [game_id]

    assert rival.get_member(club)["role"] == "member"
    rival.remove_member(club)
    with pytest.raises(Forbidden):
        rival.get_leaderboard("makao", club_id=club)
    client.delete_club(club)
    with pytest.raises(NotFound):
        client.get_club(club)


def test_a_rosters_warnings_and_rows_left_out_come_with_its_list(client):
    cup = client.create_tournament("Cup", "makao", 2, rounds=1, rated=True)["id"]
    entered = client.upload_roster(cup, CLASS, id_column="A")
    assert isinstance(entered, list)
    assert [entrant["external_id"] for entrant in entered] == ["01", "02"]
    assert (entered.left_out[0]["name"], entered.warnings[0]["code"]) == ("Ewa Lis", "not_rated")


def test_new_members_have_good_tokens_though_the_answer_is_lost_and_old_ones_keep_theirs(far, line):
    club = far.create_club("Class")["id"]
    old = far.upload_club_roster(club, CLASS)
    line.lose_answer("POST .*/roster")
    line.lose_answer("POST .*/members")
    new = [*far.upload_club_roster(club, LONGER), far.add_member(club, name="Olek")]
    assert [name_behind(far, one["token"]) for one in old + new] == [
        "Ala Nowak",
        "Jan Żuk",
        "Iza Kot",
        "Olek",
    ]
    assert new[0]["join_link"] == f"{far.url}/?club={club}#token={new[0]['token']}"
    assert far.get_club(club)["member_count"] == 5


@pytest.mark.parametrize("is_lost", [False, True])
def test_a_member_whom_a_tournament_only_matched_keeps_its_token(far, line, is_lost):
    club = far.create_club("Class")["id"]
    members = [*far.upload_club_roster(club, CLASS), far.add_member(club, name="Olek")]
    cup = far.create_tournament("Cup", "makao", 2, rounds=1, club_id=club)["id"]
    line.lose_answer("POST .*/roster", times=is_lost)
    line.lose_answer("POST .*/entrants", times=is_lost)
    entered = [*far.upload_roster(cup, LONGER), far.add_entrant(cup, name="Olek")]
    assert [bool(entrant["token"]) for entrant in entered] == [False, False, True, False]
    assert [name_behind(far, member["token"]) for member in members] == ["Ala Nowak", "Jan Żuk", "Olek"]
    assert name_behind(far, entered[2]["token"]) == "Iza Kot"


def test_the_command_sets_max_games_and_finds_a_game_in_its_club(client, rival):
    club = client.create_club("Class")
    rival.add_member(club["id"], invite_code=club["invite_code"])
    game_id = rival.find_game("makao", club_id=club["id"])["game_id"]
    words = ["--matchmaking", "--ruleset", "makao", "--club", club["id"], "--max-games", 2, "--games", 1]
    with mookao_bot(
        EXAMPLES / "smallest.py", *words, MOOKAO_URL=client.url, MOOKAO_TOKEN=client.token
    ) as bot:
        bot.wait_until(lambda: rival.get_game(game_id)["status"] == "playing", "the match")
        rival.make_move(game_id, {"type": "resign"})
        bot.wait_until(lambda: "Won 1 of 1." in bot.output, "its end")
    assert eventually(lambda: list(client.get_leaderboard("makao", club_id=club["id"])))[0]["name"] == "Gosia"
    assert eventually(lambda: list(client.export_history(club_id=club["id"])))[0]["game_id"] == game_id
    assert client.get_player()["max_games"] == 2
    client.run_bot(
        lambda hand: hand["legal_moves"][0], max_games=0, games=1, new_game=lambda: {"id": position(client)}
    )
    assert client.get_player()["max_games"] is None
