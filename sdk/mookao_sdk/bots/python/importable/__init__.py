"""This folder is on a bot's `sys.path`, so it holds nothing but `mookao_bot`."""
