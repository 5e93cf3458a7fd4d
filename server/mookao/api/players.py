"""Players and their tokens."""

from flask import Response
from marshmallow import fields

from mookao.api.games.schemas import sometimes
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.fields import (
    Answer,
    Choice,
    Flag,
    Name,
    PageQuery,
    Request,
    Text,
    Whole,
    about,
    one_of_so_far,
    page_of,
    timestamp,
)
from mookao.api.http.responses import created
from mookao.api.ratings import RatingSchema
from mookao.api.rosters import KINDS
from mookao.json_values import Json
from mookao.service import moderation
from mookao.service.players import accounts, play_tokens
from mookao.service.problems import forbidden

blueprint = Blueprint("players", "People and bots. `me` stands for the caller's id.", "/v1/players")


class NewPlayer(Request):
    name = Name(required=True)
    kind = Choice(KINDS, load_default="human")
    managed = Flag(load_default=False, metadata=about("The caller owns it, and acts as it with `Act-As`."))


class PlayerChanges(Request):
    name = Name()
    max_games = Whole(
        0,
        10_000,
        metadata=about("The most tournament and ladder games at once. 0 unsets it: a ladder then gives one."),
    )
    banned = Flag(metadata=about("For the operator only."))


class PlayersQuery(PageQuery):
    name = Text(
        256, 0, metadata=about("For the operator: part of a name. Letter case and accents are ignored.")
    )


class NewPlayToken(Request):
    scope = Choice(
        play_tokens.SCOPES,
        load_default="play",
        metadata=about("`lobby` may also find and arrange its player's games, and read what is public."),
    )
    seconds = Whole(
        1,
        play_tokens.MAX_SECONDS,
        load_default=play_tokens.DEFAULT_SECONDS,
        metadata=about("How long it lasts."),
    )
    game_id = Text(64, metadata=about("It is good in this game and its rematches alone."))


class PlayTokenLimitsSchema(Answer):
    scope = one_of_so_far(play_tokens.SCOPES)
    expires_at = timestamp()
    game_id = fields.String(allow_none=True, metadata=about("Null if it is good in any game."))


class PlayTokenSchema(PlayTokenLimitsSchema):
    token = fields.String(allow_none=True, metadata=about("Shown once: null in a repeated answer."))


class PlayerSchema(Answer):
    id = fields.String()
    name = fields.String()
    kind = one_of_so_far(KINDS)
    owner_id = fields.String(allow_none=True, metadata=about("Who may act as it."))
    organiser_id = fields.String(allow_none=True, metadata=about("Who made it for a tournament."))
    club_id = fields.String(allow_none=True, metadata=about("The club that it was made for."))
    banned = fields.Boolean()
    max_games = fields.Integer(
        allow_none=True, metadata=about("The most tournament and ladder games at once.")
    )
    token_replaced_at = timestamp("When its token was last replaced, by anybody.", allow_none=True)
    created_at = timestamp()
    ratings = fields.Dict(values=fields.Nested(RatingSchema), metadata=about("By ruleset."))
    play_token = fields.Nested(PlayTokenLimitsSchema, metadata=sometimes("If it was asked for with one."))


class PlayerWithTokenSchema(PlayerSchema):
    token = fields.String(allow_none=True, metadata=about("Shown once: null in a repeated answer."))


@blueprint.post("")
@blueprint.access("public", errors=(429,), idempotent=True)
@blueprint.arguments(NewPlayer(), example={"name": "Gosia", "kind": "bot"})
@blueprint.answers(201, PlayerWithTokenSchema())
def create_player(new: Json) -> Response:
    """Register a player

    Keep the token: it is shown once, and only its hash is stored.
    """
    made = accounts.register(
        context.backend(), context.viewer(), context.address(), context.dedup_id(), **new
    )
    return created(made, f"/v1/players/{made['id']}")


@blueprint.get("")
@blueprint.access("caller")
@blueprint.arguments(PlayersQuery(), location="query")
@blueprint.answers(200, page_of(PlayerSchema))
def list_managed_players(query: Json) -> Json:
    """List the caller's managed players

    The operator gets all players, and can search them by name.
    """
    backend, caller, paging = context.backend(), context.caller(), (query.get("cursor"), query["limit"])
    if caller.is_operator:
        return accounts.list_all(backend, query.get("name"), *paging)
    if "name" in query:
        raise forbidden("Only the operator can search players by name.")
    return accounts.list_managed(backend, caller, *paging)


@blueprint.get("/<player_id>")
@blueprint.access("public", or_play_token=True)
@blueprint.answers(200, PlayerSchema())
def get_player(player_id: str) -> Json:
    """Get a player's profile and ratings"""
    backend, play_token = context.backend(), context.play_token()
    is_its_own = play_token and player_id in ("me", play_token.player_id)
    if play_token and play_token.scope == "play" and not is_its_own:
        context.refuse_play_token("read another player's profile")
    profile = accounts.profile(backend, accounts.find(backend, context.viewer(), player_id))
    return profile | {"play_token": play_tokens.show(play_token)} if play_token and is_its_own else profile


@blueprint.patch("/<player_id>")
@blueprint.access("caller")
@blueprint.arguments(PlayerChanges(), example={"name": "Małgosia"})
@blueprint.answers(200, PlayerSchema())
def update_player(changes: Json, player_id: str) -> Json:
    """Rename or ban a player, or set its max_games

    For the player, its owner, the operator, and the organiser or club that made it. A new name reaches only
    the tournaments and clubs that the caller runs.

    A ban covers its managed players: it takes them out of lobbies and tournaments, resigns their seats, and
    cancels the tournaments that they run outside clubs.

    Their tokens and host tokens stop working, their webhooks are sent nothing, and their own rating is
    hidden. A club's rated, tournament and ladder games are aborted instead of resigned, and so are their own
    waiting games and those with nobody else in them. Players whom they entered from a roster are not banned.
    If a ban fails, send it again to finish the job. Lifting it brings back no seat or tournament.
    """
    return moderation.update(context.backend(), context.caller(), player_id, **changes)


@blueprint.delete("/<player_id>")
@blueprint.access("caller", errors=(409,))
@blueprint.answers(204)
def erase_player(player_id: str) -> None:
    """Erase a player

    Its name is then null everywhere. Refused while it has live games, tournaments or managed players, or is
    a club's only admin. The refusal names them.
    """
    moderation.erase(context.backend(), context.caller(), player_id)


@blueprint.post("/<player_id>/token")
@blueprint.access("caller", idempotent=True)
@blueprint.answers(200, PlayerWithTokenSchema())
def replace_token(player_id: str) -> Json:
    """Replace a player's token

    The old one stops working, and so do the player's play tokens and open streams. For the player, its owner,
    the operator, its organiser, or an admin of the club that it was made for; and for whoever runs a
    tournament or a club that it has entered as `recoverable`.
    """
    return accounts.replace_token(context.backend(), context.caller(), player_id)


@blueprint.post("/<player_id>/play-tokens")
@blueprint.access("player", errors=(429,), idempotent=True)
@blueprint.arguments(NewPlayToken(), required=False, example={"seconds": 3600})
@blueprint.answers(201, PlayTokenSchema())
def create_play_token(new: Json, player_id: str) -> Json:
    """Make a short-lived token for a player's browser or phone

    For the player or its owner. It is safe to hand out: it works only on the routes
    marked `x-play-token`, or with the scope `lobby` on those marked `x-lobby-token`. It has none of the
    player's rights as an owner, admin or organiser. It ends, and its open streams with it, at its time or
    when the player's token is replaced.

    A token for one game is good in its next 1,000 rematches too. Other routes answer 403, even public ones,
    and so do `Act-As` and `managed`. Without the scope `lobby`, it can't seat a house bot.
    """
    return play_tokens.create(context.backend(), context.caller(), player_id, **new)
