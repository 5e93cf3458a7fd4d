"""A league: many bots, each against all the others."""
