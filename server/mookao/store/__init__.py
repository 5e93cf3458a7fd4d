"""Live state in Redis. Only this package knows keys, which are all named in `keys`, and Lua."""
