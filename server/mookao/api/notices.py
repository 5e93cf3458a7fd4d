"""Documents what a notice holds, for webhooks and live connections alike."""

from marshmallow import fields

from mookao.api.games.schemas import ResultSchema, SeatSchema, sometimes
from mookao.api.http.fields import Answer

_OF_A_GAME = "In those of a game, its seats, turns and challenges."


class NoticeDataSchema(Answer):
    game_id = fields.String(metadata=sometimes(_OF_A_GAME))
    seq = fields.Integer(metadata=sometimes("The event's place in its game, or 0 at the game's creation."))
    seats = fields.List(fields.Nested(SeatSchema), metadata=sometimes(_OF_A_GAME))
    metadata = fields.Dict(values=fields.String(), metadata=sometimes(_OF_A_GAME))
    ruleset = fields.String(metadata=sometimes("In those of a game, a tournament or a rating."))
    tournament_id = fields.String(allow_none=True, metadata=sometimes("In those of a game or a tournament."))
    seat = fields.Integer(metadata=sometimes("In `seat.*`, `turn.*` and `challenge.*`."))
    player_id = fields.String(
        allow_none=True, metadata=sometimes("Whose seat, rating or submission it is. A house bot has none.")
    )
    deadline = fields.DateTime(metadata=sometimes("In `turn.started`."))
    has_drawn = fields.Boolean(metadata=sometimes("In `turn.started`."))
    result = fields.Nested(ResultSchema, allow_none=True, metadata=sometimes("At the end of a game."))
    digest = fields.String(allow_none=True, metadata=sometimes("A tournament's; in a webhook, a game's too."))
    next_game_id = fields.String(metadata=sometimes("In `rematch.offered`."))
    name = fields.String(metadata=sometimes("A tournament's."))
    status = fields.String(metadata=sometimes("A tournament's or a submission's."))
    round = fields.Integer(metadata=sometimes("A tournament's latest."))
    club_id = fields.String(
        allow_none=True, metadata=sometimes("In those of a club, a ladder, a submission or a rating.")
    )
    ladder_id = fields.String(metadata=sometimes("In those of a ladder."))
    submission_id = fields.String(metadata=sometimes("In `submission.*`."))
    webhook_id = fields.String(metadata=sometimes("In a webhook's test."))
