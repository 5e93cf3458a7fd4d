"""Whole four-seat Makao games, played by people or by four SDK bots, each bot in its own process."""

import gc
import multiprocessing
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import psutil

from mookao_sdk import Client
from tests.bench import peers, people
from tests.bench.measuring import cpu_seconds, durable_server, report, report_ratio
from tests.support.processes import RedisCluster
from tests.support.server import Server

WARM_UP_SECONDS = 3  # as the peer's driver has it


def run_bot(url, tokens, number, tables, moves, live):
    clients = [Client(url, token) for token in tokens]
    me = clients.pop(number)

    def play(hand):
        moves[number] += 1
        return hand["legal_moves"][0]  # a play if there is one, like the peer's bots

    def new_game():
        game = me.create_game("makao", seats=["me", "open", "open", "open"])
        for other in clients:
            other.join_game(game["id"])

    # Like the peer's driver, it opens the next table while play goes on at the others.
    host = ThreadPoolExecutor(1)
    for _ in range(tables // 4):
        host.submit(new_game)
    me.run_bot(play, on_finished=lambda hand: hand["seat"] == 0 and host.submit(new_game), live=live)


def play_tables(server, tables, seconds, others=(), live=True):
    """Returns moves a second, and CPU seconds for each move by role."""
    tokens, moves = [server.register().token for _ in range(4)], multiprocessing.RawArray("q", 4)
    bots = [partial(run_bot, server.url, tokens, n, tables, moves, live) for n in range(4)]
    measured = measure([server, *others], bots, moves, seconds)
    assert not live or server.metric("mookao_request_seconds_count", operation="take_turns") == 0
    return measured


def seat_people(server, tables, seconds, kind=people.OnALiveConnection, processes=1):
    tokens, moves = [server.register().token for _ in range(4 * tables)], multiprocessing.RawArray("q", 1)
    with ExitStack() as stack:
        others = [stack.enter_context(server.another_web()) for _ in range(processes - 1)]
        ports = [one.port for one in (server, *others)]
        return measure(
            [server, *others], [partial(people.run_people, kind, ports, tokens, moves)], moves, seconds
        )


def measure(servers, players, moves, seconds):
    processes = [multiprocessing.Process(target=play) for play in players]

    def sample():
        cpu = cpu_seconds(*servers)
        cpu["players"] = sum(sum(psutil.Process(one.pid).cpu_times()[:2]) for one in processes)
        return sum(moves), cpu, time.monotonic()

    gc.collect()  # or each fork would clean up after the earlier servers again
    for process in processes:
        process.start()
    try:
        time.sleep(WARM_UP_SECONDS)
        moves_before, cpu_before, began = sample()
        time.sleep(seconds)
        moves_after, cpu_after, ended = sample()
        assert all(process.is_alive() for process in processes), "A player failed."
    finally:
        for process in processes:
            process.kill()
            process.join()
    made = moves_after - moves_before
    return made / (ended - began), {role: (cpu_after[role] - cpu_before[role]) / made for role in cpu_after}


def server_cost(cost):
    return cost["web"] + cost["worker"] + cost["redis"]


WAYS_TO_PLAY = {
    16: {
        "people, live": seat_people,
        "people, live, two web processes": partial(seat_people, processes=2),
        "people, streams": partial(seat_people, kind=people.OnAStream),
        "bots, live": play_tables,
        "bots, /v1/turns": partial(play_tables, live=False),
    },
    128: {"bots, live": play_tables, "bots, /v1/turns": partial(play_tables, live=False)},
}


def beside_boardgame_io(options):
    for tables, ways in WAYS_TO_PLAY.items():
        peer, runs = [], {name: defaultdict(list) for name in ways}
        for _ in range(options.runs):
            peer.append(peers.boardgame_io(options.seconds, tables))
            for name, play in ways.items():
                with durable_server() as server:
                    rate, cost = play(server, tables, options.seconds)
                    figures = {
                        "rate": rate,
                        "ours": 1 / server_cost(cost),
                        "open": server.metric("mookao_live_games"),
                    }
                for what, value in (figures | cost).items():
                    runs[name][what].append(value)
        report(f"{tables} tables: boardgame.io's moves for each second of CPU", peer)
        for name, its in runs.items():
            report(f"{tables} tables, {name}: ours", its["ours"])
            report_ratio("  beside boardgame.io", its["ours"], peer)
            plain = [other for other in ways if other.startswith(name[:4]) and "live" not in other]
            if "live" in name:
                report_ratio(f"  beside {plain[0]}", its["ours"], runs[plain[0]]["ours"])
            report("  moves a second, with the players on the same cores", its["rate"])
            report("  tables open at the end, since opening one takes four requests", its["open"])
            for role in ("web", "redis", "worker", "players"):
                report(f"  CPU for each move: {role}", [seconds * 1e6 for seconds in its[role]], " µs")


def more_processes(options):
    def cluster(stack):
        nodes = stack.enter_context(
            RedisCluster(stack.enter_context(tempfile.TemporaryDirectory()), appendfsync="always")
        )
        return stack.enter_context(Server(nodes.url)), nodes.nodes

    layouts = {
        "one web process": lambda stack: (stack.enter_context(durable_server()), ()),
        "two web processes": lambda stack: (stack.enter_context(durable_server("--workers", 2)), ()),
        "a cluster of three, 16 partitions": cluster,
    }
    runs = defaultdict(list)
    for _ in range(options.runs):
        for name, start in layouts.items():
            with ExitStack() as stack:
                server, others = start(stack)
                runs[name].append(play_tables(server, 128, options.seconds, others))
    for name, measured in runs.items():
        report(f"{name}: moves a second", [rate for rate, _ in measured])
        report(f"{name}: for each second of server CPU", [1 / server_cost(cost) for _, cost in measured])
