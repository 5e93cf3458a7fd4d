"""`/start` and `/kit/`: from this server's address to a playing bot."""
