"""How `mookao club` talks to a server."""

import click

from mookao.cli.organiser.client import OrganiserClient
from mookao.cli.organiser.people import matching, only_one
from mookao.json_values import Json


class ClubClient(OrganiserClient):
    """A caller, and the club that it is working on."""

    kind = "club"
    whose_token = "an admin's or a member's"

    def member(self, wanted: str) -> Json:
        """By its name, its external id or its player's id."""
        return only_one(matching(self.items("/members"), wanted), wanted, "member")

    def as_admin(self) -> Json:
        """The club, for a command that must not go on with less than an admin sees."""
        club = self.ask("GET", "")
        if "invite_code" not in club:
            raise click.ClickException("Only an admin of the club can do that.")
        return club


with_client = ClubClient.passed_to
