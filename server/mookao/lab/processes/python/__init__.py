"""What runs inside a Python bot's process. It imports nothing else of mookao, so that it starts quickly."""
