"""Webhooks in Redis: their endpoints, who has one, and the deliveries of each."""
