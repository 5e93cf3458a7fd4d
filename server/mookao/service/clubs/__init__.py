"""Clubs: people who stay the same from event to event. `service.membership` says what a member may do."""
