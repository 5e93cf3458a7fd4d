"""Other people's bots, each in a process of its own that speaks lines of JSON."""
