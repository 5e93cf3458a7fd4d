"""`mookao tournament`."""

import click


@click.group()
def tournament() -> None:
    """Host a tournament."""
