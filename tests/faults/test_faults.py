"""Bots play a rated tournament while everything under them is killed, cut and moved. `--effort` does more."""

import json
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from mookao.lab.verify import verify
from mookao_sdk import Client, ServerError, Unreachable
from tests.support.flaky_proxy import FlakyProxy
from tests.support.history import exported, history_ids, recounted, stats_of
from tests.support.ladders import first_move
from tests.support.live_bot import LiveBot
from tests.support.postgres import Postgres
from tests.support.processes import RedisCluster, RedisServer, eventually
from tests.support.server import Server
from tests.support.tournaments import Event

BOTS = 8
MOVES_FOR_A_FAULT = 90


class Bots:
    """They note every move that is acknowledged, and rest when their allowance is used up."""

    def __init__(self, urls):
        self.urls, self.allowance, self.stop = urls, 0, threading.Event()
        self.acknowledged, self.resent = {}, 0

    def play(self, token):
        rng, moves, seats = random.Random(token), [], []
        clients = [Client(url, token, retry_seconds=0) for url in self.urls]
        while not self.stop.wait(0.02):
            if len(self.acknowledged) >= self.allowance:
                continue
            try:
                answer = rng.choice(clients).take_turns(moves, wait=0.2)
            except (Unreachable, ServerError):
                continue  # the same moves go again, perhaps to the other web process
            for sent, seat, result in zip(moves, seats, answer["results"], strict=True):
                self.note(sent, seat, result)
            seats = [hand["seat"] for hand in answer["turns"]]
            moves = list(map(first_move, answer["turns"]))

    def note(self, sent, seat, result):
        assert result["status"] in (200, 201), result
        assert (sent["game_id"], result["number"]) not in self.acknowledged
        self.acknowledged[sent["game_id"], result["number"]] = (seat, sent["move"])
        self.resent += result["replayed"]


class Installation(ExitStack):
    """Two web processes behind bad lines, two workers, and Redis and SQLite or a cluster and PostgreSQL."""

    def start(self, folder, is_cluster, rng):
        self.rng = rng
        self.postgres = self.enter_context(Postgres()) if is_cluster else None
        database = self.postgres.new_database() if is_cluster else f"sqlite:///{folder}/history"
        self.redis = self.enter_context(
            (RedisCluster if is_cluster else RedisServer)(folder, appendfsync="always")
        )
        self.nodes = self.redis.nodes if is_cluster else [self.redis]
        self.web = self.enter_context(Server(self.redis.url, role="web", database=database))
        self.webs = [self.web, self.enter_context(self.web.another_web())]
        self.workers = [self.enter_context(self.web.another_worker()) for _ in range(2)]
        self.lines = [self.enter_context(FlakyProxy(web.url)) for web in self.webs]
        usual = [
            self.kill_a_web,
            self.kill_a_worker,
            self.kill_a_redis,
            self.kill_the_database,
            self.drop_replies,
            self.cut_off_redis,
        ]
        return usual + [self.migrate_a_slot] * is_cluster

    def kill_a_web(self):
        self.rng.choice(self.webs).restart()

    def kill_a_worker(self):
        self.rng.choice(self.workers).restart()

    def kill_a_redis(self):
        self.rng.choice(self.nodes).restart()
        if len(self.nodes) > 1:
            self.redis.wait_until_whole()

    def kill_the_database(self):
        """SQLite dies only with the processes that write to it."""
        victims = [self.postgres] if self.postgres else self.workers
        for victim in victims:
            victim.kill()
        for victim in victims:
            victim.start()

    def drop_replies(self):
        for line in self.lines:
            line.lose_answer("turn_token", times=4)

    def cut_off_redis(self):
        """Redis's own replies are lost, some of them to commits that it has made."""
        for node in self.nodes * 20:
            node.client.client_kill_filter(_type=self.rng.choice(["normal", "normal", "pubsub"]))
            time.sleep(0.01)

    def migrate_a_slot(self):
        live = eventually(lambda: [key for node in self.nodes for key in node.client.keys("*}:due")])
        self.redis.migrate(self.rng.choice(sorted(live)), lambda: time.sleep(0.02))


@pytest.mark.timeout(1800)
@pytest.mark.second_stage
@pytest.mark.parametrize("is_cluster", [False, True], ids=["redis", "cluster"])
def test_no_move_is_lost_or_made_twice_and_every_game_is_counted_and_rated_once(tmp_path, effort, is_cluster):
    rng = random.Random(effort)
    with Installation() as site, ThreadPoolExecutor(BOTS) as pool:
        faults = site.start(tmp_path, is_cluster, rng) * effort
        rng.shuffle(faults)
        # Nobody can go out in so few moves, so the tournament outlasts the faults.
        length = {"rounds": 2 * effort, "games_per_table": 8, "rules": {"hand_size": 10, "max_moves": 28}}
        event = Event(
            site.web, table_size=4, parallel_games=4, entry="open", rated=True, turn_seconds=600, **length
        )
        players = [site.web.register() for _ in range(BOTS)]
        for player in players:
            player.post(f"{event.path}/entrants", {})
        bots = Bots([line.url for line in site.lines])
        live_bots = [LiveBot(bots, player, [web.url for web in site.webs]) for player in players[::2]]
        playing = [pool.submit(bots.play, player.token) for player in players[1::2]]
        playing += [pool.submit(bot.play) for bot in live_bots]

        def until(check, what):
            eventually(lambda: [bot.result() for bot in playing if bot.done()] or check(), what, eager=True)

        try:
            event.do("start")
            for fault in faults:
                strike_at = len(bots.acknowledged) + rng.randint(5, 40)
                bots.allowance = len(bots.acknowledged) + MOVES_FOR_A_FAULT
                until(lambda at=strike_at: len(bots.acknowledged) >= at, f"play before {fault.__name__}")
                fault()
            bots.allowance = float("inf")
            watcher = Client(site.web.url)
            while (now := watcher.get_tournament(event.id))["status"] != "finished":
                until(lambda now=now: watcher.get_tournament(event.id) != now, "progress")
            eventually(lambda: watcher.get_readiness()["history"] == "ok", "the database")
            records = [game["record"] for game in event.check()["games"]]
            until(lambda: len(bots.acknowledged) >= sum(len(r["moves"]) for r in records), "the last answers")
            until(lambda: all(bot.has_heard_the_end_of(16 * effort) for bot in live_bots), "the last news")
        finally:
            bots.stop.set()

        stored = {(r["game_id"], m["number"]): (m["seat"], m["move"]) for r in records for m in r["moves"]}
        assert stored == bots.acknowledged
        assert bots.resent > 0
        for bot in live_bots:
            assert bot.events == {game_id: bot.player.events(game_id) for game_id in bot.finished}
            assert len(bot.finished) == 16 * effort
        assert Counter(record["status"] for record in records) == {"finished": 32 * effort}
        rated = [player.get("/v1/players/me")["ratings"]["makao"]["games"] for player in players]
        assert rated == [16 * effort] * BOTS
        published = {record["game_id"]: record["digest"] for record in records}
        site.web.wait_for_history(*published)
        assert sorted(history_ids(site.web.operator)) == sorted(published)
        kept = exported(site.web.operator)
        assert {one["game_id"]: verify(json.dumps(one).encode()).digest for one in kept} == published
        assert [stats_of(player) for player in players] == [recounted(kept, player.id) for player in players]
        assert "mookao_live_games 0.0" in watcher.get_metrics()
        assert '"level": "error"' not in "".join(process.output for process in site.webs + site.workers)
