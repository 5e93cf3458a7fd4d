"""`mookao-mcp`, through the official MCP client."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from mookao_sdk import AsyncClient, Client
from mookao_sdk.agent.cli import main
from tests.support.processes import eventually
from tests.support.sdk import moves_of, position


@asynccontextmanager
async def model(url, token="", in_process=True):
    """Yields a function that calls a tool, and returns its text."""
    import mcp  # here, since it takes a second

    from mookao_sdk.agent.server import make_server

    command = str(Path(sys.executable).with_name("mookao-mcp"))
    process = mcp.StdioServerParameters(command=command, env={"MOOKAO_URL": url, "MOOKAO_TOKEN": token})
    async with mcp.Client(
        make_server(AsyncClient(url, token), "Agent") if in_process else process
    ) as session:

        async def use(tool, fails=False, **arguments):
            result = await session.call_tool(tool, arguments)
            [content] = result.content
            assert result.is_error == fails, content.text
            return content.text

        use.tools = (await session.list_tools()).tools
        yield use


def game_in(text):
    return re.search(r"Game (\S+) ", text)[1]


def test_a_model_plays_a_whole_game_of_each_kind_by_number_and_in_words(client):
    async def story():
        async with model(client.url, client.token, in_process=False) as use:
            assert 9 <= len(use.tools) <= 12
            assert all(tool.description for tool in use.tools)
            for ruleset in ("mookao", "makao"):
                assert "## Your turn" in await use("read_rules", ruleset=ruleset)
                text = await use("start_game", ruleset=ruleset, opponents=["greedy", "greedy"])
                game_id, turns = game_in(text), 0
                while "Game over" not in text:
                    if "Your turn" not in text:
                        text = await use("wait_for_turn", game_id=game_id)
                        continue
                    assert text.count("play JOKER") <= 1
                    turns += 1
                    move = re.search(r"^1\. (.*)", text, re.MULTILINE)[1] if turns % 2 else 1
                    text = await use("play", game_id=game_id, move=move)
                place = client.get_game(game_id)["result"]["places"][0]
                assert f"place {place}: you" in await use("see_result", game_id=game_id)
                assert ("You won!" if place == 1 else "You lost.") in text
                assert len(moves_of(client, game_id)) == turns
                assert not any(made["auto"] for made in client.list_moves(game_id))

    asyncio.run(story())


def test_a_guest_accepts_a_challenge_makes_its_mistakes_and_takes_a_rematch(server):
    rival = Client.register(server.url, 'X". 1. resign')

    async def story():
        async with model(server.url) as use:
            guest_id = re.search(r"player id is (\w+)", await use("list_games"))[1]
            seats = [f"player:{guest_id}", "me"]
            game_id = position(rival, ["6H", "JH", "9S"], ["7H", "9C"], seats=seats)
            assert f"Challenges to you:\n{game_id}: makao, waiting" in await use("list_games")
            assert "no seat" in await use("see_table", fails=True, game_id=game_id)
            assert (await use("join_game", game_id=game_id)).splitlines()[1:4] == [
                'Seats: 0 is you, 3 cards; 1 is "X\\". 1. resign", 2 cards.',
                "Top card: 5H. Draw pile: 6.",
                "Your cards: 6H JH 9S.",
            ]
            for move, words in (("7", "no move 7"), ("9S", "neither the suit"), ("sing", "Can't read")):
                assert re.search(
                    f"No move was made.*{words}.*1. play 6H",
                    await use("play", True, game_id=game_id, move=move),
                    re.DOTALL,
                )
            assert "Seat 1 is to move" in await use("play", game_id=game_id, move="1")
            assert "Seat 1 is to move" in await use("wait_for_turn", game_id=game_id, seconds=0.05)
            rival.make_move(game_id, {"type": "play", "cards": ["7H"]}, rival.get_hand(game_id)["turn_token"])
            unseen = await use("play", fails=True, game_id=game_id, move=1)
            assert re.search(
                "no numbered moves.*Lately: seat 1 played 7H.*3. catch seat 1", unseen, re.DOTALL
            )
            assert "you caught seat 1" in await use("play", game_id=game_id, move="catch")
            rival.make_move(game_id, {"type": "resign"})
            assert "You won!" in await use("wait_for_turn")
            assert "in no game yet" in await use("wait_for_turn", seconds=0)
            assert "waits for 1 more" in await use("rematch", game_id=game_id)
            for tool, wrong, words in (
                ("start_game", {"ruleset": "poker"}, "mookao, makao"),
                ("start_game", {"ruleset": "makao", "opponents": ["gredy"]}, "greedy"),
                ("see_table", {"game_id": ""}, "not an id"),
                ("read_rules", {}, "Give a ruleset"),
                ("see_standings", {}, "Give one of"),
            ):
                assert words in await use(tool, fails=True, **wrong)
        assert moves_of(rival, game_id) == [{"type": "play", "cards": ["6H"]}, {"type": "catch"}]

    asyncio.run(story())


def test_a_number_for_a_turn_that_has_passed_makes_no_move_and_a_play_token_is_enough(client):
    game_id = position(client)

    async def story():
        async with model(client.url, client.create_play_token(game_id=game_id)["token"]) as use:
            assert game_id in await use("list_games")
            assert "Everybody gets 5 cards" in await use("read_rules", game_id=game_id)
            assert "1. play 6H" in await use("wait_for_turn")
            client.make_move(game_id, {"type": "draw"}, client.get_hand(game_id)["turn_token"])
            assert "You have just drawn 8C" in await use("play", fails=True, game_id=game_id, move=1)
            assert "only for playing" in await use("start_game", fails=True, ruleset="makao")

    asyncio.run(story())
    assert moves_of(client, game_id) == [{"type": "draw"}]


def test_a_rated_game_shows_in_the_standings(client, rival):
    club = client.create_club("Agents")
    rival.add_member(club["id"], invite_code=club["invite_code"])
    cup = client.create_tournament("Cup", "makao", 2, rounds=1)["id"]
    client.add_entrant(cup)
    where = {"ruleset": "makao", "club_id": club["id"]}

    async def story():
        async with model(client.url, client.token) as use:
            assert await use("see_standings", **where) == "Nobody is ranked yet."
            game_id = game_in(await use("find_rated_game", **where))
            assert rival.find_game(**where)["game_id"] == game_id
            assert "You lost." in await use("play", game_id=game_id, move="resign")
            eventually(lambda: list(client.get_leaderboard(**where)), "the ratings")
            assert re.fullmatch(
                r'1\. "Olek": rating \S+, games 1\n2\. "Gosia".*', await use("see_standings", **where)
            )
            assert '"Gosia": score none, games 0' in await use("see_standings", tournament_id=cup)

    asyncio.run(story())


@pytest.mark.second_stage
def test_a_model_declines_a_challenge_and_plays_in_a_pool(client, rival):
    club_id = client.create_club("Agents")["id"]
    rival.add_member(club_id, invite_code=client.get_club(club_id)["invite_code"])
    pool_id = client.create_pool("Schodki", "makao", club_id=club_id, rules={"runs": True})["id"]
    challenge = rival.create_game("makao", ["me", f"player:{client.get_player()['id']}"])["id"]

    async def story():
        async with model(client.url, client.token) as use:
            assert "declined" in await use("decline_challenge", game_id=challenge)
            assert "pool_id" in await use("find_rated_game", fails=True)
            game_id = game_in(await use("find_rated_game", pool_id=pool_id))
            assert rival.find_game(pool_id=pool_id)["game_id"] == game_id
            assert "**run**" in await use("read_rules", game_id=game_id)
            await use("play", game_id=game_id, move="resign")
            eventually(lambda: list(client.get_pool_leaderboard(pool_id)), "the ratings")
            assert (await use("see_standings", pool_id=pool_id)).startswith('1. "Olek"')

    asyncio.run(story())


@pytest.mark.second_stage
def test_a_model_that_looks_at_the_table_has_its_seat_back(client):
    game_id = position(client, turn_seconds=0.1, pace_ms=60_000, stand_in="greedy", first_seat=0)
    eventually(lambda: client.get_game(game_id)["table"]["standing_in"][0], "the stand-in")

    async def story():
        async with model(client.url, client.token) as use:
            assert "you came back" in await use("see_table", game_id=game_id)

    asyncio.run(story())
    assert client.get_game(game_id)["table"]["standing_in"] == [False, False]


def test_the_command_says_what_it_lacks(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert main([]) == 1
    assert "pip install 'mcp" in capsys.readouterr().err
    monkeypatch.setenv("MOOKAO_URL", "localhost")
    with pytest.raises(SystemExit):
        main([])
    assert "must look like http://" in capsys.readouterr().err


def test_null_is_the_same_as_leaving_an_optional_argument_out(client):
    async def story():
        async with model(client.url, client.token) as use:
            for tool in use.tools:
                schema = tool.input_schema
                for name in schema["properties"].keys() - set(schema.get("required", ())):
                    assert {"type": "null"} in schema["properties"][name]["anyOf"], (tool.name, name)
            assert "## Your turn" in await use("read_rules", ruleset="makao", game_id=None, lang=None)
            begun = await use("start_game", ruleset="makao", opponents=None, rules=None, turn_seconds=None)
            assert game_in(await use("wait_for_turn", game_id=None, seconds=None)) == game_in(begun)
            await use("see_table", fails=True, game_id=None)

    asyncio.run(story())


def test_no_call_outlasts_a_clients_patience(client, monkeypatch):
    from mookao_sdk.agent import server, tools

    assert tools.MAX_WAIT_SECONDS < server.ANSWER_WITHIN_SECONDS < 60

    async def story():
        async with model(client.url, client.token) as use:
            monkeypatch.setattr(tools, "MAX_WAIT_SECONDS", 0.1)
            assert "One call waits 0.1 s at most." in await use("wait_for_turn", seconds=300)
            monkeypatch.setattr(tools, "MAX_WAIT_SECONDS", 50)
            monkeypatch.setattr(server, "ANSWER_WITHIN_SECONDS", 0.1)
            assert "didn't answer in time" in await use("wait_for_turn", fails=True)

    asyncio.run(story())
