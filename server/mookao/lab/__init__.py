"""The bot lab: games without a server, and what they say about bots."""
