"""What is shown of a tournament. `service.tournaments.views` makes these; the schemas document them."""

from marshmallow import fields

from mookao.api.games.rules_schemas import rules_in_force
from mookao.api.games.schemas import RecordSchema, WhyVoidSchema, sometimes
from mookao.api.http.derived import Fields, answer_fields
from mookao.api.http.fields import Answer, about, one_of_so_far, timestamp, warnings
from mookao.api.rosters import AboutARoster, WithToken
from mookao.competition.archive_format import SETTINGS_FIELDS
from mookao.competition.options import Options
from mookao.rules.registry import RULESETS

STATUSES = ("registering", "running", "paused", "finished", "cancelled")
_ENTRANT_STATUSES = ("active", "withdrawn", "dropped", "eliminated", "no_show")
CANCEL_REASONS = ("requested", "too_few_entrants", "idle")


class RepeatSchema(Answer):
    every = one_of_so_far(["week"])
    time_zone = fields.String()


_OPTIONS: Fields = answer_fields(Options) | {
    "ruleset": one_of_so_far(RULESETS),
    "rules": rules_in_force(),
    "turn_seconds": fields.Float(),
    "max_timeouts": fields.Integer(),
    "listed": fields.Boolean(),
    "starts_at": timestamp(
        "When it starts by itself. An outage of the server may put it off.", allow_none=True
    ),
    "repeat": fields.Nested(RepeatSchema, allow_none=True),
    "stand_in": fields.String(allow_none=True),
    "pool_id": fields.String(allow_none=True),
    "metadata": fields.Dict(values=fields.String(), metadata=about("Its games have it too.")),
}
_AllOptions = Answer.from_dict(_OPTIONS)
# These are a tournament's settings as an archive has them.
TournamentSettingsSchema = Answer.from_dict(
    {
        **{name: _OPTIONS[name] for name in SETTINGS_FIELDS},
        "rules": rules_in_force(as_recorded=True),
        "check_in_minutes": fields.Integer(metadata=sometimes("Format 3: if it had a check-in.")),
        "stand_in": fields.String(metadata=sometimes("Format 3: if it had one.")),
        "pool_id": fields.String(metadata=sometimes("Format 3: if it was rated in a pool.")),
    },
    name="TournamentSettings",
)


class ProgressSchema(Answer):
    round = fields.Integer(metadata=about("The latest to be paired; 0 before the first."))
    rounds_planned = fields.Integer()
    games_finished = fields.Integer(metadata=about("Those that count: void and aborted games don't."))
    games_playing = fields.Integer()
    games_planned = fields.Integer(metadata=about("In all, if nobody else leaves; 0 before the start."))


class _AboutATournament(Answer):
    name = fields.String()
    status = one_of_so_far(STATUSES)
    organiser_id = fields.String()
    commitment = fields.String(metadata=about("SHA-256 of the secret seed that draws its lots."))
    created_at = timestamp()
    started_at = timestamp(allow_none=True)
    ended_at = timestamp(allow_none=True)
    digest = fields.String(allow_none=True, metadata=about("Of its archive, once it is over."))


class TournamentSchema(_AboutATournament, _AllOptions):  # type: ignore[misc, valid-type]
    id = fields.String()
    club_id = fields.String(allow_none=True)
    check_in_opens_at = timestamp("Null if it has no check-in, and once it has started.", allow_none=True)
    check_in_open = fields.Boolean()
    series_id = fields.String(allow_none=True, metadata=about("The id of the first of its series."))
    previous_id = fields.String(allow_none=True, metadata=about("The one before it in its series."))
    next_id = fields.String(
        allow_none=True, metadata=about("The next, once this has started or is called off.")
    )
    cancel_reason = one_of_so_far(CANCEL_REASONS, "`idle` is left unstarted or paused.", allow_none=True)
    clock_stopped = fields.Boolean(metadata=about("It is paused, and so are the clocks of its games."))
    warnings = warnings()
    entrant_count = fields.Integer(metadata=about("With those who have left."))
    progress = fields.Nested(ProgressSchema)
    expires_at = timestamp(
        "When it is deleted; or, while it is paused, when it is cancelled. A club's is kept.", allow_none=True
    )


class _Identity(Answer):
    name = fields.String(allow_none=True, metadata=about("Null if its player was erased."))
    player_id = fields.String(allow_none=True)
    bot = fields.String(allow_none=True, metadata=about("The house bot that it is."))
    status = one_of_so_far(_ENTRANT_STATUSES)


class _Attendance(_Identity):
    checked_in = fields.Boolean(metadata=about("A house bot always is."))


class EntrantSchema(_Attendance):
    id = fields.String()
    last_seen_at = timestamp("Its player's last request, to within a minute.", allow_none=True)
    made_by = fields.String(
        allow_none=True,
        metadata=about("The organiser or club that made its player, and can replace its token."),
    )
    token_replaced_at = timestamp("A join link from before then no longer works.", allow_none=True)
    external_id = fields.String(allow_none=True, metadata=sometimes("For the organiser."))
    recoverable = fields.Boolean(
        metadata=sometimes("For the organiser: its player lets it replace its token.")
    )


class EnteredSchema(EntrantSchema, WithToken):
    warnings = warnings(optional=True)


class RosterSchema(AboutARoster):
    items = fields.List(fields.Nested(EnteredSchema), metadata=about("In file order."))


class VoidSchema(WhyVoidSchema):
    game_id = fields.String()
    warnings = warnings(optional=True)


class _Seating(Answer):
    entrants = fields.List(fields.String(), metadata=about("In the seat order of the first game."))
    games = fields.List(fields.String(), metadata=about("Those started so far, with void ones and replays."))


class RoundTableSchema(_Seating):
    table = fields.Integer(metadata=about("From 1."))
    voided = fields.List(fields.Nested(VoidSchema))


class RoundSchema(Answer):
    round = fields.Integer(metadata=about("From 1."))
    tables = fields.List(fields.Nested(RoundTableSchema))
    sits_out = fields.String(allow_none=True, metadata=about("The odd entrant, at tables of 2."))


_RANKING_SCORE = (
    "What ranks it: its mean if whoever stays away from a game comes last, or as `few_games` says."
)
_BY_LOT = "In a knockout: it was level with another, and a drawing of lots decided how far it got."


class _Standing(Answer):
    rank = fields.Integer(
        allow_none=True, metadata=about("Shared by equals. Null if it left, and lost its place.")
    )
    entrant_id = fields.String()
    name = fields.String(allow_none=True)
    games = fields.Integer(metadata=about("Those in its mean: forfeits are, walkovers aren't."))
    wins = fields.Integer()
    forfeits = fields.Integer()
    walkovers = fields.Integer(metadata=about("Games that everyone else forfeited."))
    score = fields.Float(allow_none=True, metadata=about("The mean of its games, from 0 to 1."))
    interval = fields.List(fields.Float(), metadata=about("Low and high: a 95% interval for the score."))


class ArchivedStandingSchema(_Standing):
    ranking_score = fields.Float(allow_none=True, metadata=sometimes(f"Format 3. {_RANKING_SCORE}"))
    by_lot = fields.Boolean(metadata=sometimes(f"Format 3. {_BY_LOT}"))


class StandingSchema(_Standing, _Attendance):
    ranking_score = fields.Float(allow_none=True, metadata=about(_RANKING_SCORE))
    by_lot = fields.Boolean(metadata=about(_BY_LOT))
    may_be_luck = fields.Boolean(
        metadata=about(
            "It has won a finished tournament, but its interval isn't wholly above every rival's. In a "
            "knockout, that is asked at each of its tables, of those who went out there."
        )
    )
    faults = fields.Integer(metadata=about("Fallback moves, made because its bot failed."))
    timeouts = fields.Integer(metadata=about("Turns that it lost to the clock."))
    has_games_left = fields.Boolean(
        metadata=about("As things stand. In a knockout it is false as soon as its table has put it out.")
    )
    few_games = fields.Boolean(
        metadata=about(
            "It came late or was reinstated, and has so few games that its interval's low end ranks it."
        )
    )
    external_id = fields.String(allow_none=True, metadata=sometimes("For the organiser, or a club's admins."))


class LeavingSchema(Answer):
    at = timestamp()
    after_rounds = fields.Integer(metadata=about("It is in none of the later rounds."))
    after_games = fields.Integer(metadata=about("It is in none of the later entries of `games`."))


class ArrivalSchema(Answer):
    at = timestamp()
    after_rounds = fields.Integer(metadata=about("It plays from the round after these."))
    after_games = fields.Integer(metadata=about("So many entries of `games` came before."))


class AbsenceSchema(Answer):
    status = one_of_so_far(("withdrawn", "dropped"))
    left = fields.Nested(LeavingSchema)
    returned = fields.Nested(ArrivalSchema)


class InterventionSchema(Answer):
    at = timestamp()
    type = one_of_so_far(("renamed", "token_replaced"), "What the organiser did to it.")


class ArchivedEntrantSchema(_Identity):
    id = fields.String()
    left = fields.Nested(LeavingSchema, allow_none=True)
    joined = fields.Nested(ArrivalSchema, metadata=sometimes("Format 2: if it entered late."))
    absences = fields.List(
        fields.Nested(AbsenceSchema), metadata=sometimes("Format 2: if it was reinstated.")
    )
    keeps_place = fields.Boolean(
        metadata=sometimes("Format 3: it withdrew in the last round, and has a rank.")
    )
    interventions = fields.List(fields.Nested(InterventionSchema))


class ArchivedTableSchema(_Seating):
    pass


class ArchivedRoundSchema(RoundSchema):
    tables = fields.List(fields.Nested(ArchivedTableSchema))


class ArchivedVoidSchema(WhyVoidSchema):
    pass


class ArchivedGameSchema(Answer):
    round = fields.Integer()
    table = fields.Integer()
    number = fields.Integer(metadata=about("At its table, from 1. A replay has the void game's number."))
    entrants = fields.List(fields.String(), metadata=about("By seat."))
    replaces = fields.String(allow_none=True, metadata=about("The void game that it replays."))
    void = fields.Nested(ArchivedVoidSchema, allow_none=True)
    record = fields.Nested(RecordSchema, allow_none=True)


class ArchiveSchema(_AboutATournament):
    format = fields.String()
    format_version = fields.Integer()
    tournament_id = fields.String()
    settings = fields.Nested(TournamentSettingsSchema)
    seed = fields.String()
    standings = fields.List(fields.Nested(ArchivedStandingSchema))
    entrants = fields.List(fields.Nested(ArchivedEntrantSchema))
    rounds = fields.List(fields.Nested(ArchivedRoundSchema))
    games = fields.List(fields.Nested(ArchivedGameSchema), metadata=about("In the order of their making."))
