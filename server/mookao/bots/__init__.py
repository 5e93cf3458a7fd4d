"""House bots: a Hand in, a move out."""
