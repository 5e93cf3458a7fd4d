"""The routes of games, seats, moves, turns and events."""
