"""The `mookao` command."""
