"""5,000 long polls on one web process: what they cost while idle, and how soon one wakes."""

import asyncio
import resource
import socket
import struct
import time

from tests.bench import scripted
from tests.bench.measuring import cpu_seconds, durable_server, percentile, report

WAITERS = 5000
WAKINGS = 500
IDLE_SECONDS = 5


def waiting_now(server):
    lines = server.anybody.request("GET", "/metrics").text.splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith("mookao_waiters "))


async def until(check):
    async with asyncio.timeout(20):
        while not check():
            await asyncio.sleep(0.1)


async def measure(server, polls, moves):
    connections = []
    for poll in polls:
        connections.append(await asyncio.open_connection("127.0.0.1", server.port))
        connections[-1][1].write(poll)
    await until(lambda: waiting_now(server) == WAITERS)
    before = cpu_seconds(server)["web"]
    await asyncio.sleep(IDLE_SECONDS)
    idle = (cpu_seconds(server)["web"] - before) / IDLE_SECONDS
    memory = max(
        process.memory_info().rss for process in server.family() if " web" in " ".join(process.cmdline())
    )

    mover_reader, mover = await asyncio.open_connection("127.0.0.1", server.port)
    latencies = []
    for move, (reader, _) in zip(moves, connections, strict=False):
        sent_at = time.perf_counter()
        mover.write(move)
        assert b'"turn_token":"' in await scripted.read_answer(reader)
        latencies.append((time.perf_counter() - sent_at) * 1000)
        await scripted.read_answer(mover_reader)

    assert waiting_now(server) == WAITERS - WAKINGS
    hung_up_at = time.perf_counter()
    for _, writer in [*connections, (None, mover)]:
        # With a reset, or the next runs would find every local port still held.
        writer.get_extra_info("socket").setsockopt(
            socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
        )
        writer.close()
    await asyncio.sleep(0)
    await until(lambda: waiting_now(server) == 0)
    return (
        memory / 1e6,
        idle * 100,
        percentile(latencies, 0.5),
        percentile(latencies, 0.99),
        time.perf_counter() - hung_up_at,
    )


def idle_and_waking(options):
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 10_000), hard))
    runs = []
    for _ in range(options.runs):
        with durable_server() as server:
            player, idle = server.register(), server.register()
            setup = {"hands": [["5H", "6H", "7H"], ["5D", "6D"]], "top": "9H"}
            games = [player.create(seats=["me", "me"], setup=setup) for _ in range(WAKINGS)]
            hands = [player.hand(game_id) for game_id in games]
            moves = [scripted.one_move(player, hand | {"move": hand["legal_moves"][0]}) for hand in hands]
            polls = [scripted.http(f"/v1/games/{game_id}/hands/1?wait=25", player.token) for game_id in games]
            polls += [scripted.http("/v1/turns", idle.token, {"wait": 25})] * (WAITERS - WAKINGS)
            runs.append(asyncio.run(measure(server, polls, moves)))
    memory, cpu, median, tail, freed = zip(*runs, strict=True)
    report("the web process's memory with 5,000 waiters", memory, " MB")
    report("its CPU while they wait", cpu, " %", 1)
    report("from sending a move to the waiter's answer: median", median, " ms", 1)
    report("99th percentile", tail, " ms", 1)
    report("from hanging up to every place being free", freed, " s", 1)
