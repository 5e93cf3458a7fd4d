"""Bots that members hand in, and the host that plays them. The server stores them, and runs none."""
