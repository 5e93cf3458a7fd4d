"""What is stored of a club. Fields are stored by name, and times are milliseconds since 1970."""

from msgspec import Struct


class Club(Struct, omit_defaults=True):
    """Small, whatever the number of members. Every change to any of them is guarded by it."""

    id: str
    name: str
    creator_id: str
    invite_code: str
    created_at: int
    admin_ids: list[str] = []  # those who aren't suspended
    members: int = 0
    joinings: int = 0  # with those of members who have left
    is_deleted: bool = False  # it stays until all that goes with it is gone


class Member(Struct, omit_defaults=True):
    """It stays when its player leaves, so that leaving and coming back lifts no suspension."""

    player_id: str
    name: str
    external_id: str | None = None
    role: str = "member"
    suspended: bool = False
    has_left: bool = False
    number: int = 0  # in order of joining
    joined_at: int = 0
    dedup_id: str = ""  # of the request that added it, which may be sent again

    @property
    def may_play(self) -> bool:
        return not (self.suspended or self.has_left)

    @property
    def is_admin(self) -> bool:
        return self.role == "admin" and self.may_play
