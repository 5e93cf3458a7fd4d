"""Webhooks: `subscriptions` keeps them, `queueing` fills their outboxes, and `dispatcher` empties those."""
