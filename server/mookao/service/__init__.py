"""This layer has the use cases: what happens when somebody moves, a clock runs out or a round starts."""
