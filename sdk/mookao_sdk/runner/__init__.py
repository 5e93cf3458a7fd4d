"""One loop that plays every turn in every game."""
