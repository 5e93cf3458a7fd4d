"""Games in Redis. `repository` is the way in."""
