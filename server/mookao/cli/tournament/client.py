"""How `mookao tournament` talks to a server."""

import time
from contextlib import suppress
from typing import Any

import requests

from mookao.cli.client import ServerBusy
from mookao.cli.organiser.client import OrganiserClient
from mookao.cli.organiser.people import matching, only_one
from mookao.json_values import Json

_MOST_TRIES = 60


class TournamentClient(OrganiserClient):
    """A caller, and the tournament that it is working on."""

    kind = "tournament"
    whose_token = "the organiser's"

    def send(self, method: str, path: str, **options: Any) -> requests.Response:
        for _ in range(_MOST_TRIES if path.endswith("/archive") else 0):
            with suppress(ServerBusy):  # it is being sealed
                return super().send(method, path, **options)
            time.sleep(2)
        return super().send(method, path, **options)

    def entrant(self, wanted: str) -> Json:
        """Its row of the standings, since only those have external ids."""
        found = matching(self.items("/standings"), wanted)
        if len({entrant["name"] for entrant in found}) == 1:  # older tournaments let a name be used again
            found = [entrant for entrant in found if entrant["status"] != "withdrawn"] or found
        return only_one(found, wanted, "entrant")


token_option, with_client = TournamentClient.token_option, TournamentClient.passed_to
