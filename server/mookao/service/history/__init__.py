"""Ended games: moving them to the database, keeping them there, and asking about them."""
