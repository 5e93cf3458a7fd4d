"""The operator's token that `serve --host-bots` keeps in the data folder when none is set."""

import os
import secrets
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from mookao.runtime.errors import CannotStart
from mookao.runtime.locks import lock_in_data_folder, read_if_locked, rewrite
from mookao_sdk.files import whole_file

# It names the server only while that runs, since afterwards anybody could listen on its port.
_ADDRESSES = "operator.lock"


class KeptToken(NamedTuple):
    token: str
    urls: list[str]  # the server's own address, and then its other names


def token_path(folder: Path) -> Path:
    return folder.expanduser().resolve() / "operator-token"


def keep_token(stack: ExitStack, folder: Path, url: str, public_url: str) -> str:
    """Returns the folder's token, which is made once. `find_token` finds it until the stack is closed."""
    path = token_path(folder)
    lock = lock_in_data_folder(stack, path.with_name(_ADDRESSES))
    try:
        if not path.exists():
            with whole_file(path, 0o600) as file:
                file.write(f"{secrets.token_urlsafe(32)}\n".encode())
                file.flush()
                os.fsync(file.fileno())
        token = path.read_text(errors="replace").strip()
        if not token or path.stat().st_mode & 0o077:
            problem = "can be opened by other users" if token else "is empty"
            raise CannotStart(f"{path} {problem}. Delete it to get a new token, or set MOOKAO_ADMIN_TOKEN.")
        rewrite(lock, f"{url} {url.replace('127.0.0.1', 'localhost')} {public_url}")
    except OSError as error:
        raise CannotStart(f"Can't keep the operator's token in {path}: {error.strerror}.") from None
    return token


def find_token(folder: Path) -> KeptToken | None:
    """Returns the token of the server that is running on this folder, if this user may read it."""
    path = token_path(folder)
    try:
        urls = read_if_locked(path.with_name(_ADDRESSES)).split()
        return KeptToken(path.read_text(errors="replace").strip(), urls) if urls else None
    except OSError:
        return None
