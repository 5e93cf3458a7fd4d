"""A bot for the test of faults, which only ever listens."""

import json
import random
from contextlib import suppress

from websockets.exceptions import WebSocketException

from tests.support.ladders import first_move
from tests.support.live import open_socket


class LiveBot:
    """It never asks for its turns. It follows each of its games, and resumes as the manual says."""

    def __init__(self, bots, player, urls):
        self.bots, self.player, self.urls = bots, player, urls
        self.events, self.finished, self.cursor = (
            {},
            [],
            player.turns(finished_after="now")["finished_cursor"],
        )
        self.waiting, self.unanswered, self.answered = {}, {}, set()

    def play(self):
        rng = random.Random(self.player.token)
        while not self.bots.stop.wait(0.05):
            with suppress(OSError, WebSocketException), open_socket(rng.choice(self.urls)) as self.socket:
                self.converse(rng)

    def converse(self, rng):
        self.send("hello", token=self.player.token)
        self.send("follow", topic="turns", finished_after=self.cursor)
        for game_id, events in self.events.items():
            self.send("follow", topic=f"game:{game_id}", after=len(events))
        self.waiting, self.unanswered, told = self.unanswered | self.waiting, {}, set()
        while not self.bots.stop.is_set():
            while self.waiting and len(self.bots.acknowledged) < self.bots.allowance:
                key, hand = self.waiting.popitem()
                self.unanswered[key] = hand
                self.send("moves", id=key, moves=[first_move(hand)])
                if rng.random() < 0.01:
                    return  # its own line breaks before the answer
            try:
                message = json.loads(self.socket.recv(0.02))
            except TimeoutError:
                continue
            if message["type"] == "problem":
                assert message["status"] == 503, message
                return
            self.read(message, told)

    def read(self, message, told):
        for hand in message.get("turns", ()):
            key = f"{hand['game_id']} {hand['turn_token']}"
            assert key not in told
            told.add(key)
            if key not in self.answered and key not in self.unanswered:
                self.waiting[key] = hand
            if hand["game_id"] not in self.events:
                self.events[hand["game_id"]] = []
                self.send("follow", topic=f"game:{hand['game_id']}")
        for result in message.get("results", ()):
            self.answered.add(message["id"])
            hand = self.unanswered.pop(message["id"])
            self.bots.note(first_move(hand), hand["seat"], result)
        if message["type"] == "events":
            self.events[message["game_id"]] += message["events"]
        if message["type"] == "finished":
            self.finished += (hand["game_id"] for hand in message["finished"])
            self.cursor = message["finished_cursor"]

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def has_heard_the_end_of(self, games):
        ends = [
            events for events in list(self.events.values()) if events and events[-1]["type"] == "finished"
        ]
        return len(ends) >= games <= len(self.finished)
