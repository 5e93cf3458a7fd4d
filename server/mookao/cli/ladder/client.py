"""How `mookao ladder` talks to a server."""

from contextlib import suppress
from typing import Self

import click

from mookao.cli.club.client import ClubClient
from mookao.cli.organiser.client import OrganiserClient
from mookao.cli.organiser.people import matching, only_one
from mookao.json_values import Json


class LadderClient(OrganiserClient):
    """A caller, and the ladder that it is working on."""

    kind = "ladder"
    whose_token = "a club admin's or member's"

    @classmethod
    def find(cls, id_or_link: str, url: str | None, token: str | None) -> Self:
        """With no token, that which `club create` kept for its club."""
        client = super().find(id_or_link, url, token)
        for club in () if client.token else ClubClient.all_saved(client.url if url else None):
            with suppress(click.ClickException):
                club.ask("GET", f"/v1/ladders/{client.id}")
                return cls(club.url, club.token, client.id)
        return client

    def entrant(self, wanted: str) -> Json:
        people = (row for row in self.items("/standings") if row["player_id"])
        return only_one(matching(people, wanted), wanted, "entrant")


with_client = LadderClient.passed_to
