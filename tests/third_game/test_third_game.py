"""A game that the product has never heard of, registered in one line, works wherever the manual says."""

import json
import sys
from pathlib import Path

import pytest
import requests

from mookao_sdk import Client, IllegalMove
from tests.support.lab import write_bot
from tests.support.processes import clean_environment, eventually, output_of
from tests.support.server import Server

pytestmark = pytest.mark.second_stage

WITH_EIGHTS = {"PYTHONPATH": str(Path(__file__).parent)}


def python(*words, **options):
    return output_of(sys.executable, *words, env=clean_environment(**WITH_EIGHTS), **options)


def mookao(*words, **options):
    return python("-m", "mookao", *words, **options)


@pytest.fixture(scope="module")
def client(redis_server):
    with Server(redis_server.url, **WITH_EIGHTS) as server:
        yield Client.register(server.url, "Gosia")
        assert server.faults() == []


def test_it_is_in_the_catalogue_and_the_spec(client):
    assert [game["name"] for game in client.list_rulesets()] == ["mookao", "makao", "eights"]
    assert len(client.get_ruleset("eights")["cards"]) == 32
    schemas = requests.get(f"{client.url}/openapi.json").json()["components"]["schemas"]
    assert "eights" in schemas["NewGame"]["properties"]["ruleset"]["enum"]
    assert "follow" in schemas["Pending"]["properties"]["type"]["x-extensible-enum"]


def test_it_is_played_through_the_api_against_every_house_bot_and_its_record_holds(client, tmp_path):
    game = client.create_game(
        "eights", ["me", "bot:random", "bot:greedy", "bot:ismcts"], seed="1", first_seat=0
    )
    with pytest.raises(IllegalMove, match="such as 3-bells"):
        client.make_move(
            game["id"], {"type": "play", "cards": ["9H"]}, client.get_hand(game["id"])["turn_token"]
        )
    game = client.play(game["id"], lambda hand: hand["legal_moves"][0])
    assert game["result"]["reason"] == "went_out"
    (tmp_path / "record.json").write_text(json.dumps(client.get_record(game["id"])))
    assert "The record holds" in mookao("verify", tmp_path / "record.json", "--digest", game["digest"])


def test_a_tournament_of_it_has_an_archive_that_holds(client, tmp_path):
    cup = client.create_tournament("Cup", "eights", 2, rounds=2)["id"]
    for bot in ("random", "greedy", "greedy", "random"):
        client.add_entrant(cup, bot=bot)
    client.start_tournament(cup)
    digest = eventually(lambda: client.get_tournament(cup)["digest"])
    (tmp_path / "cup.json").write_text(json.dumps(client.get_archive(cup)))
    assert "The archive holds: 8 games" in mookao("verify", tmp_path / "cup.json", "--digest", digest)


def test_it_is_played_in_the_arena_and_replayed_in_its_own_words(tmp_path):
    bots, records = [write_bot(tmp_path), "greedy", "ismcts:10", "random"], tmp_path / "records"
    result = mookao(
        "arena", *bots, "--ruleset=eights", "--games=20", "--seed=1", f"--records={records}", "--json"
    )
    assert (json.loads(result)["games"], sum(bot["wins"] for bot in json.loads(result)["bots"])) == (20, 20)
    with_a_demand = next(path for path in sorted(records.iterdir()) if '"follow"' in path.read_text())
    shown = mookao("replay", with_a_demand, "--all")
    assert " and demands the " in shown
    assert "Pending: follow with the " in shown


def test_it_is_played_in_the_terminal():
    assert "The game ends: 1. " in mookao("play", "--ruleset=eights", "--seed=1", input="1\n" * 500)


def test_it_is_a_pettingzoo_environment_and_leaves_the_others_as_they_were():
    sizes = "[env(name).observation_space('player_0')['observation'].shape for name in ('mookao', 'makao')]"
    program = f"""
import contextlib, io, json
from pettingzoo.test import api_test
from mookao.engine.pettingzoo import env
with contextlib.redirect_stdout(io.StringIO()):
    api_test(env("eights", 3), 300)
print(json.dumps([env("eights").action_names[32:], {sizes}]))
"""
    words, shapes = json.loads(python("-c", program))
    suits = ["name acorns", "name bells", "name leaves", "name roses"]
    assert words == ["play", "draw", "pass", "call", "catch", *suits, "no call"]
    assert shapes == [[523], [673]]
