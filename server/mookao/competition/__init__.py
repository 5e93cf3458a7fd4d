"""Pairing, scoring, ratings and rosters. Pure: no server, clock or global randomness."""
