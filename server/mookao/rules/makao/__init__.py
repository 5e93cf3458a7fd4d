"""Makao, the traditional game."""
