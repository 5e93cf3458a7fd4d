"""`mookao backup` and `mookao restore`.

The store is imported only when they run: `mookao --help` loads this module, and so may a web process.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from mookao.cli.serve import data_dir_option, database_option, load_config, redis_option
from mookao.config import Config
from mookao.runtime.errors import refuse_on_windows
from mookao.store.errors import StoreError
from mookao_sdk.files import whole_file

if TYPE_CHECKING:
    from mookao.history.database import Database
    from mookao.store.backup.file_format import FromDatabase
    from mookao.store.backup.restore import HistoryTarget

_FILE = click.Path(dir_okay=False, allow_dash=True)


@click.command()
@click.argument("file", type=_FILE)
@redis_option
@database_option
@data_dir_option
def backup(file: str, redis_url: str | None, database_url: str | None, data_dir: Path) -> None:
    """Save everything to FILE, history included, even while games go on.

    The file holds hidden hands and webhooks' secrets: keep it private. With - it goes to standard output.
    """
    refuse_on_windows()
    from mookao.store.backup.keyspace import open_keyspace
    from mookao.store.backup.snapshot import back_up

    config = load_config(redis_url, database_url, needs_url=False)
    if not config.redis_url and not any(data_dir.expanduser().glob("appendonly*")):
        raise click.ClickException(f"There is no data in {data_dir}. Give --data-dir or --redis-url.")
    damaged: list[str] = []
    with (
        _plain_errors(file),
        _writing(file) as output,
        _redis_url(config.redis_url, data_dir) as url,
        open_keyspace(url, config.redis_prefix) as keyspace,
        _database(config, data_dir, url) as database,
    ):
        paused = back_up(keyspace, output, partial(_open_history, database, damaged) if database else None)
    pause = f" Writes were paused for {paused:.2f} s." if paused else ""
    click.echo(f"Backed up {_describe(config, data_dir, database)}.{pause}", err=True)
    if damaged:
        click.echo(f"{len(damaged)} damaged games were left out, such as {damaged[0]}.", err=True)


@click.command()
@click.argument("file", type=_FILE)
@redis_option
@database_option
@data_dir_option
def restore(file: str, redis_url: str | None, database_url: str | None, data_dir: Path) -> None:
    """Fill an empty Redis and database from the backup in FILE.

    No server may be running on them. With - the backup comes from standard input.
    """
    refuse_on_windows()
    from mookao.store.backup import file_format
    from mookao.store.backup.keyspace import open_keyspace
    from mookao.store.backup.restore import restore as fill

    config = load_config(redis_url, database_url, needs_url=False)
    with _plain_errors(file), _reading(file) as source:
        file_format.check(source)
        with (
            _redis_url(config.redis_url, data_dir) as url,
            open_keyspace(url, config.redis_prefix) as keyspace,
            _database(config, data_dir, url) as database,
        ):
            fill(keyspace, source, _restore_target(database) if database else None)
    click.echo(f"Restored into {_describe(config, data_dir, database)}.", err=True)


def _open_history(database: "Database", damaged: list[str]) -> "FromDatabase":
    from mookao.history.backup import all_files, all_games
    from mookao.store.backup.file_format import FromDatabase

    database.check()
    return FromDatabase(all_games(database, damaged), all_files(database))


def _restore_target(database: "Database") -> "HistoryTarget":
    from mookao.history.backup import RestoreTarget

    return RestoreTarget(database)


def _describe(config: Config, data_dir: Path, database: "Database | None") -> str:
    """Names the stores without the URL's password, which may be in its query too."""
    url = config.redis_url
    redis = f"the Redis at {url.rpartition('@')[2].partition('?')[0]}" if url else str(data_dir)
    return (
        f"{redis} and {database.description}" if database and database.id and config.database_url else redis
    )


@contextmanager
def _database(config: Config, data_dir: Path, redis_url: str) -> Iterator["Database | None"]:
    """Opens the database that a server with these settings would use."""
    from mookao.runtime.private_redis import sqlite_url
    from mookao.store.redis.db import Db

    if config.redis_url and not config.database_url:
        yield None
        return
    from mookao.history.database import Database

    url = config.database_url or sqlite_url(data_dir)
    with closing(Database(url, Db(redis_url, config.redis_prefix))) as database:
        yield database


@contextmanager
def _redis_url(given: str, data_dir: Path) -> Iterator[str]:
    from mookao.runtime.private_redis import private_redis, running_redis_url

    if url := given or running_redis_url(data_dir.expanduser()):
        yield url
        return
    with private_redis(data_dir) as redis:
        yield redis.url


@contextmanager
def _plain_errors(file: str) -> Iterator[None]:
    from mookao.store.backup.file_format import BackupError

    try:
        yield
    except (BackupError, StoreError) as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"Can't use {file}: {error.strerror or error}.") from None


@contextmanager
def _writing(file: str) -> Iterator[IO[bytes]]:
    """An older backup of that name is replaced only by a whole new one, and no other file ever is."""
    from mookao.store.backup.file_format import MAGIC

    if file == "-":
        if sys.stdout.isatty():
            raise click.ClickException("A backup is not text. Send it to a file or a pipe.")
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path = Path(file).resolve()
    if path.exists():
        if not path.is_file():
            raise click.ClickException(f"{file} is not a plain file. To write to a pipe, give - instead.")
        with path.open("rb") as old:
            if old.read(len(MAGIC)) not in (MAGIC, b""):
                raise click.ClickException(f"{file} exists and is not a backup, so it is left alone.")
    with whole_file(path, 0o600) as output:
        yield output
        output.flush()
        os.fsync(output.fileno())


@contextmanager
def _reading(file: str) -> Iterator[IO[bytes]]:
    """A backup is read twice, so a pipe is copied first."""
    with click.open_file(file, "rb") as source:
        if source.seekable():
            yield source
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(source, copy)
            yield copy
