"""A real server for tests. Every answer that passes through here is checked against the OpenAPI document."""

import itertools
import json
import secrets
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import requests
from prometheus_client.parser import text_string_to_metric_families
from redis import Redis

from mookao.config import read_config
from mookao.runtime.private_redis import running_redis_url, sqlite_url
from mookao.service.backend import Backend
from tests.support.forks import can_fork
from tests.support.processes import TIMEOUT, Process, eventually, free_port, mookao
from tests.support.spec import check_response

ADMIN_TOKEN = "the operator's token, for tests"


def without_presence(answer):
    """An answer less what changes merely because players come and go."""
    if isinstance(answer, list):
        return list(map(without_presence, answer))
    if isinstance(answer, dict):
        return {k: without_presence(v) for k, v in answer.items() if k not in ("online", "last_seen_at")}
    return answer


class Caller:
    """Somebody with a token, or none. `expect` is the status that the answer must have."""

    def __init__(self, url, token=None, player_id=None, act_as=None):
        self.url, self.token, self.id = url, token, player_id
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers.update({"Authorization": f"Bearer {token}"} if token else {})
        self.session.headers.update({"Act-As": act_as} if act_as else {})

    def request(self, method, path, body=None, expect=None, **options):
        response = self.session.request(method, self.url + path, json=body, timeout=TIMEOUT, **options)
        assert expect in (None, response.status_code), (
            f"{method} {path}: {response.status_code} {response.text}"
        )
        check_response(response)
        return response

    def get(self, path, expect=200, **query):
        return self.request("GET", path, expect=expect, params=query).json()

    def post(self, path, body=None, expect=201, **options):
        return self.request("POST", path, body, expect, **options).json()

    def patch(self, path, body, expect=200):
        return self.request("PATCH", path, body, expect).json()

    def delete(self, path, expect=204):
        response = self.request("DELETE", path, expect=expect)
        return response.json() if response.content else None

    def at(self, url):
        """The same player at another web process, or on a connection of its own."""
        return Caller(url, self.token, self.id, self.session.headers.get("Act-As"))

    def manage(self, name):
        """A new managed player, acted as with this caller's token."""
        made = self.post("/v1/players", {"name": name, "managed": True})
        return Caller(self.url, self.token, made["id"], act_as=made["id"])

    def create(self, ruleset="makao", seats=("me", "bot:greedy"), **settings):
        """Returns the new game's id."""
        return self.post("/v1/games", {"ruleset": ruleset, "seats": list(seats), **settings})["id"]

    def join(self, game_id, expect=201, **body):
        return self.post(f"/v1/games/{game_id}/seats", body, expect)

    def game(self, game_id):
        return self.get(f"/v1/games/{game_id}")

    def hand(self, game_id, seat="me", **query):
        return self.get(f"/v1/games/{game_id}/hands/{seat}", **query)

    def events(self, game_id, **query):
        return self.get(f"/v1/games/{game_id}/events", **query)["items"]

    def moves(self, game_id):
        return self.get(f"/v1/games/{game_id}/moves")["items"]

    def move(self, hand, move=None, expect=201, **more):
        """With no move, the first legal one."""
        body = {"turn_token": hand["turn_token"], "move": move or hand["legal_moves"][0], **more}
        return self.post(f"/v1/games/{hand['game_id']}/moves", body, expect)

    def turns(self, **body):
        return self.post("/v1/turns", body, 200)

    def play_out(self, game_id):
        """Plays the caller's seats to the end, and returns its last Hand."""
        hand = self.hand(game_id, wait=20)
        while hand["status"] in ("waiting", "playing"):
            hand = self.move(hand)["hand"] if hand["turn_token"] else self.hand(game_id, wait=20)
        return hand

    def wait_for_end(self, game_id):
        return eventually(lambda: (game := self.game(game_id))["ended_at"] and game, "the game's end")

    def stream(self, game_id, **options):
        """Yields a game's events from its server-sent stream."""
        with self.request(
            "GET", f"/v1/games/{game_id}/events/stream", expect=200, stream=True, **options
        ) as reply:
            unread = b""
            for chunk in reply.iter_content(None):
                *messages, unread = (unread + chunk).split(b"\n\n")
                for message in messages:
                    if not message.startswith(b":"):
                        fields = dict(line.split(b": ", 1) for line in message.split(b"\n"))
                        event = json.loads(fields[b"data"])
                        assert fields == {b"id": b"%d" % event["seq"], b"data": fields[b"data"]}
                        yield event


class Server(Process):
    """A server, with limits off and a key prefix of its own unless `settings` say otherwise.

    `role` is the command: `serve` or `web`. With none, it is `web` beside a `worker` if those can be forked,
    since `serve` starts its two from scratch. With no `redis_url` it is `serve`, with a private Redis in
    `data_dir`, and with no `database` its SQLite there.
    """

    _numbers = itertools.count(1)

    def __init__(self, redis_url=None, data_dir=None, role=None, args=(), database=None, **settings):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.settings = {
            "MOOKAO_REDIS_URL": redis_url or "",
            "MOOKAO_DATABASE_URL": database or "",
            "MOOKAO_DATA_DIR": str(data_dir or ""),
            "MOOKAO_REDIS_PREFIX": f"test{secrets.token_hex(4)}" if redis_url else "mookao",
            "MOOKAO_ADMIN_TOKEN": ADMIN_TOKEN,
            "MOOKAO_RATE_LIMITS": "off",
        } | settings
        self.prefix = self.settings["MOOKAO_REDIS_PREFIX"]
        made = mookao(role or "web", "--port", self.port, *args, **self.settings)
        super().__init__(made.command, made.env)
        self._worker = None
        if role is None and self.settings["MOOKAO_REDIS_URL"] and can_fork(self.command, self.env):
            self._worker = self.another_worker()
            self._worker.log = self.log
        elif role is None:
            self.command[self.command.index("web")] = "serve"
        self.anybody = Caller(self.url)
        self.operator = Caller(self.url, ADMIN_TOKEN)

    def start(self):
        def answers():
            with suppress(requests.ConnectionError):
                return Caller(self.url).request("GET", "/healthz").ok

        super().start().wait_until(answers, "the server")
        if self._worker:
            self._worker.start()
        return self

    def family(self):
        return super().family() + (self._worker.family() if self._worker else [])

    def kill(self):
        if self._worker:
            self._worker.kill()
        super().kill()

    def register(self, name=None):
        made = Caller(self.url).post("/v1/players", {"name": name or f"Player {next(self._numbers)}"})
        return Caller(self.url, made["token"], made["id"])

    @property
    def private_redis_url(self):
        return running_redis_url(Path(self.settings["MOOKAO_DATA_DIR"]))

    @cached_property
    def redis(self):
        """A client of its private Redis."""
        return Redis.from_url(self.private_redis_url, socket_timeout=2 * TIMEOUT)

    def another_web(self):
        config = self.config
        stores = {"MOOKAO_REDIS_URL": config.redis_url, "MOOKAO_DATABASE_URL": config.database_url}
        return Server(role="web", **self.settings | stores)

    def another_worker(self):
        return mookao("worker", **self.settings)

    def metric(self, name, **labels):
        text = self.anybody.request("GET", "/metrics", expect=200).text
        samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
        return sum(
            sample.value
            for sample in samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    def logged(self, message):
        """The log's lines that start with this message."""
        lines = (json.loads(line) for line in self.output.splitlines() if line.startswith("{"))
        return [line for line in lines if line["message"].startswith(message)]

    @cached_property
    def backend(self):
        """The server's own code on the same store, for a test to call."""
        return Backend(self.config)

    @property
    def config(self):
        config = read_config(self.settings)
        if config.redis_url:
            return config
        database_url = config.database_url or sqlite_url(Path(self.settings["MOOKAO_DATA_DIR"]))
        return replace(config, redis_url=self.private_redis_url, database_url=database_url)

    def wait_for_history(self, *game_ids):
        """Until these games have left Redis."""
        games = self.backend.games
        eventually(lambda: len(games.in_history(game_ids)) == len(game_ids), "games to leave Redis")
        assert games.load_many(game_ids, live_only=True) == {}

    def faults(self):
        return [
            line for line in self.output.splitlines() if '"level": "error"' in line or "Traceback" in line
        ]
