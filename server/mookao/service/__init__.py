"""Use cases: what happens when somebody makes a move, a clock runs out or a round starts."""
