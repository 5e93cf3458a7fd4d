"""A pool in a test."""

from mookao.clock import now_ms
from mookao.rules.times import write_time
from tests.support.processes import eventually


def in_seconds(seconds):
    return write_time(now_ms() + round(seconds * 1000))


def resign(player, game_id):
    player.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})


class Pool:
    """One pool, as whoever made it sees it: a club's admin, or the operator."""

    def __init__(self, maker, club_id=None, **settings):
        self.maker = maker
        new = {"name": "Season", "ruleset": "makao", "club_id": club_id, **settings}
        self.id = maker.post("/v1/pools", new)["id"]
        self.path = f"/v1/pools/{self.id}"

    @classmethod
    def of(cls, club, **settings):
        return cls(club.admin, club.id, **settings)

    def now(self):
        return self.maker.get(self.path)

    def counts(self):
        now = self.now()
        return now["waiting"], now["playing"]

    def set(self, expect=200, **changes):
        return self.maker.patch(self.path, changes, expect)

    def queue(self, player, expect=201, **more):
        return player.post("/v1/matchmaking", {"pool_id": self.id, **more}, expect)

    def pair(self, first, second):
        game_id = self.queue(first)["game_id"]
        assert self.queue(second)["game_id"] == game_id
        return game_id

    def duel(self, winner, loser):
        """A game that the loser resigns. Returns its id, once it has been rated."""
        game_id = self.pair(winner, loser)
        resign(loser, game_id)
        eventually(lambda: winner.get(f"/v1/games/{game_id}/ratings")["items"], "the ratings")
        return game_id

    def leaderboard(self):
        return self.maker.get(f"{self.path}/leaderboard")

    def ranks(self):
        return [(row["rank"], row["name"]) for row in self.leaderboard()["items"]]

    def wait_until_final(self):
        eventually(lambda: self.now()["final"], "the leaderboard to be final")
