"""Clubs and their members. A server with no database raises ServerError, with the code `needs_database`."""

from collections.abc import Iterator
from typing import Literal, Unpack, cast, overload

from mookao_sdk.routes.base import segment
from mookao_sdk.routes.rosters import RosterItems, RosterRoutes
from mookao_sdk.types import AddedMember, Club, Member, RosterName, RosterReading


class ClubRoutes(RosterRoutes):
    def create_club(self, name: str, *, idempotency_key: str | None = None) -> Club:
        """Creates a club, with you as its first admin."""
        return cast(Club, self._create("/v1/clubs", {"name": name}, idempotency_key))

    def list_clubs(self, *, page_size: int | None = None) -> Iterator[Club]:
        """Lists the clubs that you are a member of."""
        return self._items("/v1/clubs", limit=page_size)

    def get_club(self, club_id: str) -> Club:
        return cast(Club, self._request("GET", club_path(club_id)))

    def update_club(
        self,
        club_id: str,
        *,
        name: str | None = None,
        renew_invite_code: bool = False,
        submissions_close_at: str | None = None,
        host_here: bool | None = None,
    ) -> Club:
        """`submissions_close_at` is a time as `datetime.isoformat` writes it, or "" for never.

        Only the operator may set `host_here`, which has `serve --host-bots` run the club's host.
        """
        changes = {
            "name": name,
            "renew_invite_code": renew_invite_code,
            "submissions_close_at": submissions_close_at,
            "host_here": host_here,
        }
        return cast(Club, self._request("PATCH", club_path(club_id), changes))

    def delete_club(self, club_id: str) -> None:
        """Deletes the club with its games, tournaments, ladders, submissions and the players made for it."""
        self._request("DELETE", club_path(club_id), done_if=(404,))

    def add_member(
        self,
        club_id: str,
        *,
        invite_code: str | None = None,
        name: str | None = None,
        player_id: str | None = None,
        external_id: str | None = None,
        managed: bool = False,
        recoverable: bool | None = None,
        kind: str | None = None,
        idempotency_key: str | None = None,
    ) -> AddedMember:
        """Join with an `invite_code`. An admin adds a new player by `name`, or its own by `player_id`.

        One who joins as `recoverable` lets the admins replace its token.
        """
        new = {"invite_code": invite_code, "name": name, "player_id": player_id, "external_id": external_id}
        added: AddedMember = self._create(
            f"{club_path(club_id)}/members",
            new | {"managed": managed or None, "kind": kind, "recoverable": recoverable},
            idempotency_key,
        )
        if name is not None and not idempotency_key:
            self._recover_tokens([added], f"club={club_id}")
        return added

    @overload
    def upload_club_roster(
        self,
        club_id: str,
        sheet: bytes,
        *,
        kind: str | None = None,
        dry_run: Literal[False] = False,
        idempotency_key: str | None = None,
        **reading: Unpack[RosterReading],
    ) -> RosterItems[AddedMember]: ...

    @overload
    def upload_club_roster(
        self,
        club_id: str,
        sheet: bytes,
        *,
        dry_run: Literal[True],
        **reading: Unpack[RosterReading],
    ) -> RosterItems[RosterName]: ...

    def upload_club_roster(
        self,
        club_id: str,
        sheet: bytes,
        *,
        kind: str | None = None,
        dry_run: bool = False,
        idempotency_key: str | None = None,
        **reading: Unpack[RosterReading],
    ) -> RosterItems[AddedMember] | RosterItems[RosterName]:
        """Adds everyone on a class list who isn't a member yet. The others are in the list's `left_out`."""
        added = self._upload(club_path(club_id), sheet, {**reading, "kind": kind}, dry_run, idempotency_key)
        if not (dry_run or idempotency_key):
            self._recover_tokens(added, f"club={club_id}")
        return added

    def list_members(
        self, club_id: str, *, external_id: str | None = None, page_size: int | None = None
    ) -> Iterator[Member]:
        """Lists the members in order of joining. An admin may ask for the one with an `external_id`."""
        return self._items(f"{club_path(club_id)}/members", external_id=external_id, limit=page_size)

    def get_member(self, club_id: str, player_id: str = "me") -> Member:
        return cast(Member, self._request("GET", _member_path(club_id, player_id)))

    def update_member(
        self,
        club_id: str,
        player_id: str,
        *,
        role: str | None = None,
        suspended: bool | None = None,
        name: str | None = None,
        external_id: str | None = None,
        submissions_close_at: str | None = None,
    ) -> Member:
        """Lets an admin change a member. `role` is "member" or "admin", and `external_id=""` removes it.

        `submissions_close_at` is the member's own deadline, or "" for the club's to hold again.
        """
        changes = {"role": role, "suspended": suspended, "name": name, "external_id": external_id}
        changes["submissions_close_at"] = submissions_close_at
        return cast(Member, self._request("PATCH", _member_path(club_id, player_id), changes))

    def remove_member(self, club_id: str, player_id: str = "me") -> None:
        """Removes a member, who is withdrawn from the club's tournaments and resigns its games there."""
        self._request("DELETE", _member_path(club_id, player_id), done_if=(404,))


def club_path(club_id: str) -> str:
    return f"/v1/clubs/{segment(club_id)}"


def _member_path(club_id: str, player_id: str) -> str:
    return f"{club_path(club_id)}/members/{segment(player_id)}"
