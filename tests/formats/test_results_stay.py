"""Results that an earlier release published stay as they were. The files here are never edited."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from mookao.lab.verify import verify
from tests.formats.test_released import as_then
from tests.support.clubs import Club
from tests.support.ladders import Ladder
from tests.support.processes import eventually
from tests.support.server import Caller, Server

pytestmark = pytest.mark.second_stage

HERE = Path(__file__).parent
SAVED = json.loads((HERE / "folder-2.json").read_bytes())


@pytest.fixture(scope="module")
def admin(tmp_path_factory):
    """Of a club whose data is in format 2, with a database of schema 2."""
    with Server(
        data_dir=shutil.copytree(HERE / "folder-2", tmp_path_factory.mktemp("old") / "data")
    ) as server:
        admin = Caller(server.url, SAVED["token"])
        admin.server = server
        eventually(lambda: admin.get(SAVED["ladder"])["final"], "the finished ladder to be final")
        yield admin
        assert server.faults() == []


def test_a_finished_ladder_and_a_tournament_that_a_no_show_won_give_the_same_answers(admin):
    for path, answer in SAVED["answers"].items():
        assert as_then(admin.get(path), answer) == answer
    archive = admin.request("GET", f"{SAVED['finished_tournament']}/archive").content
    assert verify(archive).digest == SAVED["answers"][SAVED["finished_tournament"]]["digest"]
    assert [(row["name"], row["rank"]) for row in json.loads(archive)["standings"]] == [
        ("Olek", 1),
        ("greedy", 2),
    ]


def test_its_grades_keep_their_ranks_even_when_one_who_had_left_comes_back(admin):
    club = Club.existing(admin.server, admin, SAVED["club"].rpartition("/")[2])
    club.invite_code = admin.get(club.path)["invite_code"]
    club.join(Caller(admin.url, SAVED["left_token"]))
    *now, without_a_bot = Ladder.existing(club, SAVED["ladder"].rpartition("/")[2]).grades()
    then = list(csv.DictReader(io.StringIO(SAVED["csv"])))
    assert as_then(now, then) == then
    assert (without_a_bot["name"], without_a_bot["status"]) == ("Jan", "no_bot")


def test_the_resignations_of_its_games_are_counted(admin):
    rows = admin.get(f"{SAVED['ladder']}/standings")["items"]
    assert {row["name"]: row["resignations"] for row in rows} == {"greedy": 0, "Olek": 0, "Ala": 2}


def test_a_tournament_that_it_began_ends_under_its_own_ranking(admin):
    path = SAVED["paused_tournament"]
    admin.post(f"{path}/resume", None, 200)
    digest = eventually(lambda: admin.get(path)["digest"], "the tournament to end")
    archive = admin.request("GET", f"{path}/archive").content
    assert (verify(archive).digest, json.loads(archive)["format_version"]) == (digest, 1)


def test_its_ladder_and_its_tournaments_keep_their_rules(admin):
    for kind in ("ladder", "finished_tournament", "paused_tournament"):
        assert admin.get(SAVED[kind])["rules"]["stalemate"] is False


def test_its_host_token_still_works(admin):
    said = {"run_id": "test", "max_games": 0}
    assert (
        Caller(admin.url, SAVED["host_token"]).post(f"{SAVED['club']}/check-ins", said, 200)["active"] == []
    )
