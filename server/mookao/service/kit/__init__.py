"""What a bot's author downloads from a server: starters, the SDK and the lab."""
