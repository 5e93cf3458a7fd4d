"""Seeded games whose moves and tokens are worked out beforehand, so that the server alone is measured."""

import asyncio
import json
import time
from functools import cache

from mookao.rules.engine import legal_moves
from mookao.rules.game import new_game
from mookao.rules.tokens import turn_token
from tests.support.games import start

FOR_EVER = {"max_moves": 20_000}


@cache
def script(seed, length):
    """A four-seat Makao game in which nobody goes out, as (seat, move) pairs."""
    referee, made = start("makao", 4, seed, rules=FOR_EVER, first_seat=0), []
    rules, position = referee.game.rules, referee.game.position
    while len(made) < length:
        seat = position.to_move
        move = next(
            m for m in legal_moves(rules, position, seat) if len(position.hands[seat]) - len(m.cards) >= 2
        )
        made.append((seat, rules.write_move(move)))
        referee.move(seat, move)
    return made


def scripted_game(player, seed, length, rules=FOR_EVER):
    """Creates it, with the player in every seat. Returns its moves as /v1/turns takes them."""
    body = {"ruleset": "makao", "seats": ["me"] * 4, "seed": seed, "first_seat": 0, "rules": rules}
    game_id = player.session.post(f"{player.url}/v1/games", json=body | {"turn_seconds": 86400}).json()["id"]
    twin = new_game(game_id, "makao", 4, seed, 0)
    return [
        {"game_id": game_id, "turn_token": turn_token(twin, turn, seat), "move": move}
        for turn, (seat, move) in enumerate(script(seed, length), 1)
    ]


def http(path, token=None, body=None):
    head = f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nHost: bench\r\n"
    head += f"Authorization: Bearer {token}\r\n" if token else ""
    if body is None:
        return f"{head}\r\n".encode()
    text = json.dumps(body)
    return f"{head}Content-Type: application/json\r\nContent-Length: {len(text)}\r\n\r\n{text}".encode()


def one_move(player, move):
    body = {"turn_token": move["turn_token"], "move": move["move"]}
    return http(f"/v1/games/{move['game_id']}/moves", player.token, body)


def batch(player, moves):
    return http("/v1/turns", player.token, {"moves": list(moves), "limit": len(moves)})


async def read_answer(reader):
    head = await reader.readuntil(b"\r\n\r\n")
    body = await reader.readexactly(int(head.lower().partition(b"content-length: ")[2].partition(b"\r")[0]))
    assert head.startswith((b"HTTP/1.1 200", b"HTTP/1.1 201")), head + body
    assert b'"code":' not in body, body
    assert b'"replayed":true' not in body
    return body


def send(port, connections, when=None):
    """Each connection's requests in order, all connections at once. Returns every request's latency.

    `when` gives each request its time to be sent, and its latency counts from then: so a slow answer can't
    hide the requests that it held up.
    """

    async def converse(number, requests, began):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        latencies = []
        for index, request in enumerate(requests):
            is_late = when and began + when[number][index] < time.perf_counter()
            if when and not is_late:
                await asyncio.sleep(began + when[number][index] - time.perf_counter())
            sent_at = began + when[number][index] if is_late else time.perf_counter()
            writer.write(request)
            await read_answer(reader)
            latencies.append(time.perf_counter() - sent_at)
        writer.close()
        return latencies

    async def all_of_them():
        began = time.perf_counter() + 0.05
        return await asyncio.gather(*(converse(*pair, began) for pair in enumerate(connections)))

    return [latency for latencies in asyncio.run(all_of_them()) for latency in latencies]
