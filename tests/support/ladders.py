"""A ladder in a test, bots to hand in to it, and counting its figures without the server's code."""

import csv
import io
import textwrap
import threading
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import permutations

import pytest

from mookao.api.app import create_app
from tests.support.clubs import Club
from tests.support.history import exported
from tests.support.processes import eventually, mookao
from tests.support.server import Caller

QUICK = {"ruleset": "mookao", "table_size": 2, "rules": {"max_moves": 6}}


class Ladder:
    """One ladder, as its club's first admin sees it."""

    def __init__(self, server, club=None, **settings):
        self.club = club or Club(server)
        self.admin = self.club.admin
        self.id = self.admin.post(
            "/v1/ladders", {"club_id": self.club.id, "name": "Zima", **QUICK, **settings}
        )["id"]
        self.path = f"/v1/ladders/{self.id}"

    @classmethod
    def existing(cls, club, ladder_id):
        ladder = cls.__new__(cls)
        ladder.club, ladder.admin, ladder.id, ladder.path = (
            club,
            club.admin,
            ladder_id,
            f"/v1/ladders/{ladder_id}",
        )
        return ladder

    def get(self):
        return self.admin.get(self.path)

    def set(self, expect=200, **changes):
        return self.admin.patch(self.path, changes, expect)

    def enter(self, member, version="1", expect=201):
        return member.post(f"{self.path}/entrants", {"version": version}, expect)

    def add(self, name, version="1"):
        """A new member, who has entered."""
        self.enter(member := self.club.add(name), version)
        return member

    def standings(self):
        return {row["name"]: row for row in self.admin.get(f"{self.path}/standings")["items"]}

    def grades(self, caller=None):
        """The rows of the standings' CSV."""
        answer = (caller or self.admin).request("GET", f"{self.path}/standings?format=csv", expect=200)
        return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))

    def finish(self):
        self.set(status="finished")
        eventually(lambda: self.get()["final"], "the standings to be final")

    def versions(self, member):
        return self.admin.get(f"{self.path}/entrants/{member.id}/versions")["items"]

    def wait_for_ranks(self, *names, **options):
        def ranked():
            rows = self.standings()
            return all(rows.get(name, {}).get("rank") for name in names) and rows

        return eventually(ranked, f"ranks for {names}", **options)

    def settled_records(self):
        """Once no game is under way, and the standings have them all."""

        def is_counted():
            ladder, players = self.get(), self.admin.get(f"{self.club.path}/members")["items"]
            rows = [row for row in self.standings().values() if row["bot"]]
            for member in players:
                found = self.admin.request("GET", f"{self.path}/entrants/{member['player_id']}/versions")
                rows += found.json().get("items", [])
            seats = sum(row["games"] for row in rows)
            return not ladder["games_playing"] and seats == ladder["games_finished"] * ladder["table_size"]

        eventually(is_counted, "every game to be counted")
        return exported(self.admin, ladder_id=self.id)

    def check_against(self, records):
        """The standings and the cross-table are what these records add up to."""
        figures, pairs = recount(records)
        rows = self.admin.get(f"{self.path}/standings")["items"]
        versions = {row["player_id"] or row["bot"]: row["version"] for row in rows}
        for row in rows:
            counted = figures[row["player_id"] or row["bot"], row["version"]]
            assert [row[name] for name in ("games", "faults", "timeouts")] == [
                counted[name] for name in ("games", "faults", "timeouts")
            ]
            assert row["score"] == (pytest.approx(counted["score"] / row["games"]) if row["games"] else None)
        shown = {
            (row["player_id"] or row["bot"], one["player_id"] or one["bot"]): (one["games"], one["score"])
            for row in self.admin.get(f"{self.path}/crosstable")["items"]
            for one in row["opponents"]
        }
        assert shown == {
            (a[0], b[0]): (len(scores), pytest.approx(sum(scores) / len(scores)))
            for (a, b), scores in pairs.items()
            if a != b and versions.get(a[0]) == a[1] and versions.get(b[0]) == b[1]
        }


def recount(records):
    """By entrant and version: its sums, and its results against each other."""
    figures, pairs = defaultdict(Counter), defaultdict(list)
    for record in (record for record in records if record["result"]):
        places = record["result"]["places"]
        who = [
            (s["player_id"] or s["bot"], record["metadata"][f"version_{s['seat']}"]) for s in record["seats"]
        ]
        for seat, own in enumerate(who):
            figures[own].update(
                games=1,
                faults=sum(m["seat"] == seat and m["auto"] == "fallback" for m in record["moves"]),
                timeouts=sum(e["type"] == "timed_out" and e["seat"] == seat for e in record["events"]),
            )
        for a, b in permutations(range(len(who)), 2):
            result = 0.5 if places[a] == places[b] else float(places[a] < places[b])
            pairs[who[a], who[b]].append(result)
            figures[who[a]]["score"] += result / (len(who) - 1)
    return figures, pairs


@contextmanager
def playing(*members):
    """Each asks for its turns, and makes the first legal move."""
    stop = threading.Event()

    def play(member):
        moves = []
        while not stop.is_set() or moves:
            turns = member.turns(moves=moves, wait=0.3)["turns"]
            moves = [] if stop.is_set() else [first_move(hand) for hand in turns]

    with ThreadPoolExecutor(len(members)) as pool:
        running = [pool.submit(play, member.at(member.url)) for member in members]
        try:
            yield
        finally:
            stop.set()
    assert [one.result() for one in running]


def first_move(hand):
    return {"game_id": hand["game_id"], "turn_token": hand["turn_token"], "move": hand["legal_moves"][0]}


def hand_in(club, member, bot, expect=201, **options):
    data = textwrap.dedent(bot).encode() if isinstance(bot, str) else bot
    return member.post(f"{club.path}/submissions", None, expect, data=data, **options)


def in_process(server, caller, path, body=None):
    """A POST to the server's app in this process, where a limit can be lowered."""
    content = {"json": body} if body else {"data": b"def play(hand): ..."}
    headers = {
        name: value for name, value in caller.session.headers.items() if name in ("Authorization", "Act-As")
    }
    return create_app(server.backend).test_client().post(path, headers=headers, **content).json


def checked(club, member, submission):
    def verdict():
        found = member.get(f"{club.path}/submissions/{submission['id']}")
        return found["status"] != "checking" and found

    return eventually(verdict, "the check")


def host_process(club, *flags, **settings):
    return mookao(
        "host", "--club", club.id, "--url", club.server.url, *flags, MOOKAO_TOKEN=club.admin.token, **settings
    )


class Host(Caller):
    """A club's host, played by hand."""

    def __init__(self, club):
        super().__init__(club.server.url, club.admin.post(f"{club.path}/host-token")["token"])
        self.club = club

    def check_in(self, ready=(), expect=200, **said):
        said = {"run_id": "test", "max_games": 8, "ready": dict.fromkeys(ready, 1), **said}
        return self.post(f"{self.club.path}/check-ins", said, expect)

    def report(self, submission, passed=True, log="Fine.", expect=204):
        path = f"{self.club.path}/submissions/{submission['id']}/check"
        self.request("POST", path, {"passed": passed, "log": log}, expect)

    def accept(self, member, bot="def play(hand): ...", ladder=None):
        """Returns the id of the member's new active submission."""
        self.report(submission := hand_in(self.club, member, bot))
        if ladder:
            self.post(f"{ladder.path}/entrants", {"submission_id": submission["id"]})
        return submission["id"]

    def next_turn(self, *ready):
        def offered():
            self.check_in(ready)
            return self.turns(wait=0.5)["turns"]

        return eventually(offered, "a turn", eager=True)[0]
