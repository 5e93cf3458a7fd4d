"""Players: their accounts and their tokens."""
