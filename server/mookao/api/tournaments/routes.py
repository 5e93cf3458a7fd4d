"""The tournaments' blueprint. Importing each module adds its routes."""

from mookao.api.tournaments import entrants, organising, results
from mookao.api.tournaments.common import blueprint

__all__ = ["blueprint", "entrants", "organising", "results"]
