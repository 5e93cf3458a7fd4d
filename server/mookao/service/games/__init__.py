"""Games: creating, joining, moving, clocks, and reading what happened."""
