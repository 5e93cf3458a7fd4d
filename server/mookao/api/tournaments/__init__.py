"""Tournaments."""

from mookao.api.blueprint import Blueprint

blueprint = Blueprint("tournaments", "Tournaments.", "/v1/tournaments")
