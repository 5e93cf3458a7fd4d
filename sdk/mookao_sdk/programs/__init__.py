"""Bots in any language: programs that read a Hand from each line, and answer with a move."""
