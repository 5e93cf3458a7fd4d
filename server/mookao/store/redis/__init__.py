"""Talking to Redis: connections, batching, scripts, the guarded commit, pub/sub and work queues."""
