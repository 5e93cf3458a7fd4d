"""The only code that knows Redis keys and Lua. docs/architecture.md lists the keys."""
