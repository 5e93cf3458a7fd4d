"""`mookao grade`"""
