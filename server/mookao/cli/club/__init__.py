"""`mookao club`."""
