"""A plain client of /v1/live. Every message that passes through here is checked against the spec."""

import json
import time

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.processes import TIMEOUT
from tests.support.spec import check_schema


def open_socket(url, **options):
    address = f"{url.replace('http', 'ws', 1)}/v1/live"
    options = {"max_size": None, "max_queue": None, "open_timeout": TIMEOUT} | options
    return connect(address, proxy=None, **options).__enter__()


class Live:
    """A connection that has said hello as a test's Caller."""

    def __init__(self, caller, expect="ready", **hello):
        self.socket, self.seen, self._kept = open_socket(caller.url), [], []
        self.send("hello", token=caller.token, act_as=caller.session.headers.get("Act-As"), **hello)
        self.greeting = self.next(expect)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def receive(self, seconds=TIMEOUT):
        message = json.loads(self.socket.recv(seconds))
        check_schema("LiveMessage", message)
        self.seen.append(message)
        return message

    def next(self, kind, **fields):
        """The first message of this type with these fields. Others are kept, but a problem fails the test."""
        wanted, until = {"type": kind, **fields}.items(), time.monotonic() + TIMEOUT
        while not (found := [message for message in self._kept if wanted <= message.items()]):
            self._kept.append(message := self.receive(until - time.monotonic()))
            assert kind == "problem" or message["type"] != "problem", message
        self._kept.remove(found[0])
        return found[0]

    def follow(self, topic, **options):
        self.send("follow", topic=topic, **options)
        return self.next("following", topic=topic)

    def refusal(self, kind, **fields):
        self.send(kind, **fields)
        return self.next("problem")

    def move(self, hand, move=None):
        """With no move, the first legal one. Returns its result."""
        sent = {"game_id": hand["game_id"], "turn_token": hand["turn_token"]}
        self.send(
            "moves", id=(number := len(self.seen)), moves=[sent | {"move": move or hand["legal_moves"][0]}]
        )
        [result] = self.next("results", id=number)["results"]
        return result

    def turn(self):
        [hand] = self.next("turns")["turns"]
        return hand

    def notice(self, event, **fields):
        return self.next("notice", event=event, **fields)["data"]

    def events(self, game_id, until):
        """All of a game's events on this connection, once it has the one with the seq `until`."""
        while True:
            events = [e for one in self.seen if one.get("game_id") == game_id for e in one["events"]]
            if events and events[-1]["seq"] >= until:
                return events
            self.next("events", game_id=game_id)

    def state_when(self, check):
        """The first state that passes this check. Others come whenever a player goes on- or offline."""
        while not check(state := self.next("events")["state"]):
            pass
        return state

    def rest(self):
        """What was sent before the answer to a ping, and hasn't been asked for."""
        self.send("ping")
        self.next("pong")
        rest, self._kept = self._kept, []
        return rest

    def close_code(self):
        """Reads to the connection's end. Returns None if the server gave no code."""
        try:
            while True:
                self.receive()
        except ConnectionClosed as closed:
            return closed.rcvd and closed.rcvd.code
