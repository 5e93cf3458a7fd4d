"""Entering, withdrawing and reinstating."""

from flask import Response

from mookao.api.http import context
from mookao.api.http.fields import (
    Choice,
    ExternalId,
    Flag,
    LongPageQuery,
    Name,
    Request,
    Text,
    about,
    page_of,
)
from mookao.api.http.files import FileBody
from mookao.api.rosters import (
    KINDS,
    ROSTER_DOCS,
    RosterPreviewSchema,
    RosterQuery,
    read_upload,
    roster_response,
    with_link,
)
from mookao.api.tournaments import examples
from mookao.api.tournaments.common import blueprint
from mookao.api.tournaments.schemas import EnteredSchema, EntrantSchema, RosterSchema
from mookao.json_values import Json
from mookao.service.clubs import rosters as club_rosters
from mookao.service.problems import invalid, refuse_several
from mookao.service.tournaments import changes, entrants, inviting, views
from mookao.uploads.rosters import MAX_BYTES, Person

_EntrantPage = page_of(EntrantSchema)


class NewEntrant(Request):
    name = Name(metadata=about("Of a new player, or of the house bot."))
    bot = Text(64, metadata=about("A house bot, as `/v1/bots` lists them."))
    kind = Choice(KINDS, metadata=about("Of a new player. By default, `human`."))
    external_id = ExternalId(metadata=about("Of a new player: a student number, say."))
    player_id = Text(64, metadata=about("The organiser's own managed player, or a member of the club."))
    all_members = Flag(metadata=about("All the club's members, but for admins and those who are suspended."))
    recoverable = Flag(
        metadata=about(
            "For one who enters itself: until the tournament ends, its organiser may replace its token if it "
            "is lost, and so could act as it. Entering again with false takes that back."
        )
    )


class EntrantChanges(Request):
    name = Name(required=True)


@blueprint.post("/<tournament_id>/entrants")
@blueprint.access("player", errors=(409, 429), idempotent=True, or_lobby_token=True)
@blueprint.arguments(NewEntrant(), required=False, example={"name": "Gosia"})
@blueprint.answers(
    201,
    {"anyOf": [EnteredSchema(), _EntrantPage]},
    "The entrant; or with `all_members`, a list of the new ones.",
    also={200: (EnteredSchema(), "It is entered already.")},
    example=examples.INVITED,
)
def add_entrant(new: Json, tournament_id: str) -> tuple[Json, int]:
    """Enter the caller, another player or a house bot

    `{}` enters the caller, if `entry` is `open`. The organiser may send `{"name"}` for a new player, whose
    token comes back once, or `{"bot"}`, `{"player_id"}` or `{"all_members": true}`. In a club's tournament,
    `{"name"}` enters the member of that name, or else makes one.

    After the start, an entrant plays from the next round. A knockout refuses, and so does the last round.
    Whoever enters itself during check-in is checked in.
    """
    backend, caller, dedup_id, is_new = context.backend(), context.caller(), context.dedup_id(), True
    _check_one_way(new)
    if new.get("all_members"):
        return {"items": entrants.enter_all_members(backend, caller, tournament_id), "next_cursor": None}, 201
    if "bot" in new:
        entrant = entrants.add_bot(backend, caller, tournament_id, dedup_id, new["bot"], new.get("name"))
    elif "name" in new:
        tournament = changes.load(backend, tournament_id)
        person = Person(new["name"], 1, new.get("external_id"))
        invite = club_rosters.invite if tournament.club_id else inviting.invite
        entrant = invite(backend, caller, tournament, dedup_id, person, new.get("kind", "human"))
    else:
        entrant, is_new = entrants.enter(
            backend, caller, tournament_id, new.get("player_id", "me"), new.get("recoverable")
        )
    warnings = views.warnings_of(changes.load(backend, tournament_id))
    return with_link(entrant, f"tournament={tournament_id}") | {"warnings": warnings}, 201 if is_new else 200


@blueprint.post("/<tournament_id>/roster")
@blueprint.doc(**ROSTER_DOCS)
@blueprint.access(
    "player", errors=(409, 429), idempotent=True, upload=FileBody(MAX_BYTES, changes.load_as_organiser)
)
@blueprint.arguments(RosterQuery(), location="query")
@blueprint.answers(
    201, RosterSchema(), also={200: (RosterPreviewSchema(), "A dry run.")}, example=examples.ROSTER
)
def upload_roster(query: Json, tournament_id: str) -> Response:
    """Enter everyone on a sign-up sheet, or nobody

    The body is a CSV, TSV, xlsx, xls or ods file, or one name to a line: at most 2 MB and 10,000 rows. A row
    is left out if it has an entrant's `external_id`; or its name, where either has no id. Each other row
    becomes a new player, whose token comes back once. In a club's tournament, a row that is a member's enters
    that member, and any other makes one. A refusal has a `reason`, and the `rows` at fault.
    """
    backend, upload = context.backend(), read_upload(query)
    tournament = changes.load(backend, tournament_id)
    enter = club_rosters.enter_roster if tournament.club_id else inviting.enter_roster
    outcome = enter(backend, context.caller(), tournament, context.dedup_id(), upload)
    warnings = views.warnings_of(tournament, with_own_players=not tournament.club_id)
    return roster_response(query, outcome, f"tournament={tournament_id}", warnings)


@blueprint.get("/<tournament_id>/entrants")
@blueprint.access("public", or_lobby_token=True)
@blueprint.arguments(LongPageQuery(), location="query")
@blueprint.answers(200, _EntrantPage, example=examples.page(examples.ENTRANT))
def list_entrants(query: Json, tournament_id: str) -> Json:
    """List a tournament's entrants, in order of entry"""
    return views.list_entrants(
        context.backend(), context.viewer(), tournament_id, query.get("cursor"), query["limit"]
    )


@blueprint.patch("/<tournament_id>/entrants/<entrant_id>")
@blueprint.access("caller", errors=(409,))
@blueprint.arguments(EntrantChanges(), example={"name": "Małgosia"})
@blueprint.answers(200, EntrantSchema())
def update_entrant(wanted: Json, tournament_id: str, entrant_id: str) -> Json:
    """Rename an entrant in this tournament

    For the organiser or the operator, at any time. The name that was entered stands until then.
    """
    return entrants.rename(context.backend(), context.caller(), tournament_id, entrant_id, wanted["name"])


@blueprint.delete("/<tournament_id>/entrants/<entrant_id>")
@blueprint.access("player", errors=(409,), or_lobby_token=True)
@blueprint.answers(204)
def withdraw_entrant(tournament_id: str, entrant_id: str) -> None:
    """Withdraw an entrant

    It is seated in no further game; one under way goes on. For itself (`me`), its owner or the organiser.
    One who withdraws by itself in the last round, after most of its games, keeps a rank, and loses the rest.
    """
    entrants.withdraw(context.backend(), context.caller(), tournament_id, entrant_id)


@blueprint.post("/<tournament_id>/entrants/<entrant_id>/check-in")
@blueprint.access("player", errors=(409, 422), idempotent=True, or_lobby_token=True)
@blueprint.answers(200, EntrantSchema())
def check_in_entrant(tournament_id: str, entrant_id: str) -> Json:
    """Check an entrant in

    For itself (`me`), its owner or the organiser, from `check_in_opens_at` until the start. After that, a
    `no_show` comes as a late entrant does: by the organiser, or by itself if there is `late_entry`.
    """
    return entrants.check_in(context.backend(), context.caller(), tournament_id, entrant_id)


@blueprint.post("/<tournament_id>/entrants/<entrant_id>/reinstate")
@blueprint.access("player", errors=(409, 422), idempotent=True)
@blueprint.answers(200, EntrantSchema())
def reinstate_entrant(tournament_id: str, entrant_id: str) -> Json:
    """Reinstate a dropped or withdrawn entrant

    For the organiser. It plays again from the next round, and in any replay. Its forfeits still count.
    In the last round, only one who left in it can come back, and plays its table's remaining games.
    Refused in a knockout that has started.
    """
    return entrants.reinstate(context.backend(), context.caller(), tournament_id, entrant_id)


def _check_one_way(new: Json) -> None:
    ways = [way for way in ("bot" if "bot" in new else "name", "player_id", "all_members") if way in new]
    refuse_several(ways + ["recoverable"] * ("recoverable" in new))
    if new.get("all_members") is False:
        raise invalid("all_members: Send true, or leave it out.")
    for field in ("kind", "external_id"):
        if field in new and ways != ["name"]:
            raise invalid(f"{field}: Only a new player has one, so send it with `name` alone.")
