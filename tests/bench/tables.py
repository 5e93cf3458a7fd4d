"""Four SDK bots, each in its own process, play whole four-seat Makao games through /v1/turns."""

import multiprocessing
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil

from mookao_sdk import Client
from tests.bench import peers
from tests.bench.measuring import cpu_seconds, durable_server, report, report_ratio
from tests.support.processes import RedisCluster
from tests.support.server import Server

WARM_UP_SECONDS = 3  # as the peer's driver has it


def run_bot(url, tokens, number, tables, moves):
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
    me.run_bot(play, on_finished=lambda hand: hand["seat"] == 0 and host.submit(new_game))


def play_tables(server, tables, seconds, others=()):
    """Returns moves a second, and CPU seconds for each move by role."""
    tokens, moves = [server.register().token for _ in range(4)], multiprocessing.RawArray("q", 4)
    bots = [
        multiprocessing.Process(target=run_bot, args=(server.url, tokens, n, tables, moves)) for n in range(4)
    ]

    def sample():
        cpu = cpu_seconds(server, *others)
        cpu["bots"] = sum(sum(psutil.Process(bot.pid).cpu_times()[:2]) for bot in bots)
        return sum(moves), cpu, time.monotonic()

    for bot in bots:
        bot.start()
    try:
        time.sleep(WARM_UP_SECONDS)
        moves_before, cpu_before, began = sample()
        time.sleep(seconds)
        moves_after, cpu_after, ended = sample()
    finally:
        for bot in bots:
            bot.kill()
            bot.join()
    made = moves_after - moves_before
    return made / (ended - began), {role: (cpu_after[role] - cpu_before[role]) / made for role in cpu_after}


def server_cost(cost):
    return cost["web"] + cost["worker"] + cost["redis"]


def beside_boardgame_io(options):
    for tables in (128, 16):
        runs = defaultdict(list)
        for _ in range(options.runs):
            with durable_server() as server:
                rate, cost = play_tables(server, tables, options.seconds)
                runs["open"].append(server.metric("mookao_live_games"))
            for name, value in (("rate", rate), ("ours", 1 / server_cost(cost)), *cost.items()):
                runs[name].append(value)
            runs["peer"].append(peers.boardgame_io(options.seconds, tables))
        print(f"{tables} tables:")
        report("  moves for each second of server CPU", runs["ours"])
        report("  boardgame.io's", runs["peer"])
        report_ratio("  beside boardgame.io", runs["ours"], runs["peer"])
        report("  moves a second, with the bots on the same cores", runs["rate"])
        report("  tables open at the end, since opening one takes four requests", runs["open"])
        for role in ("web", "redis", "worker", "bots"):
            report(f"  CPU for each move: {role}", [seconds * 1e6 for seconds in runs[role]], " µs")
        report_ratio(
            "  the SDK runner's CPU beside the server's", runs["bots"], [1 / ours for ours in runs["ours"]]
        )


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
