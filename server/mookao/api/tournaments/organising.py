"""Creating, finding and running tournaments."""

from flask import Response

from mookao.api.games.lifecycle import GameSettings, ListingChanges, whose_list
from mookao.api.http import context
from mookao.api.http.derived import request_fields
from mookao.api.http.fields import (
    Choice,
    Flag,
    Name,
    PageQuery,
    Request,
    Text,
    about,
    page_of,
    query_flag,
    query_id,
)
from mookao.api.http.responses import created
from mookao.api.tournaments import examples
from mookao.api.tournaments.common import blueprint
from mookao.api.tournaments.schemas import STATUSES, TournamentSchema, VoidSchema
from mookao.competition.options import Options
from mookao.json_values import Json
from mookao.names import trim
from mookao.rules.registry import RULESETS
from mookao.service.problems import invalid
from mookao.service.tournaments import changes, organising, views, voiding

NewTournament = GameSettings.from_dict(
    {
        "name": Name(required=True),
        "club_id": Text(64, metadata=about("For an admin: the club that it belongs to. Only members enter.")),
        **request_fields(Options),
    },
    name="NewTournament",
)


class TournamentsQuery(PageQuery):
    status = Choice(STATUSES)
    ruleset = Choice(RULESETS)
    mine = query_flag("Those that the caller organises or has entered, listed or not.")
    player_id = query_id("Likewise this player's: for itself, its owner or the operator.")
    club_id = query_id("This club's: for its members.")


class Pause(Request):
    stop_clocks = Flag(load_default=False, metadata=about("No turn times out until it is resumed."))


class NewVoid(Request):
    reason = Text(500, required=True, metadata=about("Public, and kept in the archive."))
    replay = Flag(load_default=False, metadata=about("Its table plays another game in its place."))
    draw_lots = Flag(
        load_default=False, metadata=about("Knockout: if its table is then undecided, lots may decide it.")
    )


@blueprint.post("")
@blueprint.access("player", errors=(404, 429, 501), idempotent=True)
@blueprint.arguments(NewTournament(), example=examples.NEW_TOURNAMENT)
@blueprint.answers(201, TournamentSchema(), example=examples.TOURNAMENT)
def create_tournament(new: Json) -> Response:
    """Create a tournament

    The caller is its organiser. Enter its entrants, then start it.
    """
    made = organising.create(context.backend(), context.caller(), context.dedup_id(), **new)
    return created(made, f"/v1/tournaments/{made['id']}")


@blueprint.get("")
@blueprint.access("public", errors=(404, 501))
@blueprint.arguments(TournamentsQuery(), location="query")
@blueprint.answers(200, page_of(TournamentSchema), example=examples.page(examples.TOURNAMENT))
def list_tournaments(query: Json) -> Json:
    """List the listed tournaments, or a player's or a club's

    Newest first.
    """
    whose = whose_list(query)
    filters = query.get("status"), query.get("ruleset")
    return views.list_tournaments(context.backend(), whose, *filters, query.get("cursor"), query["limit"])


@blueprint.get("/<tournament_id>")
@blueprint.access("public")
@blueprint.answers(200, TournamentSchema(), example=examples.TOURNAMENT)
def get_tournament(tournament_id: str) -> Json:
    """Get a tournament and its progress"""
    return views.show_with_host(context.backend(), changes.load(context.backend(), tournament_id))


@blueprint.patch("/<tournament_id>")
@blueprint.access("caller")
@blueprint.arguments(ListingChanges(), example={"listed": False})
@blueprint.answers(200, TournamentSchema())
def update_tournament(wanted: Json, tournament_id: str) -> Json:
    """Unlist a tournament

    For its organiser or the operator, at any time. Its archive and digest stay the same.
    """
    return organising.update(context.backend(), context.caller(), tournament_id, wanted.get("listed"))


@blueprint.delete("/<tournament_id>")
@blueprint.access("caller", errors=(409,))
@blueprint.answers(204)
def cancel_tournament(tournament_id: str) -> None:
    """Cancel a tournament

    Its games under way are aborted. For its organiser, or the operator.
    """
    organising.cancel(context.backend(), context.caller(), tournament_id)


@blueprint.post("/<tournament_id>/start")
@blueprint.access("player", errors=(409, 422, 429), idempotent=True)
@blueprint.answers(200, TournamentSchema())
def start_tournament(tournament_id: str) -> Json:
    """Start a tournament

    The first round is paired. Whoever is entered later plays from the next round.
    """
    return organising.start(context.backend(), context.caller(), tournament_id)


@blueprint.post("/<tournament_id>/pause")
@blueprint.access("player", errors=(409,))
@blueprint.arguments(Pause(), required=False, example={"stop_clocks": True})
@blueprint.answers(200, TournamentSchema())
def pause_tournament(how: Json, tournament_id: str) -> Json:
    """Pause a tournament

    No new game starts; those under way go on. With `stop_clocks`, each seat keeps the time that it has left.
    """
    return organising.pause(context.backend(), context.caller(), tournament_id, how["stop_clocks"])


@blueprint.post("/<tournament_id>/resume")
@blueprint.access("player", errors=(409,), idempotent=True)
@blueprint.answers(200, TournamentSchema())
def resume_tournament(tournament_id: str) -> Json:
    """Resume a tournament

    Stopped clocks run again. Between rounds, this starts the next.
    """
    return organising.resume(context.backend(), context.caller(), tournament_id)


@blueprint.post("/<tournament_id>/games/<game_id>/void")
@blueprint.access("player", errors=(409,), idempotent=True)
@blueprint.arguments(NewVoid(), example=examples.NEW_VOID)
@blueprint.answers(200, VoidSchema(), example=examples.VOID)
def void_game(void: Json, tournament_id: str, game_id: str) -> Json:
    """Void a tournament's game

    It no longer counts, and is aborted if it is under way. The archive keeps the game and the reason.
    Refused once the tournament is over, and in a knockout once the next round is paired. A replay is
    refused if fewer than two of the table's entrants are left. A game that was rated in public stays so.
    A void that leaves a knockout's table undecided needs `replay` or `draw_lots`.
    """
    if not (reason := trim(void["reason"])):
        raise invalid("reason: Must say why.")
    how = void["replay"], void["draw_lots"]
    return voiding.void(context.backend(), context.caller(), tournament_id, game_id, reason, *how)
