"""Creating, finding and running tournaments."""

from flask import Response

from mookao.api.games.lifecycle import whose_list
from mookao.api.http import context
from mookao.api.http.fields import (
    Choice,
    Flag,
    PageQuery,
    Query,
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
from mookao.api.tournaments.settings import NewTournament, TournamentChanges
from mookao.json_values import Json, quote
from mookao.names import trim
from mookao.rules.registry import RULESETS
from mookao.service.problems import invalid, refuse_several
from mookao.service.tournaments import changes, organising, settings, starting, views, voiding
from mookao.store.ids import TOURNAMENT, partition_of


class TournamentsQuery(PageQuery):
    status = Choice(STATUSES)
    ruleset = Choice(RULESETS)
    mine = query_flag("Those that the caller organises or has entered, listed or not.")
    player_id = query_id("Likewise this player's: for itself, its owner or the operator.")
    club_id = query_id("This club's: for its members.")
    series_id = query_id("Those of the series that has this `series_id`.")


class Cancelling(Query):
    keep_repeating = query_flag("Only this one of its series is called off, and the next is made.")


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

    The caller is its organiser. Enter its entrants, then start it, or give it `starts_at`. It needs `name`,
    `ruleset` and `table_size`, unless it is a `copy_of` another.
    """
    made = organising.create(context.backend(), context.caller(), context.dedup_id(), **new)
    return created(made, f"/v1/tournaments/{made['id']}")


@blueprint.get("")
@blueprint.access("public", errors=(404, 501), or_lobby_token=True)
@blueprint.arguments(TournamentsQuery(), location="query")
@blueprint.answers(200, page_of(TournamentSchema), example=examples.page(examples.TOURNAMENT))
def list_tournaments(query: Json) -> Json:
    """List the listed tournaments, or a player's, a club's or a series'

    Newest first.
    """
    refuse_several([name for name in ("mine", "player_id", "club_id", "series_id") if query.get(name)])
    if (series_id := query.get("series_id")) and partition_of(series_id, TOURNAMENT) is None:
        raise invalid(f"series_id: {quote(series_id)} is not a tournament's id.")
    whose = series_id or whose_list(query)
    filters = query.get("status"), query.get("ruleset")
    return views.list_tournaments(context.backend(), whose, *filters, query.get("cursor"), query["limit"])


@blueprint.get("/<tournament_id>")
@blueprint.access("public", or_lobby_token=True)
@blueprint.answers(200, TournamentSchema(), example=examples.TOURNAMENT)
def get_tournament(tournament_id: str) -> Json:
    """Get a tournament and its progress"""
    return views.show_with_host(context.backend(), changes.load(context.backend(), tournament_id))


@blueprint.patch("/<tournament_id>")
@blueprint.access("caller", errors=(409,))
@blueprint.arguments(TournamentChanges(), example={"rounds": 4, "listed": False})
@blueprint.answers(200, TournamentSchema())
def update_tournament(wanted: Json, tournament_id: str) -> Json:
    """Change a tournament's settings, or unlist it

    Its organiser can change any setting until it starts. An empty value removes one, and `rules` replaces
    all the rules. The later ones of its series take the changes over. The operator can set `pool_id`.

    Either can unlist it at any time, which after the start, or by the operator, is for good. Its archive and
    digest stay the same.
    """
    return settings.update(context.backend(), context.caller(), tournament_id, wanted)


@blueprint.delete("/<tournament_id>")
@blueprint.access("caller", errors=(409,))
@blueprint.arguments(Cancelling(), location="query")
@blueprint.answers(204)
def cancel_tournament(how: Json, tournament_id: str) -> None:
    """Cancel a tournament

    Its games under way are aborted. For its organiser, or the operator. Cancelling the one of a series that
    hasn't started ends the series, unless it is to `keep_repeating`.
    """
    organising.cancel(context.backend(), context.caller(), tournament_id, **how)


@blueprint.post("/<tournament_id>/start")
@blueprint.access("player", errors=(409, 422, 429), idempotent=True)
@blueprint.answers(200, TournamentSchema())
def start_tournament(tournament_id: str) -> Json:
    """Start a tournament

    The first round is paired. Whoever is entered later plays from the next round. If check-in is open, only
    those who have checked in play.
    """
    return starting.start(context.backend(), context.caller(), tournament_id)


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
