"""Loading and calling a bot that is written in Python.

This folder imports nothing else of the SDK, so that a bot's process starts quickly, under any Python.
"""
