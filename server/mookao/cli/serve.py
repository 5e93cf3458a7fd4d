"""`mookao serve`, `mookao web` and `mookao worker`.

Each imports the server only when it runs: gevent has to patch a web process before Redis is imported there.
"""

import os
import shlex
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from mookao.cli.program import program
from mookao.config import DEFAULT_DATA_DIR, NO_HISTORY, BadSetting, Config, read_config
from mookao.runtime.errors import refuse_on_windows

Command = Callable[..., Any]


def _http_options(command: Command) -> Command:
    options = (
        click.option(
            "--host",
            default="127.0.0.1",
            envvar="MOOKAO_HOST",
            help="The address to listen on. 0.0.0.0 is every IPv4 address, and :: is every address.",
        ),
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
    default=DEFAULT_DATA_DIR,
    type=click.Path(path_type=Path),
    envvar="MOOKAO_DATA_DIR",
    help="Where `serve` keeps its private Redis, its SQLite file and any operator's token that it made.",
)


def _split_flags(ctx: click.Context, param: click.Parameter, given: str | None) -> list[str]:
    try:
        return shlex.split(given or "")
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None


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
@click.option(
    "--host-bots",
    is_flag=True,
    envvar="MOOKAO_HOST_BOTS",
    help="Also run a `mookao host`, in the sandbox, for each club that `club host-here` allows.",
)
@click.option(
    "--host-flags",
    envvar="MOOKAO_HOST_FLAGS",
    callback=_split_flags,
    help='For those hosts, such as "--python /srv/course --memory 2048 --jobs 4".',
)
def serve(
    host: str,
    port: int,
    workers: int,
    redis_url: str | None,
    database_url: str | None,
    data_dir: Path,
    host_bots: bool,
    host_flags: list[str],
) -> None:
    """Run everything: the API, the worker and, with no Redis URL, a private Redis and a SQLite file."""
    refuse_on_windows()
    from mookao.runtime.hosts import HostSettings
    from mookao.runtime.listener import listen, url_of
    from mookao.runtime.operator_token import keep_token, token_path
    from mookao.runtime.private_redis import private_redis
    from mookao.runtime.redis_program import install_redis_if_missing
    from mookao.runtime.supervisor import StopSignals, supervise

    config = load_config(redis_url, database_url, needs_url=False)
    _check_settings(config, host_bots, host_flags)
    hosts = HostSettings(host_flags, data_dir) if host_bots else None
    if hosts:
        hosts.try_out()
    if not config.redis_url:
        install_redis_if_missing()
    stop, redis, notes = StopSignals(), None, []
    with ExitStack() as stack:
        listener = stack.enter_context(listen(host, port))
        if not config.redis_url:
            redis = stack.enter_context(private_redis(data_dir, max_mb=config.redis_max_mb))
            database_url = config.database_url or redis.database_url
            config = replace(config, redis_url=redis.url, database_url=database_url)
            notes.append(redis.description)
        url = url_of(listener)
        where = _url_flag(url)
        if not config.admin_token and (hosts or os.path.exists(token_path(data_dir))):
            token = keep_token(stack, data_dir, url, config.public_url)
            config = replace(config, admin_token=token)
            notes.append(f"The operator's token is kept in {token_path(data_dir)}")
            where = f" --data-dir {shlex.quote(str(token_path(data_dir).parent))}"
        if hosts:
            notes.insert(0, f"  Host a club's bots    {program()} club host-here CLUB{where}")
        supervise(config, listener, workers, stop, redis, hosts, partial(_welcome, notes))


def _check_settings(config: Config, host_bots: bool, host_flags: list[str]) -> None:
    if config.redis_url and config.redis_max_mb:
        raise click.ClickException(
            "MOOKAO_REDIS_MAX_MB is for the private Redis. Set `maxmemory` on your own."
        )
    if host_flags and not host_bots:
        raise click.ClickException("--host-flags needs --host-bots.")
    if host_bots and config.redis_url and not config.database_url:
        raise click.ClickException("Can't host bots, since clubs need a database. Set MOOKAO_DATABASE_URL.")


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


def _url_flag(url: str) -> str:
    return "" if url == "http://127.0.0.1:8000" else f" --url {url}"


def _welcome(notes: list[str], url: str, history: str) -> None:
    lines = [
        f"MooKao is running at {url}",
        f"  Play in the browser   {url}/",
        f"  Explore the API       {url}/docs",
        f"  Watch a tournament    {program()} tournament demo{_url_flag(url)}",
        f"  Write a bot           {url}/start",
        *notes,
        history,
        "Ctrl-C stops it.",
    ]
    click.echo("\n".join(lines))
