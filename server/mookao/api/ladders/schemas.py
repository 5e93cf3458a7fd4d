"""What is shown of a ladder. `service.ladders.views` makes these; the schemas document them."""

from marshmallow import fields

from mookao.api.games.rules_schemas import rules_in_force
from mookao.api.games.schemas import sometimes
from mookao.api.http.fields import Answer, about, one_of_so_far, page_of, timestamp
from mookao.rules.registry import RULESETS

STATUSES = ("running", "paused", "finished")
_FINAL = "The ladder is finished, and its standings have all its games. They no longer change."


class LadderSchema(Answer):
    id = fields.String()
    club_id = fields.String()
    name = fields.String()
    status = one_of_so_far(STATUSES, "Only a running one starts games.")
    ruleset = one_of_so_far(RULESETS)
    rules = rules_in_force()
    table_size = fields.Integer()
    turn_seconds = fields.Float()
    game_seconds = fields.Float(allow_none=True, metadata=about("A bot's thinking time for a whole game."))
    house_bots = fields.List(fields.String(), metadata=about("The first is always rated 1500."))
    parallel_tables = fields.Integer()
    games_per_version = fields.Integer()
    versions_per_day = fields.Integer()
    hosted_only = fields.Boolean(metadata=about("It seats only bots that were handed in."))
    final = fields.Boolean(metadata=about(_FINAL))
    games_finished = fields.Integer()
    games_playing = fields.Integer()
    created_at = timestamp()
    ends_at = timestamp(allow_none=True)


class _Figures(Answer):
    games = fields.Integer(metadata=about("Finished ones. They count within a few seconds of their end."))
    score = fields.Float(allow_none=True, metadata=about("The mean, from 0 for last place to 1 for first."))
    rating = fields.Float(allow_none=True, metadata=about("On the Elo scale: a lead of 100 scores 64%."))
    rating_interval = fields.List(fields.Float(), allow_none=True, metadata=about("95%: low, high."))
    faults = fields.Integer(metadata=about("Moves that were made for it, since its bot failed."))
    timeouts = fields.Integer(metadata=about("Turns that it lost to the server's clock."))
    resignations = fields.Integer(metadata=about("Games that it resigned, or that its author walked out of."))
    hosted = fields.Boolean(metadata=about("It is a submission, which the club's host plays."))


class _Who(Answer):
    player_id = fields.String(allow_none=True)
    bot = fields.String(allow_none=True, metadata=about("If it is a house bot."))


class _Entrant(_Who):
    name = fields.String(allow_none=True, metadata=about("Null if it was erased after the ladder finished."))
    version = fields.String(metadata=about("Its current one."))


class LadderStandingSchema(_Entrant, _Figures):
    rank = fields.Integer(allow_none=True, metadata=about("Null until it has `games_per_version`."))
    member_rank = fields.Integer(allow_none=True, metadata=about("Likewise, but with house bots left out."))
    status = one_of_so_far(("ranked", "too_few_games", "house_bot"))
    online = fields.Boolean(
        metadata=about("It is asking `/v1/turns` for its turns, or the host has it ready.")
    )
    external_id = fields.String(allow_none=True, metadata=sometimes("For admins."))


LadderStandingPage = page_of(LadderStandingSchema, final=fields.Boolean(metadata=about(_FINAL)))


class VersionSchema(_Figures):
    player_id = fields.String()
    number = fields.Integer(metadata=about("Among this entrant's, from 1."))
    version = fields.String()
    current = fields.Boolean()
    created_at = timestamp()


class OpponentSchema(_Who):
    games = fields.Integer()
    score = fields.Float(metadata=about("How often the row's entrant came ahead of it. A tie counts half."))


class CrosstableRowSchema(_Entrant):
    opponents = fields.List(fields.Nested(OpponentSchema), metadata=about("Those that it has met, in order."))
