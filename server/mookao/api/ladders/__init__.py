"""Ladders, their entrants and their standings."""
