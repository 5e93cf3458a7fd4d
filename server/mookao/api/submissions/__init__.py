"""Bots that members hand in, and the routes of the host that plays them."""
