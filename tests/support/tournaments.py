"""Running a tournament in a test, and counting its results without the server's code."""

import json
from collections import Counter, defaultdict
from copy import copy
from statistics import mean

import pytest

from mookao.lab.verify import verify
from tests.support.processes import eventually
from tests.support.server import Caller

# Deals are secret, and so can't be seeded. With this many cards, nobody goes out before all have had a turn.
SHORT = {"hand_size": 8, "max_moves": 12}
AS_FIRST_RELEASED = SHORT | {"stalemate": False}  # these rules fit in a record or archive of any format


class Event:
    """One tournament, as its organiser sees it. Its games are short unless `rules` says otherwise."""

    def __init__(self, server, organiser=None, bots=0, **settings):
        self.server, self.organiser = server, organiser or server.register("Organiser")
        usual = {"name": "Cup", "ruleset": "makao", "table_size": 2, "rounds": 1, "rules": SHORT}
        self.id = self.organiser.post("/v1/tournaments", usual | settings)["id"]
        self.path = f"/v1/tournaments/{self.id}"
        for number in range(bots):
            self.add(bot="greedy" if number % 2 else "random")

    def add(self, expect=201, **body):
        return self.organiser.post(f"{self.path}/entrants", body, expect)

    def invite(self, *names):
        """A Caller for each new player, with its `entrant_id`."""
        return [
            self.caller_for(made)
            for made in self.roster("\n".join(["name", *names]).encode()).json()["items"]
        ]

    def caller_for(self, made):
        caller = Caller(self.server.url, made["token"], made["player_id"])
        caller.entrant_id = made["id"]
        return caller

    def roster(self, data, expect=201, headers=None, **query):
        return self.organiser.request(
            "POST", f"{self.path}/roster", None, expect, data=data, params=query, headers=headers
        )

    def do(self, action, expect=200, **body):
        return self.organiser.post(f"{self.path}/{action}", body or None, expect)

    def change(self, expect=200, **settings):
        return self.organiser.patch(self.path, settings, expect)

    def check_in(self, player, expect=200, entrant_id="me"):
        return player.post(f"{self.path}/entrants/{entrant_id}/check-in", None, expect)

    def statuses(self):
        return {entrant["name"]: entrant["status"] for entrant in self.items("entrants")}

    def checked_in(self):
        return {entrant["name"] for entrant in self.items("entrants") if entrant["checked_in"]}

    def other(self, tournament_id):
        """Another tournament of the same organiser's."""
        event = copy(self)
        event.id, event.path = tournament_id, f"/v1/tournaments/{tournament_id}"
        return event

    def next(self):
        return self.other(eventually(lambda: self.now()["next_id"], "the next of its series"))

    def reinstate(self, entrant_id, expect=200):
        return self.do(f"entrants/{entrant_id}/reinstate", expect)

    def void(self, game_id, expect=200, reason="Disputed", **body):
        return self.organiser.post(f"{self.path}/games/{game_id}/void", {"reason": reason, **body}, expect)

    def withdraw(self, entrant_id):
        self.organiser.delete(f"{self.path}/entrants/{entrant_id}")

    def now(self):
        return self.server.anybody.get(self.path)

    def items(self, part):
        return self.server.anybody.get(f"{self.path}/{part}")["items"]

    def by_name(self):
        return {row["name"]: row for row in self.items("standings")}

    def game_ids(self):
        return [
            game for paired in self.items("rounds") for table in paired["tables"] for game in table["games"]
        ]

    def wait_for(self, status="finished"):
        return eventually(
            lambda: (now := self.now())["status"] == status and now, f"the tournament to be {status}"
        )

    def wait_for_games(self, count):
        return eventually(lambda: len(ids := self.game_ids()) >= count and ids, f"{count} games")

    def run(self):
        self.do("start")
        return self.wait_for()

    def play(self, players, until="finished"):
        def has_come():
            for player in players:
                take_turns(player)
            return self.now()["status"] == until

        eventually(has_come, f"the tournament to be {until}", eager=True)

    def finish_game(self, game_id, players):
        def is_over():
            for player in players:
                take_turns(player, game_id)
            return self.server.anybody.game(game_id)["ended_at"]

        eventually(is_over, "the game's end", eager=True)

    def archive(self):
        return self.server.anybody.get(f"{self.path}/archive")

    def check(self):
        """The standings are those of the games' records, and the archive holds, with the published digest."""
        rounds, entrants, standings = self.items("rounds"), self.items("entrants"), self.items("standings")
        tables = [table for paired in rounds for table in paired["tables"]]
        void = {voided["game_id"] for table in tables for voided in table["voided"]}
        counted = [game_id for table in tables for game_id in table["games"] if game_id not in void]
        records = [self.server.anybody.get(f"/v1/games/{game_id}/record") for game_id in counted]
        scores, timeouts = recount(records), recount_timeouts(records)
        assert sorted(row["entrant_id"] for row in standings) == sorted(entrant["id"] for entrant in entrants)
        for row in standings:
            own = scores[row["player_id"] or row["name"]]
            assert (row["games"], row["score"]) == (len(own), pytest.approx(mean(own)) if own else None)
            assert row["timeouts"] == timeouts[row["player_id"] or row["name"]]
            assert row["interval"][0] <= (row["score"] or 0) <= row["interval"][1]
        archive = self.archive()
        assert verify(json.dumps(archive).encode()).digest == self.now()["digest"]
        return archive


def take_turns(player, game_id=None):
    turns = [hand for hand in player.turns()["turns"] if game_id in (None, hand["game_id"])]
    if turns:
        player.turns(
            moves=[
                {key: hand[key] for key in ("game_id", "turn_token")} | {"move": hand["legal_moves"][0]}
                for hand in turns
            ]
        )


def recount_timeouts(records):
    return Counter(
        record["seats"][event["seat"]]["player_id"]
        for record in records
        for event in record["events"]
        if record["result"] and event["type"] == "timed_out"
    )


def recount(records):
    """Every score of each player, by its id, and of each house bot, by its name."""
    scores = defaultdict(list)
    for record in (record for record in records if record["result"]):
        moved = {move["seat"] for move in record["moves"] if move["auto"] != "timeout"}
        absent = {move["seat"] for move in record["moves"]} - moved
        places = record["result"]["places"]
        present = sorted(place for seat, place in enumerate(places) if seat not in absent)
        for seat, place in zip(record["seats"], places, strict=True):
            own = scores[seat["player_id"] or seat["name"]]
            if seat["seat"] in absent:
                own.append(0)
            elif len(present) > 1:
                covered = mean(n for n, other in enumerate(present, 1) if other == place)
                own.append((len(present) - covered) / (len(present) - 1))
    return scores
