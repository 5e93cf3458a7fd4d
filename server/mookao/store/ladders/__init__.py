"""Ladders in Redis: `state` is what is stored, `queries` reads it and `draft` writes it."""
