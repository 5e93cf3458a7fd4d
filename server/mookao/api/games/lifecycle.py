"""Creating, finding and aborting games, and their records."""

from flask import Response
from marshmallow import fields

from mookao.api.games import examples
from mookao.api.games.rules_schemas import rules_wanted
from mookao.api.games.schemas import STATUSES, GamePage, GameSchema, RecordSchema
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.fields import (
    Bounded,
    Choice,
    Flag,
    Metadata,
    Number,
    PageQuery,
    Request,
    Text,
    Whole,
    about,
    query_flag,
    query_id,
)
from mookao.api.http.responses import created, streamed
from mookao.bots.house import HOUSE_BOTS
from mookao.json_values import Json
from mookao.rules.deal import MAX_PILE
from mookao.rules.game import DEFAULT_MAX_TIMEOUTS, DEFAULT_TURN_MS
from mookao.rules.move import MAX_CARD_LENGTH
from mookao.rules.registry import MAX_SEATS, RULESETS
from mookao.service import membership
from mookao.service.games import lifecycle, listing, records, showing
from mookao.service.games.lookup import load_game
from mookao.service.games.seats import may_arrange
from mookao.service.players import accounts
from mookao.service.problems import refuse_several
from mookao.service.streaming import Streamed, stream_json
from mookao.store.keys import LISTED, challenges_to, managed_by

blueprint = Blueprint("games", "Games, and the records of those that are over.", "/v1/games")


def moo_ms() -> Whole:
    return Whole(0, 600_000, load_default=0, metadata=about("MooKao: the longest moo starts."))


def _pile(description: str) -> Bounded:
    return Bounded(Text(MAX_CARD_LENGTH), MAX_PILE, metadata=about(description))


class Setup(Request):
    hands = Bounded(_pile("One seat's cards."), MAX_SEATS, required=True)
    top = Text(MAX_CARD_LENGTH, required=True)
    draw_pile = _pile("Starts with the next card drawn.")
    discards = _pile("Under the top card, oldest first.")
    rest = Choice(
        ("shuffled", "removed"), metadata=about("Cards not named: under the draw pile, or left out.")
    )


def stand_in() -> Choice:
    meaning = "This house bot moves for a seat whose clock has run out, until its player is back."
    return Choice(HOUSE_BOTS, metadata=about(meaning))


class GameSettings(Request):
    """Games and tournaments both take these fields."""

    ruleset = Choice(RULESETS, required=True)
    rules = rules_wanted()
    turn_seconds = Number(
        0.1, 7 * 86400, load_default=DEFAULT_TURN_MS // 1000, metadata=about("For each turn move.")
    )
    max_timeouts = Whole(
        1, 100_000, load_default=DEFAULT_MAX_TIMEOUTS, metadata=about("So many in a row resign the seat.")
    )
    listed = Flag(load_default=False, metadata=about("Shown in the public list."))


class NewGame(GameSettings):
    seats = Bounded(
        Text(80),
        MAX_SEATS,
        required=True,
        metadata=about("Each is `me`, `open`, `bot:<name>` or `player:<id>`."),
    )
    club_id = Text(64, metadata=about("The club that it belongs to. Only members and house bots sit in it."))
    pace_ms = Whole(0, 60_000, load_default=0, metadata=about("How long house bots pause before a move."))
    join_code = Text(128, metadata=about("Joining must quote it. Shown only to the game's creator."))
    metadata = Metadata()
    first_seat = Whole(
        0,
        MAX_SEATS - 1,
        metadata=about(
            "The seat that starts. Without it the seed decides, in MooKao among the longest moos."
        ),
    )
    moo_ms = moo_ms()
    stand_in = stand_in()
    seed = Text(256, 0, metadata=about("The same seed, rules, seats and moves give the same game."))
    setup = fields.Nested(Setup, metadata=about("Start from this position."))


class GamesQuery(PageQuery):
    status = Choice(STATUSES)
    ruleset = Choice(RULESETS)
    mine = query_flag("The caller's own games, listed or not.")
    player_id = query_id("This player's games: for itself, its owner or the operator.")
    managed = query_flag("Those of all the caller's managed players.")
    club_id = query_id("This club's games: for its members.")
    challenges = query_flag(
        "Those that keep an empty seat for the caller; or for `player_id`, or for any of its `managed`."
    )


class ListingChanges(Request):
    listed = Flag(metadata=about("`false` takes it off the public list, for good."))


def whose_list(query: Json) -> str | None:
    """Names the list that `mine`, `player_id`, `managed` or `club_id` asks for."""
    given = [name for name in ("mine", "player_id", "managed", "club_id") if query.get(name)]
    refuse_several(given)
    if "player_id" in given:
        return accounts.find_private(context.backend(), context.caller(), query["player_id"]).id
    if "club_id" in given:
        return membership.check_member(context.backend(), query["club_id"], context.caller()).id
    if "managed" in given:
        context.refuse_play_token("list what is its managed players'")
        return managed_by(context.player().id)
    return context.player().id if given else None


@blueprint.post("")
@blueprint.access("player", errors=(404, 429, 501), idempotent=True, or_lobby_token=True)
@blueprint.arguments(
    NewGame(), example={"ruleset": "makao", "seats": ["me", "bot:greedy"], "rules": {"jokers": 0}}
)
@blueprint.answers(201, GameSchema(), example=examples.GAME)
def create_game(new: Json) -> Response:
    """Create a game

    It starts when no seat is open. `player:<id>` seats one of the caller's managed players at once; for
    anyone else, the seat is kept until they join, and they find the game among their `challenges`.

    A challenge needs no join code. The game is aborted if its challenged player is erased or banned, or can
    no longer play in its club. A person can have 100 challenges waiting. One challenger can send them 10 a
    day, offers of a rematch included, and each that they accept starts the count afresh. For a bot these are
    10,000 and 1,000. An owner's players count as one challenger, except among themselves.
    """
    game = lifecycle.create(context.backend(), context.caller(), context.dedup_id(), **new)
    return created(game, f"/v1/games/{game['id']}")


@blueprint.get("")
@blueprint.access("public", errors=(404, 501), or_lobby_token=True)
@blueprint.arguments(GamesQuery(), location="query")
@blueprint.answers(200, GamePage)
def list_games(query: Json) -> Json:
    """List the listed games, or a player's or a club's

    Live games come first, newest first; then those that have ended, latest first.
    """
    whose = whose_list(query)
    if query.get("challenges"):
        refuse_several([name for name in ("challenges", "club_id") if query.get(name)])
        whose = challenges_to(whose or context.player().id)
    filters = query.get("status"), query.get("ruleset")
    return listing.list_games(
        context.backend(), whose or LISTED, *filters, query.get("cursor"), query["limit"]
    )


@blueprint.get("/<game_id>")
@blueprint.access("public", or_play_token=True)
@blueprint.answers(200, GameSchema(), example=examples.GAME)
def get_game(game_id: str) -> Json:
    """Get what is public of a game

    A seat is `online` while its player has a live connection or a waiting request, or a bot's owner asks for
    its turns, and for 10 s after an answer. A closed tab shows within a second, and a lost signal within 50
    s.
    """
    game, viewer = load_game(context.backend(), game_id), context.viewer()
    shown, code = showing.show(context.backend(), game), game.settings.join_code
    is_creator = viewer and may_arrange(viewer, game)
    return shown | {"join_code": code} if code and is_creator and game.status == "waiting" else shown


@blueprint.patch("/<game_id>")
@blueprint.access("caller", or_lobby_token=True)
@blueprint.arguments(ListingChanges(), example={"listed": False})
@blueprint.answers(200, GameSchema())
def update_game(changes: Json, game_id: str) -> Json:
    """Unlist a game

    For its creator, an admin of its club or the operator. Whoever has its id can still watch it, and its
    digest stays the same.
    """
    return lifecycle.update(context.backend(), context.caller(), game_id, changes.get("listed"))


@blueprint.delete("/<game_id>")
@blueprint.access("caller", errors=(409,), or_lobby_token=True)
@blueprint.answers(204)
def abort_game(game_id: str) -> None:
    """Abort a game

    Its creator may while it waits, or if no other player sits in it. The operator always may, and so may
    an admin of its club. A damaged game can be aborted by any of its players too, and is then deleted.
    """
    lifecycle.abort(context.backend(), context.caller(), game_id)


@blueprint.get("/<game_id>/record")
@blueprint.access("public", errors=(409,), or_play_token=True)
@blueprint.answers(200, RecordSchema())
def get_record(game_id: str) -> Json | Response:
    """Get the record of a game that is over

    It has everything needed to check the game, and every event with all its cards.
    """
    record = records.record_of(context.backend(), load_game(context.backend(), game_id))
    return streamed(stream_json(record)) if isinstance(record, Streamed) else record
