"""One move for each request: its cost beside an empty route, and latency at half of full load."""

import itertools
import random
import socket
import sys
import time
from collections import defaultdict
from contextlib import suppress

from tests.bench import scripted
from tests.bench.measuring import cpu_seconds, durable_server, percentile, report, report_ratio
from tests.support.processes import Process, free_port

CONNECTIONS = 16


def single_moves(server, each):
    players = [server.register() for _ in range(CONNECTIONS)]
    games = [scripted.scripted_game(player, str(n), each) for n, player in enumerate(players)]
    return [
        [scripted.one_move(player, move) for move in moves]
        for player, moves in zip(players, games, strict=True)
    ]


def batches_of_32(server, each):
    connections = []
    for _ in range(4):
        player = server.register()
        games = [scripted.scripted_game(player, str(n), each) for n in range(32)]
        connections.append([scripted.batch(player, moves) for moves in zip(*games, strict=True)])
    return connections


def for_each_cpu_second(process, port, connections):
    before = cpu_seconds(process).total()
    answered = len(scripted.send(port, connections))
    return answered / (cpu_seconds(process).total() - before)


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


def beside_an_empty_route(options):
    port, each, runs = free_port(), int(options.seconds * 60), defaultdict(list)
    gunicorn = [
        sys.executable,
        "-m",
        "gunicorn",
        "-k",
        "gevent",
        "--no-control-socket",
        "-b",
        f"127.0.0.1:{port}",
    ]
    with durable_server() as server, Process([*gunicorn, "tests.bench.empty_app:app"]) as bare:
        bare.wait_until(lambda: is_listening(port), "gunicorn")
        scripted.send(port, [[scripted.http("/")] * 100])
        for _ in range(options.runs):
            runs["move"].append(for_each_cpu_second(server, server.port, single_moves(server, each)))
            runs["ours"].append(
                for_each_cpu_second(server, server.port, [[scripted.http("/healthz")] * each] * 16)
            )
            runs["bare"].append(for_each_cpu_second(bare, port, [[scripted.http("/")] * each] * 16))
    report("moves for each second of server CPU, Redis included", runs["move"])
    report("an empty route on the same server (/healthz)", runs["ours"])
    report("an empty Flask application under gunicorn", runs["bare"])
    report_ratio("beside the empty route", runs["move"], runs["ours"])
    report_ratio("beside the empty application", runs["move"], runs["bare"])


def latency_at_half_load(options):
    rng = random.Random(1)
    for name, make, each in (("one move", single_moves, 40), ("a batch of 32", batches_of_32, 15)):
        each, runs = int(each * options.seconds), defaultdict(list)
        with durable_server() as server:
            for _ in range(options.runs):
                connections = make(server, each)
                began = time.perf_counter()
                half = len(scripted.send(server.port, connections)) / (time.perf_counter() - began) / 2
                gaps = [[rng.expovariate(half / len(connections)) for _ in range(each)] for _ in connections]
                latencies = scripted.send(
                    server.port, make(server, each), [[*itertools.accumulate(g)] for g in gaps]
                )
                runs["load"].append(half)
                runs["median"].append(percentile(latencies, 0.5) * 1000)
                runs["tail"].append(percentile(latencies, 0.99) * 1000)
        report(f"{name}: requests a second, arriving at random", runs["load"])
        report(f"{name}: median", runs["median"], " ms", 1)
        report(f"{name}: 99th percentile", runs["tail"], " ms", 1)
