"""What happened, as it is stored: by tag and field order. New fields go last, with a default.

These hold hidden cards. `views.show_events` is the only way to a viewer.
"""

import re
from typing import get_args

from msgspec import Struct

from mookao.rules.position import Pending


class _Event(Struct, array_like=True, omit_defaults=True, gc=False):
    pass


class Joined(_Event, tag=1):
    seat: int
    player_id: str | None
    bot: str | None
    label: str | None = None
    owner_id: str | None = None  # to be told of it, and never shown


class Left(_Event, tag=2):
    seat: int
    player_id: str | None
    bot: str | None
    label: str | None = None
    owner_id: str | None = None


class Started(_Event, tag=3):
    pile: bytes
    draw_pile_size: int


class Turn(_Event, tag=4):
    seat: int
    waits: list[int]
    pending: Pending | None
    catchable: int | None
    has_drawn: bool
    ms_left: int = 0


class Played(_Event, tag=5):
    seat: int
    cards: bytes
    demand: str | None = None
    effect: str | None = None
    target: int | None = None


class Drew(_Event, tag=6):
    seat: int
    cards: bytes
    reason: str


class Swapped(_Event, tag=7):
    seat: int
    other: int
    cards: bytes


class Passed(_Event, tag=8):
    seat: int


class Skipped(_Event, tag=9):
    seat: int


class Called(_Event, tag=10):
    seat: int


class TimedOut(_Event, tag=11):
    seat: int


class Resigned(_Event, tag=12):
    seat: int


class Caught(_Event, tag=13):
    seat: int
    by: int


class Reshuffled(_Event, tag=14):
    count: int


class WentOut(_Event, tag=15):
    seat: int
    place: int
    cheered: bool


class Finished(_Event, tag=16):
    """Its result and table are the game's own, which no longer change."""


class Aborted(_Event, tag=17):
    pass


class ClockStopped(_Event, tag=18):
    seat: int


class ClockResumed(_Event, tag=19):
    seat: int


class StandInStarted(_Event, tag=20):
    seat: int


class StandInEnded(_Event, tag=21):
    seat: int


Event = (
    Joined
    | Left
    | Started
    | Turn
    | Played
    | Drew
    | Swapped
    | Passed
    | Skipped
    | Called
    | TimedOut
    | Resigned
    | Caught
    | Reshuffled
    | WentOut
    | Finished
    | Aborted
    | ClockStopped
    | ClockResumed
    | StandInStarted
    | StandInEnded
)

# As the API and records name them: `WentOut` is "went_out".
EVENT_NAMES = {kind: re.sub(r"\B(?=[A-Z])", "_", kind.__name__).lower() for kind in get_args(Event)}
