"""`mookao serve`, `mookao web` and `mookao worker`.

Each imports the server only when it runs: gevent has to patch a web process before Redis is imported there.
"""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from mookao.cli.program import program
from mookao.config import NO_HISTORY, BadSetting, Config, read_config
from mookao.runtime.errors import refuse_on_windows

Command = Callable[..., Any]


def _http_options(command: Command) -> Command:
    options = (
        click.option("--host", default="127.0.0.1", envvar="MOOKAO_HOST", help="The address to listen on."),
        click.option("--port", default=8000, type=click.IntRange(0, 65535), envvar=["MOOKAO_PORT", "PORT"]),
        click.option(
            "--workers",
            default=1,
            type=click.IntRange(1, 256),
            envvar=["MOOKAO_WORKERS", "WEB_CONCURRENCY"],
            help="Web processes: at most one for each core.",
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


redis_option = click.option(
    "--redis-url", help="A Redis or Valkey, or any node of a cluster. [env: REDIS_URL]"
)
database_option = click.option(
    "--database-url", help="PostgreSQL or SQLite, for ended games. [env: MOOKAO_DATABASE_URL]"
)
data_dir_option = click.option(
    "--data-dir",
    default="mookao-data",
    type=click.Path(path_type=Path),
    envvar="MOOKAO_DATA_DIR",
    help="Where a private Redis and its SQLite file are kept, when there is no Redis URL.",
)


def load_config(redis_url: str | None, database_url: str | None, needs_url: bool = True) -> Config:
    flags = {"MOOKAO_REDIS_URL": redis_url, "MOOKAO_DATABASE_URL": database_url}
    try:
        config = read_config({**os.environ, **{name: url for name, url in flags.items() if url}})
    except BadSetting as error:
        raise click.ClickException(str(error)) from None
    if needs_url and not config.redis_url:
        raise click.ClickException("Give --redis-url, or set REDIS_URL. `mookao serve` needs neither.")
    return config


@click.command()
@_http_options
@redis_option
@database_option
@data_dir_option
def serve(
    host: str, port: int, workers: int, redis_url: str | None, database_url: str | None, data_dir: Path
) -> None:
    """Run everything: the API, the worker and, with no Redis URL, a private Redis and a SQLite file."""
    refuse_on_windows()
    from mookao.runtime.listener import listen
    from mookao.runtime.private_redis import private_redis
    from mookao.runtime.redis_program import install_redis_if_missing
    from mookao.runtime.supervisor import StopSignals, supervise

    config = load_config(redis_url, database_url, needs_url=False)
    if config.redis_url and config.redis_max_mb:
        raise click.ClickException(
            "MOOKAO_REDIS_MAX_MB is for the private Redis. Set `maxmemory` on your own."
        )
    if not config.redis_url:
        install_redis_if_missing()
    stop = StopSignals()
    with listen(host, port) as listener:
        if config.redis_url:
            supervise(config, listener, workers, stop, None, _welcome)
            return
        with private_redis(data_dir, max_mb=config.redis_max_mb) as redis:
            supervise(
                replace(config, redis_url=redis.url, database_url=config.database_url or redis.database_url),
                listener,
                workers,
                stop,
                redis,
                partial(_welcome, storage=redis.description),
            )


@click.command()
@_http_options
@redis_option
@database_option
@click.option("--fd", type=int, hidden=True, help="A socket that `serve` is already listening on.")
def web(
    host: str, port: int, workers: int, redis_url: str | None, database_url: str | None, fd: int | None
) -> None:
    """Run the API alone. A worker must run too."""
    refuse_on_windows()
    from mookao.runtime.listener import listen
    from mookao.runtime.web import run_web

    config = load_config(redis_url, database_url)
    if fd is None and not config.database_url:  # else `serve` says it
        click.echo(NO_HISTORY, err=True)
    run_web(config, listen(host, port).detach() if fd is None else fd, workers)


@click.command()
@redis_option
@database_option
def worker(redis_url: str | None, database_url: str | None) -> None:
    """Run clocks, house bots, tournaments, history and webhooks. Any number may run."""
    refuse_on_windows()
    from mookao.runtime.worker import run_worker

    run_worker(load_config(redis_url, database_url))


def _welcome(url: str, history: str, storage: str | None = None) -> None:
    where = "" if url == "http://127.0.0.1:8000" else f" --url {url}"
    lines = [
        f"MooKao is running at {url}",
        f"  Play in the browser   {url}/",
        f"  Explore the API       {url}/docs",
        f"  Watch a tournament    {program()} tournament demo{where}",
        "  Write a bot           see the README",
        *([storage] if storage else []),
        history,
        "Ctrl-C stops it.",
    ]
    click.echo("\n".join(lines))
