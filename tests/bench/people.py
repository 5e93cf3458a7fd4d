"""People play whole four-seat Makao games: each seat is sent every event, and sends one move at a time."""

import asyncio
import json
from itertools import cycle

from websockets.asyncio.client import connect

from tests.bench import scripted

NEW_GAME = {"ruleset": "makao", "seats": ["me", "open", "open", "open"]}


class Person:
    def __init__(self, port, token, moves):
        self.port, self.token, self.moves = port, token, moves

    async def __aenter__(self):
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self.port)
        return self

    async def __aexit__(self, *_):
        self._writer.close()

    async def request(self, path, body=None):
        self._writer.write(scripted.http(path, self.token, body))
        return json.loads(await scripted.read_answer(self._reader))

    def move_for(self, hand):
        self.moves[0] += 1
        return {"turn_token": hand["turn_token"], "move": hand["legal_moves"][0]}


class OnALiveConnection(Person):
    async def __aenter__(self):
        self._socket = await connect(f"ws://127.0.0.1:{self.port}/v1/live", proxy=None, compression=None)
        await self._send(type="hello", token=self.token)
        await self._send(type="follow", topic="turns")
        return await super().__aenter__()

    async def play(self, game_id):
        await self._send(type="follow", topic=f"game:{game_id}")
        seq = 0
        async for text in self._socket:
            message = json.loads(text)
            assert message["type"] != "problem", message
            assert all(result["status"] == 201 for result in message.get("results", ())), message
            for hand in message.get("turns", ()):
                await self._send(type="moves", id=1, moves=[{"game_id": game_id, **self.move_for(hand)}])
            for event in message.get("events", ()):
                assert event["seq"] == (seq := seq + 1)
                if event["type"] == "finished":
                    return

    async def _send(self, **message):
        await self._socket.send(json.dumps(message))


class OnAStream(Person):
    """Reads its Hand whenever the stream says that it is its turn."""

    async def play(self, game_id):
        path = f"/v1/games/{game_id}"
        seat = (await self.request(f"{path}/hands/me"))["seat"]
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(scripted.http(f"{path}/events/stream", self.token))
        while line := await reader.readline():
            event = json.loads(line[6:]) if line.startswith(b"data: ") else {"type": None}
            if event["type"] == "finished":
                break
            if event["type"] == "turn" and event["seat"] == seat:
                await self.request(f"{path}/moves", self.move_for(await self.request(f"{path}/hands/me")))
        writer.close()


def run_people(kind, ports, tokens, moves):
    """Seats go to the ports in turn, so that with two web processes every table has both."""

    async def table(people):
        async with people[0] as first, people[1], people[2], people[3]:
            while True:
                game_id = (await first.request("/v1/games", NEW_GAME))["id"]
                await asyncio.gather(*(one.request(f"/v1/games/{game_id}/seats", {}) for one in people[1:]))
                await asyncio.gather(*(one.play(game_id) for one in people))

    async def all_tables():
        people = [kind(port, token, moves) for port, token in zip(cycle(ports), tokens)]
        await asyncio.gather(*(table(people[start : start + 4]) for start in range(0, len(people), 4)))

    asyncio.run(all_tables())
