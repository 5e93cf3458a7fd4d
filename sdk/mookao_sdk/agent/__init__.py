"""`mookao-mcp`: the games as tools for a language model."""
