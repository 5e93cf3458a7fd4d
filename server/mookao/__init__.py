"""A self-hosted server for the card games MooKao and Makao."""

__version__ = "1.2.0"
