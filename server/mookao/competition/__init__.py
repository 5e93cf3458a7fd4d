"""Pairing, scoring and ratings. Pure: no server, clock or global randomness."""
