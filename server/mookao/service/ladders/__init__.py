"""Ladders: a club's standing competitions."""
