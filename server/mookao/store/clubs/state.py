"""This is what is stored of a club. Fields are stored by name, and times are milliseconds since 1970."""

from msgspec import Struct


class Club(Struct, omit_defaults=True):
    """A club's document stays small, and its revision guards every change to the members too."""

    id: str
    name: str
    creator_id: str
    invite_code: str
    created_at: int
    admin_ids: list[str] = []  # those who aren't suspended
    members: int = 0
    joinings: int = 0  # with those of members who have left
    is_deleted: bool = False  # it stays until all that goes with it is gone
    ladder_ids: list[str] = []  # oldest first
    submissions_close_at: int | None = None
    submissions: int = 0  # with those that are deleted
    submitted_bytes: int = 0
    host_token_hash: bytes = b""
    host_token_by: str = ""  # the admin who made it, or the operator
    host_token_made_with: bytes = b""  # the hashes of that admin's token and its owner's
    host_here: bool = False  # the server runs its host, and has its host token

    def deadline_for(self, member: "Member") -> int | None:
        """A member's own deadline replaces the club's, whether it is later or earlier."""
        return member.submissions_close_at or self.submissions_close_at

    def is_closed_to(self, member: "Member", at: int) -> bool:
        deadline = self.deadline_for(member)
        return deadline is not None and deadline <= at


class Member(Struct, omit_defaults=True):
    """A Member stays when its player leaves, so that coming back lifts no suspension or deadline."""

    player_id: str
    name: str
    external_id: str | None = None
    role: str = "member"
    suspended: bool = False
    has_left: bool = False
    number: int = 0  # in order of joining
    joined_at: int = 0
    dedup_id: str = ""  # of the request that added it, which may be sent again
    submission_id: str | None = None  # the active one
    submissions_close_at: int | None = None  # its own deadline

    def as_former(self) -> "Member":
        """Returns what is kept of a member who leaves."""
        former = Member(self.player_id, "", suspended=self.suspended, has_left=True)
        former.submissions_close_at = self.submissions_close_at
        return former

    @property
    def may_play(self) -> bool:
        return not (self.suspended or self.has_left)

    @property
    def is_admin(self) -> bool:
        return self.role == "admin" and self.may_play


class Submission(Struct, omit_defaults=True):
    """This is a bot that was handed in. Its file and its log are in the database."""

    id: str
    player_id: str
    version: str
    size: int
    created_at: int
    status: str  # checking, failed, active or replaced
    number: int = 0  # in the club
    checked_at: int | None = None
    handed_in_by: str | None = None  # an admin, if its author didn't send it
    file_name: str | None = None


class Host(Struct, omit_defaults=True):
    """Holds what a club's host last said of itself."""

    run_id: str
    seen_at: int
    max_games: int
    ready: dict[str, int]  # by submission: how many games it can play at once
    cannot_start: dict[str, str] = {}  # by submission: why
