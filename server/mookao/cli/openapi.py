"""`mookao openapi`"""

import click


@click.command()
def openapi() -> None:
    """Print the OpenAPI document."""
    from mookao.api.app import create_app
    from mookao.config import Config
    from mookao.service.backend import Backend

    click.echo(create_app(Backend(Config())).test_client().get("/openapi.json").data, nl=False)
