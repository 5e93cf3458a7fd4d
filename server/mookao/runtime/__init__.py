"""The server's processes: gunicorn, the worker, the private Redis, the hosts, and their supervisor."""
