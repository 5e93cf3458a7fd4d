"""Alembic's folder. Revisions are numbered from 1, and one that has been released is never edited."""
