"""Documents what each notice holds, for webhooks and live connections alike."""

from collections.abc import Iterable

from marshmallow import fields

from mookao.api.games.schemas import ResultSchema, SeatSchema, sometimes
from mookao.api.http.fields import Answer, about, one_of_so_far, timestamp
from mookao.api.http.variants import Variants, fields_of_any
from mookao.rules.registry import RULESETS


class GameIdData(Answer):
    game_id = fields.String()


class RematchData(GameIdData):
    next_game_id = fields.String()


class ReleasedSeatData(GameIdData):
    seat = fields.Integer()
    player_id = fields.String(metadata=about("For whom it was kept."))


class GameData(GameIdData):
    seq = fields.Integer(metadata=about("The event's place in its game, or 0 at the game's creation."))
    ruleset = one_of_so_far(RULESETS)
    seats = fields.List(fields.Nested(SeatSchema))
    metadata = fields.Dict(values=fields.String())
    tournament_id = fields.String(allow_none=True)


class GameEndData(GameData):
    result = fields.Nested(ResultSchema, allow_none=True)
    digest = fields.String(allow_none=True, metadata=sometimes("In a webhook."))


class SeatData(GameData):
    seat = fields.Integer()
    player_id = fields.String(allow_none=True, metadata=about("A house bot has none."))


class TurnData(SeatData):
    deadline = timestamp()
    has_drawn = fields.Boolean()


class RatingData(Answer):
    player_id = fields.String()
    ruleset = one_of_so_far(RULESETS)
    club_id = fields.String(allow_none=True)
    pool_id = fields.String()


class PoolData(Answer):
    pool_id = fields.String()
    club_id = fields.String(allow_none=True)


class TournamentData(Answer):
    tournament_id = fields.String()
    name = fields.String()
    ruleset = one_of_so_far(RULESETS)
    status = fields.String()
    digest = fields.String(allow_none=True)
    round = fields.Integer(metadata=about("Its latest."))
    starts_at = timestamp(allow_none=True)
    cancel_reason = one_of_so_far(("too_few_entrants", "requested", "idle"), allow_none=True)
    metadata = fields.Dict(values=fields.String())


class ClubData(Answer):
    club_id = fields.String()


class LadderData(ClubData):
    ladder_id = fields.String()


class SubmissionData(ClubData):
    submission_id = fields.String()
    player_id = fields.String()
    status = fields.String()


class WebhookTestData(Answer):
    webhook_id = fields.String()


# By a notice's name, or else by that name's first word.
_DATA: dict[str, tuple[type[Answer], ...]] = {
    "game": (GameData,),
    "game.finished": (GameEndData,),
    "game.aborted": (GameEndData,),
    "game.unlisted": (GameIdData,),
    "seat": (SeatData,),
    "seat.released": (ReleasedSeatData,),
    "challenge": (SeatData,),
    "turn": (TurnData,),
    "rematch": (RematchData,),
    "rating": (RatingData,),
    "pool": (PoolData,),
    "tournament": (TournamentData,),
    "round": (TournamentData,),
    "standings": (TournamentData, LadderData, PoolData),
    "ladder": (LadderData,),
    "club": (ClubData,),
    "submission": (SubmissionData,),
    "webhook": (WebhookTestData,),
}
NoticeDataSchema = Answer.from_dict(
    fields_of_any(schema for schemas in _DATA.values() for schema in schemas), name="NoticeDataSchema"
)


def notice_data(tag: str, events: Iterable[str]) -> fields.Nested:
    """Returns the `data` of a message whose field `tag` names one of these notices."""
    pairs = [(event, one) for event in events for one in _DATA.get(event) or _DATA[event.partition(".")[0]]]
    return fields.Nested(NoticeDataSchema, metadata={"variants": Variants(tag, pairs)})
