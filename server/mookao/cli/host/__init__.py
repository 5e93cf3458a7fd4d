"""`mookao host`: a client of the public API, which plays a club's submissions."""
