"""AsyncClient, and async bots."""

import asyncio
import inspect
import sys
import threading
import typing
from collections import abc

import pytest

from mookao_sdk import AsyncClient, Client, NotFound
from tests.support.processes import eventually, output_of
from tests.support.sdk import EXAMPLES, ROOT, first, mookao_bot, moves_of, position, run_to_end


@pytest.fixture
def aio(client):
    return AsyncClient(client.url, client.token)


def wait_for_threads():
    eventually(
        lambda: not any(t.name.startswith(("mookao-call", "mookao-bot")) for t in threading.enumerate())
    )


def test_every_method_is_the_blocking_clients_own_awaited_or_iterated():
    names = {name for name in dir(Client) if name[0] != "_"}
    assert names == {name for name in dir(AsyncClient) if name[0] != "_"}
    for name in names - {"url", "token", "act_as", "register", "live"}:
        blocking, method = getattr(Client, name), getattr(AsyncClient, name)
        is_list = typing.get_origin(typing.get_type_hints(blocking)["return"]) in (
            abc.Iterator,
            abc.Generator,
        )
        assert method.__wrapped__ is blocking
        assert (inspect.isasyncgenfunction if is_list else inspect.iscoroutinefunction)(method), name


@pytest.mark.second_stage
def test_a_type_checker_knows_its_arguments_and_answers(tmp_path):
    (tmp_path / "use.py").write_text("""
from typing import assert_type
from mookao_sdk import AsyncClient, Game, Hand, Move

async def bot(hand: Hand) -> Move:
    return hand["legal_moves"][0]

async def use(client: AsyncClient) -> None:
    assert_type(await client.join_game("g"), Hand)
    assert_type(await client.act_as("u").join_game("g", bot="greedy"), Game)
    assert_type([game async for game in client.list_games(mine=True)], list[Game])
    assert_type(await client.play("g", bot), Game)
    await client.create_game("makao", ["me"], turn_seconds="ten")  # type: ignore[arg-type]
""")
    output_of(sys.executable, "-m", "mypy", "--strict", tmp_path / "use.py", EXAMPLES / "chat.py", cwd=ROOT)


def test_many_waits_hold_up_neither_the_loop_nor_other_calls(server):
    async def story():
        async with await AsyncClient.register(server.url, "Site") as site:
            kasia = site.act_as((await site.create_player("Kasia", managed=True))["id"])
            game_id = (await site.create_game("makao", ["me", "open"], first_seat=0))["id"]

            async def stream():
                return [event["type"] async for event in site.stream_events(game_id)]

            # More than asyncio's own pool of threads would take.
            waits = [asyncio.create_task(site.get_hand(game_id, wait=25)) for _ in range(40)]
            streaming = asyncio.create_task(stream())
            with pytest.raises(NotFound):
                await anext(site.list_moves("g0_none"))
            await kasia.join_game(game_id)
            assert all(hand["turn_token"] for hand in await asyncio.gather(*waits))
            await kasia.make_move(game_id, {"type": "resign"})
            assert await streaming == [
                event["type"] async for event in site.list_events(game_id, page_size=2)
            ]

    asyncio.run(story())


@pytest.mark.parametrize("threads", [1, 3])
def test_an_async_bot_and_the_callbacks_run_on_the_callers_loop(aio, threads):
    loops, ended = set(), []

    class Bot:
        def __init__(self):
            loops.add(asyncio.get_running_loop())

        async def play(self, hand):
            loops.add(asyncio.get_running_loop())
            return first(await aio.get_hand(hand["game_id"]))

        async def finished(self, hand):
            ended.append(hand["game_id"])

    async def story():
        await aio.run_bot(
            Bot,
            strict=True,
            threads=threads,
            games=3,
            parallel=3,
            new_game=lambda: aio.create_game("mookao", ["me", "bot:greedy"], rules={"max_moves": 8}),
            on_finished=lambda _: loops.add(asyncio.get_running_loop()),
        )
        assert loops == {asyncio.get_running_loop()}

    asyncio.run(story())
    assert len(set(ended)) == 3


def test_a_plain_bot_thinks_off_the_loop_and_an_async_ones_error_is_raised(aio, client):
    def plain(hand):
        assert threading.current_thread() is not threading.main_thread()
        return first(hand)

    async def broken(hand):
        raise LookupError("no idea")

    assert asyncio.run(aio.play(position(client), plain))["result"]["places"] == [1, 2]
    for play in (lambda *args: asyncio.run(aio.play(*args)), client.play):
        with pytest.raises(LookupError, match="no idea"):
            play(position(client), broken)


@pytest.mark.parametrize("how", ["play", "run_bot"])
def test_a_cancelled_bot_is_cancelled_too_and_makes_no_move(aio, client, how):
    game_id = position(client)

    async def story():
        is_thinking, was_cancelled = asyncio.Event(), asyncio.Event()

        async def bot(hand):
            is_thinking.set()
            try:
                await asyncio.Event().wait()
            finally:
                was_cancelled.set()

        task = asyncio.create_task(aio.play(game_id, bot) if how == "play" else aio.run_bot(bot, threads=2))
        await is_thinking.wait()
        task.cancel()
        await was_cancelled.wait()
        assert task.cancelled()

    asyncio.run(story())
    wait_for_threads()
    assert moves_of(client, game_id) == []


def test_a_cancelled_call_stops_trying_and_asyncios_event_stops_a_bot(client, line):
    game_id = position(client)

    async def story():
        far = AsyncClient(line.url, client.token)
        stop = asyncio.Event()
        await far.run_bot(first, stop=stop, on_finished=lambda _: stop.set())
        line.__exit__()
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(far.stream_events(game_id)), 0.2)

    asyncio.run(story())
    wait_for_threads()
    assert client.get_game(game_id)["status"] == "finished"


def test_mookao_bot_runs_an_async_file(server, tmp_path):
    source = (
        "import asyncio\nasync def play(hand):\n    return await asyncio.sleep(0, hand['legal_moves'][0])"
    )
    (tmp_path / "bot.py").write_text(source)
    words = ["--register", "Async", "--against", "greedy", "--games", 1, "--strict", "--url", server.url]
    status, output = run_to_end(mookao_bot(tmp_path / "bot.py", *words))
    assert (status, output.endswith(" of 1.\n")) == (0, True), output
