"""`mookao pool`, and the examples of its page."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from mookao_sdk import Client
from tests.support.manual import DEFAULT_URL, blocks
from tests.support.pools import Pool, resign
from tests.support.processes import eventually, output_of
from tests.support.server import Caller
from tests.support.tournaments import SHORT

pytestmark = pytest.mark.second_stage


def test_an_admin_runs_a_season_with_the_token_that_was_kept(server, run, tmp_path):
    (tmp_path / "class.csv").write_text("name\nAla\nOlek\n")
    made = run("club", "create", "Klub", "--roster", "class.csv", "--url", server.url)
    club_id = re.search(r"club (c\d+_\w+)", made)[1]
    flags = ("--ruleset", "makao", "--rules", "preset=popular", "--stand-in", "greedy")
    pool_id = re.search(r"pool (p\d+_\w+)", run("pool", "create", "Liga", "--club", club_id, *flags))[1]
    tokens = re.findall(r"#token=([\w.-]+)", (tmp_path / f"tokens-{club_id}.csv").read_text("utf-8-sig"))
    ala, olek = (Client(server.url, token) for token in tokens)
    assert "open until 2999-01-31 23:59" in run(
        "pool", "set", pool_id, "--ends-at", "2999-01-31", "--stand-in", "none"
    )
    assert (ala.get_pool(pool_id)["stand_in"], ala.get_pool(pool_id)["rules"]["queen"]) == (None, "wild")
    game_id = ala.find_game(pool_id=pool_id)["game_id"]
    assert re.match(f"{pool_id}  Liga: .* 1 waiting", run("pool", "list", "--club", club_id))
    olek.find_game(pool_id=pool_id)
    assert "not final" in run("pool", "end", pool_id, "--yes")
    resign(Caller(server.url, olek.token), game_id)
    eventually(lambda: ala.get_pool(pool_id)["final"], "the leaderboard to be final")
    assert re.search(r"and final.*1 +Ala.*2 +Olek", run("pool", "leaderboard", pool_id), re.DOTALL)
    assert [row["name"] for row in ala.get_pool_leaderboard(pool_id, page_size=1)] == ["Ala", "Olek"]
    assert olek.get_pool_standing(pool_id)["rank"] == 2
    assert "There is no pool" in run("pool", "delete", "liga", "--yes", "--url", server.url, expect=1)
    run("pool", "delete", pool_id, "--yes")
    assert [pool["built_in"] for pool in ala.list_pools(club_id=club_id)] == [True, True]


def test_the_pages_example_fills_a_table(empty_server, capsys):
    [example] = blocks("docs/clubs.md#pools-and-seasons", "python")
    exec(example.replace(DEFAULT_URL, empty_server.url), {})
    assert capsys.readouterr().out == "waiting\nplaying\n"


def test_two_bots_meet_in_a_pool(server, tmp_path):
    pool = Pool(server.operator, players="bots", rules=SHORT)
    (tmp_path / "bot.py").write_text(blocks("docs/bots.md", "python")[0])
    flags = ("--url", server.url, "--matchmaking", "--pool", pool.id, "--games", "2")

    def play(name):
        output_of(sys.executable, "-m", "mookao_sdk", "bot.py", *flags, "--register", name, cwd=tmp_path)

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(play, ("Gosia", "Staś")))
    eventually(lambda: [row["games"] for row in pool.leaderboard()["items"]] == [2, 2], "both games' ratings")
    server.operator.delete(pool.path)
