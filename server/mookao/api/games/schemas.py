"""What is shown of a game. `rules.views` makes these; the schemas document them."""

from typing import Any, get_args

from marshmallow import fields

from mookao.api.games import examples
from mookao.api.games.rules_schemas import PendingSchema, rules_in_force
from mookao.api.http.derived import Fields, answer_fields
from mookao.api.http.fields import Answer, about, one_of_so_far, page_of, timestamp, warnings
from mookao.api.http.variants import exactly, union_on_type
from mookao.rules.errors import Reason
from mookao.rules.events import EVENT_NAMES
from mookao.rules.move import MOVE_TYPES, Move
from mookao.rules.registry import RULESETS

STATUSES = ("waiting", "playing", "finished", "aborted")
_LEGAL_MOVES = """\
Each can be sent as it is. **Not every legal play is listed.** The list has every single card that fits, and a
joker as each card that it could be. Of up to four cards that can go down together it has every subset, and of
a larger group only the whole. Each set comes once for each card that can end on top, with every demand, moo
and target that it can carry. With Makao's `runs`, it has every run with no joker in it. It leaves out:

- the other subsets of a group of five or more;
- other orders of the cards under the top one;
- plays of several cards with a joker among them;
- the same play with its `call` left out or added, or with a `moo` or `target` that does nothing;
- `resign`.

To check any other move without making it, send it to `POST /v1/games/{game_id}/moves?dry_run=true`."""


def sometimes(description: str) -> dict[str, Any]:
    return about(description, optional=True)


def cards(metadata: dict[str, Any]) -> fields.List[str]:
    return fields.List(fields.String(), metadata=metadata)


def reason(**options: Any) -> fields.String:
    return one_of_so_far(get_args(Reason), "Why the move is illegal.", **options)


class MoveSchema(Answer.from_dict(answer_fields(Move, defaults=False))):  # type: ignore[misc]
    type = one_of_so_far(MOVE_TYPES)


class TableSchema(Answer):
    top = fields.String()
    discards = cards(about("Under the top card, oldest first, since the last reshuffle."))
    draw_pile_size = fields.Integer()
    hand_sizes = fields.List(fields.Integer())
    active = fields.List(fields.Boolean(), metadata=about("False once a seat has gone out or resigned."))
    waits = fields.List(fields.Integer(), metadata=about("Turns that each seat has still to lose."))
    to_move = fields.Integer(allow_none=True)
    has_drawn = fields.Boolean(metadata=about("The seat to move has drawn a card, and must play it or pass."))
    deadline = timestamp(allow_none=True)
    clock_stopped = fields.Boolean(
        metadata=sometimes("No turn times out, and `deadline` moves on with the time. Not in a record.")
    )
    catchable = fields.Integer(allow_none=True, metadata=about("The seat that owes a call."))
    pending = fields.Nested(PendingSchema, allow_none=True)
    idle_moves = fields.List(
        fields.Integer(),
        metadata=sometimes(
            "By seat, up to 2: its turn moves since a card last moved, while there is nothing to draw. "
            "When every active seat has 2, it is a stalemate. Left out while all are 0."
        ),
    )
    standing_in = fields.List(
        fields.Boolean(), metadata=sometimes("By seat, in a game with a stand-in. Not in a record.")
    )
    went_out = fields.List(
        fields.Integer(),
        metadata=sometimes("While the others play on: the seats that have gone out, in order."),
    )


class ResultSchema(Answer):
    places = fields.List(fields.Integer(), metadata=about("By seat, from 1. Ties share a place."))
    exits = fields.List(one_of_so_far(("went_out", "resigned", "timed_out"), allow_none=True))
    reason = one_of_so_far(("went_out", "resigned", "move_limit", "stalemate"))
    counted_places = fields.List(
        fields.Integer(), metadata=sometimes("With a stand-in: the places in ratings, standings and stats.")
    )
    put_last = fields.List(
        fields.Boolean(),
        metadata=sometimes(
            "By seat: it counts as last, since its stand-in made over three turn moves, or its last one."
        ),
    )
    stand_in_moves = fields.List(
        fields.Integer(), metadata=sometimes("By seat: the turn moves that its stand-in made.")
    )


class SeatSchema(Answer):
    seat = fields.Integer()
    name = fields.String(
        allow_none=True, metadata=about("Null if the seat is open, or its player was erased.")
    )
    player_id = fields.String(allow_none=True)
    bot = fields.String(allow_none=True, metadata=about("The house bot that sits here."))
    kept_for = fields.String(
        allow_none=True, metadata=sometimes("The only player who may sit here. Not in a record.")
    )
    hosted = fields.Boolean(
        metadata=sometimes("Its club's host plays it, with a submission. Not in a record.")
    )
    standing_in = fields.Boolean(metadata=sometimes("The game's stand-in moves for it now. Not in a record."))
    kind = one_of_so_far(
        ("human", "bot"), "Null if it is open. Not in a record.", allow_none=True, optional=True
    )
    online = fields.Boolean(
        metadata=sometimes(
            "Its player has a connection or a waiting request open. "
            "Left out once the game is over, and in notices."
        )
    )


class _AboutAGame(Answer):
    ruleset = one_of_so_far(RULESETS)
    rules = rules_in_force()
    status = one_of_so_far(STATUSES)
    result = fields.Nested(ResultSchema, allow_none=True)
    tournament_id = fields.String(allow_none=True)
    metadata = fields.Dict(values=fields.String())


class _Settings(_AboutAGame):
    commitment = fields.String(allow_none=True, metadata=about("SHA-256 of the secret seed."))
    fixed_deal = fields.Boolean(metadata=about("Its creator chose the seed or the position."))
    rated = fields.Boolean()
    turn_seconds = fields.Float()
    max_timeouts = fields.Integer()
    first_seat = fields.Integer(allow_none=True, metadata=about("As its creator asked, if at all."))
    created_at = timestamp()


class WhyVoidSchema(Answer):
    reason = fields.String()
    replay = fields.Boolean(metadata=about("Another game was asked for in its place."))
    at = timestamp()


class GameSchema(_Settings):
    id = fields.String()
    seats = fields.List(fields.Nested(SeatSchema))
    version = fields.Integer(metadata=about("The seq of the latest event."))
    table = fields.Nested(TableSchema, allow_none=True)
    club_id = fields.String(allow_none=True)
    ladder_id = fields.String(allow_none=True)
    game_seconds = fields.Float(
        allow_none=True, metadata=about("Its ladder's time for all of a bot's turns.")
    )
    pool_id = fields.String(allow_none=True, metadata=about("The pool that it is rated in."))
    stand_in = fields.String(
        allow_none=True, metadata=about("The house bot that moves for an absent player.")
    )
    declined_by = fields.String(allow_none=True, metadata=about("The challenged player who said no."))
    void = fields.Nested(
        WhyVoidSchema,
        metadata=sometimes("If its tournament's organiser has voided it: its result doesn't count."),
    )
    creator_id = fields.String(allow_none=True)
    pace_ms = fields.Integer()
    listed = fields.Boolean()
    needs_join_code = fields.Boolean()
    join_code = fields.String(metadata=sometimes("When its creator gets it by its id, while it waits."))
    started_at = timestamp(allow_none=True)
    ended_at = timestamp(allow_none=True)
    expires_at = timestamp(
        "When it is deleted; or, while it waits, when it is aborted. A club's is kept.", allow_none=True
    )
    next_game_id = fields.String(allow_none=True, metadata=about("Its rematch."))
    digest = fields.String(allow_none=True, metadata=about("Of its record, once it is over."))


def _about_a_seat(**more: fields.Field[Any]) -> Fields:
    return {"seat": fields.Integer(), **more}


_SEATED = _about_a_seat(**{name: fields.String(allow_none=True) for name in ("name", "player_id", "bot")})
_TAKEN = _about_a_seat(count=fields.Integer(), cards=cards(sometimes("For that seat's holder only.")))
_ENDED: Fields = {
    "result": fields.Nested(ResultSchema, allow_none=True),
    "table": fields.Nested(TableSchema, allow_none=True),
}
# As in `rules.views`, any other event has only its seat.
_EVENT_FIELDS: dict[str, Fields] = {
    "joined": _SEATED,
    "left": _SEATED,
    "started": {
        "top": fields.String(),
        "discards": cards({}),
        "draw_pile_size": fields.Integer(metadata=about("Without the top card, before the deal.")),
    },
    "turn": _about_a_seat(
        deadline=timestamp(),
        pending=fields.Nested(PendingSchema, allow_none=True),
        waits=fields.List(fields.Integer()),
        catchable=fields.Integer(allow_none=True),
        has_drawn=fields.Boolean(),
    ),
    "played": _about_a_seat(
        cards=cards({}),
        demand=fields.String(allow_none=True),
        effect=fields.String(allow_none=True, metadata=about("The MooKao effect that was mooed.")),
        target=fields.Integer(allow_none=True),
    ),
    "drew": _TAKEN | {"reason": exactly("deal", "turn", "penalty", "caught", "no_call")},
    "swapped": _TAKEN | {"with": fields.Integer()},
    "caught": _about_a_seat(by=fields.Integer()),
    "reshuffled": {"count": fields.Integer()},
    "went_out": _about_a_seat(place=fields.Integer(), cheered=fields.Boolean()),
    "finished": _ENDED,
    "aborted": _ENDED,
}
_OF_ANY_EVENT: Fields = {
    "seq": fields.Integer(metadata=about("1, 2, 3, … with no gaps, the same for every viewer.")),
    "at": timestamp(),
    "number": fields.Integer(metadata=sometimes("The move that caused it.")),
}
EventSchema = union_on_type(
    "Event", {name: _EVENT_FIELDS.get(name, _about_a_seat()) for name in EVENT_NAMES.values()}, _OF_ANY_EVENT
)


class HostingSchema(Answer):
    submission_id = fields.String(metadata=about("The bot that plays this seat, to the game's end."))
    turn_seconds = fields.Float(metadata=about("For its thinking, which the host times: the server waits."))
    game_seconds = fields.Float(allow_none=True, metadata=about("Likewise, for all its turns together."))


class HandSchema(_AboutAGame):
    game_id = fields.String()
    version = fields.Integer()
    seat = fields.Integer()
    player_id = fields.String(allow_none=True)
    club_id = fields.String(allow_none=True)
    ladder_id = fields.String(allow_none=True)
    cards = cards(about("In the order they came.", examples=[examples.HAND["cards"]]))
    drawn = fields.String(allow_none=True, metadata=about("The card just drawn, which waits for an answer."))
    table = fields.Nested(TableSchema, allow_none=True)
    turn_token = fields.String(allow_none=True, metadata=about("Null unless it is this seat's turn."))
    seconds_left = fields.Float(allow_none=True, metadata=about("By the server's clock; null likewise."))
    legal_moves = fields.List(fields.Nested(MoveSchema), metadata=about(_LEGAL_MOVES))
    events = fields.List(
        fields.Nested(EventSchema), metadata=sometimes("Where `/v1/turns` was asked for them.")
    )
    hosting = fields.Nested(HostingSchema, metadata=sometimes("For a club's host."))
    warnings = warnings(optional=True)


class LoggedMoveSchema(Answer):
    number = fields.Integer(metadata=about("Counts every kind of move, from 1."))
    seat = fields.Integer()
    move = fields.Nested(MoveSchema)
    auto = one_of_so_far(
        ("timeout", "fallback", "stand_in"),
        "Set if it was made for the seat: its time ran out, its bot failed, or its stand-in played.",
        allow_none=True,
    )
    at = timestamp()


class RecordSeatSchema(SeatSchema):
    moo_ms = fields.Integer()
    game_seconds = fields.Float(metadata=sometimes("Its time for the whole game, if the server kept that."))


class RecordSchema(_Settings):
    rules = rules_in_force(as_recorded=True)
    format = fields.String()
    format_version = fields.Integer()
    game_id = fields.String()
    seats = fields.List(fields.Nested(RecordSeatSchema))
    stand_in = fields.String(metadata=sometimes("The house bot that moved for an absent player."))
    seed = fields.String()
    setup = fields.Dict(allow_none=True)
    moves = fields.List(fields.Nested(LoggedMoveSchema))
    events = fields.List(fields.Nested(EventSchema), metadata=about("With all their cards."))
    digest = fields.String()


class FieldErrorSchema(Answer):
    field = fields.String()
    detail = fields.String()


class InTheWaySchema(Answer):
    games = fields.List(fields.String())
    tournaments = fields.List(fields.String())
    managed_players = fields.List(fields.String())
    clubs = fields.List(fields.String(), metadata=sometimes("Those of which it is the only admin."))


class ProblemSchema(Answer):
    type = fields.String()
    title = fields.String()
    status = fields.Integer()
    code = fields.String(metadata=about("Stable: the thing to test for."))
    detail = fields.String(metadata=about("The cause, in words."))
    reason = one_of_so_far(
        get_args(Reason), "Why a move is illegal; a refused roster has its own.", optional=True
    )
    hand = fields.Nested(HandSchema, metadata=sometimes("With `stale_turn_token`: the Hand as it is now."))
    errors = fields.List(fields.Nested(FieldErrorSchema), metadata=sometimes("With `invalid_request`."))
    in_the_way = fields.Nested(
        InTheWaySchema, metadata=sometimes("With `player_in_use`: up to 100 ids of each kind.")
    )
    rows = fields.List(fields.Integer(), metadata=sometimes("With a refused roster: the rows at fault."))
    columns = fields.Dict(
        values=fields.String(),
        metadata=sometimes("With a refused roster: each `column` that could be chosen, and its heading."),
    )
    other_columns = fields.Dict(
        values=fields.String(), metadata=sometimes("Likewise for `id_column`, where ids could mend a roster.")
    )


GamePage = page_of(GameSchema)
EventPage = page_of(EventSchema)
MovePage = page_of(LoggedMoveSchema)
