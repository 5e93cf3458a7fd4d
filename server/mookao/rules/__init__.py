"""Both games, a seat's view of one, and its record. Pure: no I/O, clock or global randomness."""
