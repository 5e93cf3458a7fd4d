"""Copying everything in Redis to a file, and back."""
