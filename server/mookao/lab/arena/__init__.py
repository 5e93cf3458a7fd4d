"""The arena: a few bots play each deal in every rotation of the seats."""
