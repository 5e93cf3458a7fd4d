"""This folder is on a bot's `sys.path`, so it holds only the names by which a bot's own files are found."""
