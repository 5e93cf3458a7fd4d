"""The server's processes: gunicorn, the worker, the private Redis, and the supervisor of all three."""
