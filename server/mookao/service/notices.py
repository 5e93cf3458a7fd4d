"""Names every notice. `api/notices.py` says what each holds, and `api/live/route.py` who gets it."""

from mookao.json_values import Json
from mookao.store.games.notices import ENDS
from mookao.store.news import Notice

EVENTS = (
    "game.created",
    "game.started",
    "game.finished",
    "game.aborted",
    "game.unlisted",
    "seat.taken",
    "seat.left",
    "seat.released",
    "turn.started",
    "challenge.created",
    "challenge.declined",
    "challenge.withdrawn",
    "rematch.offered",
    "rating.changed",
    "pool.changed",
    "tournament.created",
    "tournament.changed",
    "tournament.rescheduled",
    "tournament.check_in_opened",
    "tournament.started",
    "tournament.finished",
    "tournament.cancelled",
    "tournament.unlisted",
    "round.started",
    "standings.changed",
    "ladder.changed",
    "club.changed",
    "submission.created",
    "submission.checked",
    "submission.deleted",
)
GAME_ENDS = tuple(ENDS.values())
# Of these, the latest says all that the earlier ones about the same thing did.
CHANGES = ("tournament.changed", "standings.changed", "ladder.changed", "club.changed", "pool.changed")
SOON_STALE = ("turn.started", *CHANGES)

_OF_ANY_GAME = ("ruleset", "tournament_id", "metadata", "seats")


def data_with_game(notice: Notice, shown: Json) -> Json:
    """Adds to a game's notice what later moves don't change, from the public view of the game alone."""
    names = (*_OF_ANY_GAME, "result") if notice.event in GAME_ENDS else _OF_ANY_GAME
    return notice.data | {name: shown[name] for name in names}
