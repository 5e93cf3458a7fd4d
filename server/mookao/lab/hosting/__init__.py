"""Checking and playing the bots that a club's members hand in. `cli/host` talks to the server."""
