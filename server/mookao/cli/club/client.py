"""How `mookao club` talks to a server."""

from mookao.cli.organiser.client import OrganiserClient


class ClubClient(OrganiserClient):
    """A caller, and the club that it is working on."""

    kind = "club"
    whose_token = "an admin's or a member's"
