"""Live connections in crowds: their memory, what they cost a bystander, and what spectators cost Redis."""

import asyncio
import json
import multiprocessing
import resource
import socket
import struct
import time
from collections import Counter
from contextlib import ExitStack, contextmanager

from websockets.frames import Frame, Opcode

from tests.bench import scripted
from tests.bench.measuring import cpu_seconds, durable_server, report
from tests.support.long_games import long_game, store

IDLE = 10_000
RECONNECTING = 5000
SPECTATORS = 1000
IDLE_SECONDS = 30  # in which each is pinged
HANDSHAKE = (
    b"GET /v1/live HTTP/1.1\r\nHost: bench\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
PONG = Frame(Opcode.PONG, b"").serialize(mask=True)


def frames(*messages):
    return b"".join(Frame(Opcode.TEXT, json.dumps(one).encode()).serialize(mask=True) for one in messages)


def greeting(token, *topics, **options):
    follows = ({"type": "follow", "topic": topic, **options} for topic in topics)
    return frames({"type": "hello", "token": token}, *follows)


class Client(asyncio.Protocol):
    """The least that passes for a client, so that thousands take little from the server's cores."""

    def __init__(self, first_words, topics):
        self._first_words, self._topics, self.received = first_words, topics, 0
        self.is_following = asyncio.get_running_loop().create_future()

    def connection_made(self, transport):
        self.transport = transport
        # With a reset, or the next runs would find every local port still held.
        linger = struct.pack("ii", 1, 0)
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        transport.write(HANDSHAKE)

    def data_received(self, data):
        assert b'"problem"' not in data, data
        if data.startswith(b"HTTP/1.1 101"):
            self.transport.write(self._first_words)
        elif data == b"\x89\x00":
            self.transport.write(PONG)
        self._topics -= data.count(b'"following"')
        self.received += data.count(b'"type":"turn"')
        if not (self._topics or self.is_following.done()):
            self.is_following.set_result(None)


async def connect_all(ports, greetings, topics):
    async def connect(port, first_words):
        loop = asyncio.get_running_loop()
        _, client = await loop.create_connection(lambda: Client(first_words, topics), "127.0.0.1", port)
        await client.is_following
        return client

    async with asyncio.timeout(120):
        return await asyncio.gather(*(connect(ports[n % len(ports)], one) for n, one in enumerate(greetings)))


def seats_at_tables(server, count):
    """Each one's first words, by which it follows its turns and its game."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 2 * IDLE), hard))
    greetings = []
    for _ in range(count // 4):
        made = [
            server.anybody.session.post(f"{server.url}/v1/players", json={"name": "Ala"}).json()
            for _ in range(4)
        ]
        draft = long_game(server, [one["id"] for one in made], 0, is_over=False)
        server.backend.games.add([draft])
        game = {"type": "follow", "topic": f"game:{draft.game.id}", "after": draft.game.version}
        greetings += (greeting(one["token"], "turns") + frames(game) for one in made)
    return greetings


def memory_of_the_web(server):
    return max(one.memory_info().rss for one in server.family() if " web" in " ".join(one.cmdline())) / 1e6


def idle(_):
    async def measure(server, greetings):
        empty, clients = memory_of_the_web(server), []
        for start in range(0, IDLE, 1000):
            clients += await connect_all([server.port], greetings[start : start + 1000], 2)
        before = cpu_seconds(server)
        await asyncio.sleep(IDLE_SECONDS)
        used, full = cpu_seconds(server) - before, memory_of_the_web(server)
        assert not any(client.transport.is_closing() for client in clients)
        report(f"the web process with {IDLE:,} idle seats", [full], " MB")
        report("  for each connection", [(full - empty) * 1000 / IDLE], " KB")
        for role in ("web", "redis"):
            report(f"  CPU while they wait: {role}", [used[role] / IDLE_SECONDS * 100], " %", 1)

    with durable_server() as server:
        asyncio.run(measure(server, seats_at_tables(server, IDLE)))


def spectators(_):
    def commands(server):
        stats = server.redis.info("commandstats")
        return Counter({name.removeprefix("cmdstat_"): its["calls"] for name, its in stats.items()})

    async def measure(server, ports, count):
        moves = scripted.scripted_game(player := server.register(), "0", 100)
        first_words = greeting(
            None, f"game:{moves[0]['game_id']}", after=player.game(moves[0]["game_id"])["version"]
        )
        clients = await connect_all(ports, [first_words] * count, 1)
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        before, cpu, began = commands(server), cpu_seconds(server)["web"], time.monotonic()
        for number, move in enumerate(moves, 1):
            writer.write(scripted.one_move(player, move))
            await scripted.read_answer(reader)
            while any(client.received < number for client in clients):
                await asyncio.sleep(0.005)
        used, seconds, cpu = (
            commands(server) - before,
            time.monotonic() - began,
            cpu_seconds(server)["web"] - cpu,
        )
        for client in clients:
            client.transport.close()
        # Heartbeats and the worker go on meanwhile, so as long a quiet spell is taken off.
        await asyncio.sleep(1)
        before = commands(server)
        await asyncio.sleep(seconds)
        each = (used.total() - (commands(server) - before).total()) / len(moves)
        report(
            f"Redis's commands for a move: {count:,} spectators at {len(ports)} web processes", [each], "", 1
        )
        if count and len(ports) == 1:
            report("  the web process's CPU for each spectator", [cpu / len(moves) / count * 1e6], " µs")

    with durable_server() as server, server.another_web() as other:
        for ports, count in (
            ([server.port], 0),
            ([server.port], SPECTATORS),
            ([server.port, other.port], SPECTATORS),
        ):
            asyncio.run(measure(server, ports, count))


def in_crowds(options):
    idle(options)
    spectators(options)


@contextmanager
def in_a_process(load):
    process = multiprocessing.get_context("fork").Process(target=load)
    process.start()
    try:
        yield
        assert process.is_alive(), "The load failed."
    finally:
        process.kill()
        process.join()


def opened(server, first_words):
    raw = socket.create_connection(("127.0.0.1", server.port))
    raw.sendall(HANDSHAKE)
    assert raw.recv(4096).startswith(b"HTTP/1.1 101")
    raw.sendall(first_words)
    return raw


def never_reading(server, heavy):
    [game_id] = store(server, long_game(server, [heavy.id] * 32, 20_000))

    def load():
        with ExitStack() as stack:
            for _ in range(500):
                stack.enter_context(opened(server, greeting(heavy.token, f"game:{game_id}")))
            time.sleep(3600)

    return in_a_process(load)


def flooding(*messages):
    """Sixteen connections send these as fast as the server takes them, and read all that it answers."""

    def start(server, heavy):
        game_id = heavy.create(seats=["me", "me"])
        flood = frames(*(json.loads(json.dumps(one).replace("GAME", game_id)) for one in messages))

        async def one_connection():
            reader, writer = await asyncio.open_connection(sock=opened(server, greeting(heavy.token)))

            async def read():
                while await reader.read(1 << 20):
                    pass

            reading = asyncio.create_task(read())
            while not reading.done():
                writer.write(flood)
                await writer.drain()
                await asyncio.sleep(0)

        async def load():
            await asyncio.gather(*(one_connection() for _ in range(16)))

        return in_a_process(lambda: asyncio.run(load()))

    return start


def reconnecting(server, heavy):
    greetings, rounds = seats_at_tables(server, RECONNECTING), multiprocessing.RawArray("d", 1)

    async def load():
        while True:
            began = time.monotonic()
            clients = await connect_all([server.port], greetings, 2)
            rounds[0] = time.monotonic() - began
            for client in clients:
                client.transport.abort()

    @contextmanager
    def until_all_are_back():
        with in_a_process(lambda: asyncio.run(load())):
            yield lambda: not rounds[0]
        print(f"(All {RECONNECTING:,} were following again after {rounds[0]:.1f} s.)")

    return until_all_are_back()


_ILLEGAL = {"game_id": "GAME", "turn_token": "spent", "move": {"type": "draw"}}
LOADS = {
    "500 live connections that never read": never_reading,
    "16 that flood it with pings and follows": flooding(
        *[{"type": "ping"}, {"type": "follow", "topic": "game:GAME"}] * 100
    ),
    "16 that flood it with refused and malformed moves": flooding(
        {"type": "moves", "id": 1, "moves": [_ILLEGAL, {"typo": 1}] * 128}
    ),
    "5,000 that reconnect at once": reconnecting,
}
