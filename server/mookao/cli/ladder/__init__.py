"""`mookao ladder`"""
