"""The commands that need no server: `arena`, `compare`, `play`, `replay` and `verify`."""
