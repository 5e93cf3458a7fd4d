"""The blueprint that the tournament routes share."""

from mookao.api.http.blueprint import Blueprint

blueprint = Blueprint("tournaments", "Tournaments, from the sign-up sheet to the archive.", "/v1/tournaments")
