"""`mookao tournament`. Its commands use the public API, so the server can be anywhere."""
