"""A club in a test."""

from tests.support.server import Caller
from tests.support.tournaments import Event


class Club:
    """One club, as its first admin sees it."""

    def __init__(self, server, admin=None, name="Algorytmy"):
        self.server, self.admin = server, admin or server.register("Prowadząca")
        made = self.admin.post("/v1/clubs", {"name": name})
        self.id, self.invite_code = made["id"], made["invite_code"]
        self.path = f"/v1/clubs/{self.id}"

    @classmethod
    def existing(cls, server, admin, club_id):
        club = cls.__new__(cls)
        club.server, club.admin, club.id, club.path = server, admin, club_id, f"/v1/clubs/{club_id}"
        return club

    def add(self, name, **more):
        """A Caller for a new member."""
        return self.caller_for(self.admin.post(f"{self.path}/members", {"name": name, **more}))

    def caller_for(self, made):
        return Caller(self.server.url, made["token"], made["player_id"])

    def join(self, player, expect=201):
        return player.post(f"{self.path}/members", {"invite_code": self.invite_code}, expect)

    def roster(self, text, expect=201, headers=None, **query):
        data, path = text.encode(), f"{self.path}/roster"
        return self.admin.request("POST", path, None, expect, data=data, params=query, headers=headers).json()

    def set(self, player, expect=200, **changes):
        return self.admin.patch(f"{self.path}/members/{player.id}", changes, expect)

    def members(self, **query):
        return self.admin.get(f"{self.path}/members", **query)["items"]

    def leaders(self, ruleset="makao"):
        return self.admin.get(f"/v1/leaderboards/{ruleset}", club_id=self.id)["items"]

    def event(self, **settings):
        return Event(self.server, self.admin, club_id=self.id, **settings)

    def match(self, player, expect=201, **more):
        wanted = {"ruleset": "makao", "table_size": 2, "club_id": self.id, **more}
        return player.post("/v1/matchmaking", wanted, expect)

    def duel(self, winner, loser):
        """A game from its matchmaking, which the loser resigns. Returns its id."""
        game_id = self.match(winner)["game_id"]
        assert self.match(loser)["game_id"] == game_id
        loser.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})
        return game_id
