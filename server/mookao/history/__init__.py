"""Ended games in SQL. One set of queries serves SQLite and PostgreSQL."""
