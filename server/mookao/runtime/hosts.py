"""Keeps a `mookao host` running for each club that the operator has allowed.

A host is a client in a process of its own, which is given the server's address and its club's host token.
"""

import logging
import os
import secrets
import subprocess
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mookao.runtime.children import WATCH_PARENT, Backoff, Process, python_command, stop_all
from mookao.runtime.errors import CannotStart
from mookao.service.backend import Backend
from mookao.service.clubs import hosting_here
from mookao.service.faults import logging_failure
from mookao.store.clubs import hosted_here
from mookao.store.errors import StoreError

_LOOK_EVERY_SECONDS = 1
_STOP_SECONDS = 2
# A host inherits only what finds programs and their files. Any other variable may hold a secret.
_INHERITED = (
    *("PATH", "HOME", "TMPDIR", "TZ", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH"),
    *("PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE", "PYTHONDONTWRITEBYTECODE", "JAVA_HOME", "DOTNET_ROOT"),
    *("RUSTUP_HOME", "RUSTUP_TOOLCHAIN"),
)

log = logging.getLogger(__name__)


class HostSettings(NamedTuple):
    flags: Sequence[str]  # of `mookao host`
    data_dir: Path  # which the sandbox hides

    @property
    def environment(self) -> dict[str, str]:
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        return inherited | {"MOOKAO_DATA_DIR": str(self.data_dir.expanduser().resolve())}

    def try_out(self) -> None:
        """Refuses unless a host with these settings could run a bot in the sandbox."""
        command = python_command("mookao.cli.host_trial", self.flags)
        trial = subprocess.run(
            command, env=self.environment, input="", capture_output=True, text=True, errors="replace"
        )
        if trial.returncode:
            raise CannotStart(f"Can't host bots. {trial.stderr.strip()}")


class Hosts:
    """Of several `serve`s on one Redis, only the one that holds the lease runs any."""

    def __init__(self, backend: Backend, url: str, settings: HostSettings) -> None:
        self._backend, self._url, self._settings = backend, url, settings
        self._holder = secrets.token_hex(8)
        self._has_lease = True
        self._look_at = 0.0
        self._running: dict[str, Process] = {}  # by club
        self._backoffs: defaultdict[str, Backoff] = defaultdict(Backoff)

    def keep_running(self) -> None:
        if time.monotonic() < self._look_at:
            return
        self._look_at = time.monotonic() + _LOOK_EVERY_SECONDS
        with suppress(StoreError):  # The web processes log it, and the hosts wait for Redis.
            wanted = self._wanted()
            self._stop(self._running.keys() - wanted)
            for club_id in wanted:
                with logging_failure("A host couldn't be started", club_id=club_id):
                    self._keep_running(club_id)

    def stop(self) -> None:
        stop_all(list(self._running.values()), _STOP_SECONDS)
        with suppress(StoreError):
            hosted_here.release_lease(self._backend.db, self._holder)

    def _wanted(self) -> set[str]:
        had_lease, self._has_lease = self._has_lease, hosted_here.claim_lease(self._backend.db, self._holder)
        if self._has_lease != had_lease:
            log.info("This server runs the hosts now" if self._has_lease else "Another server has the hosts")
        return hosted_here.club_ids(self._backend.db) if self._has_lease else set()

    def _stop(self, club_ids: set[str]) -> None:
        stop_all([self._running.pop(club_id) for club_id in club_ids], _STOP_SECONDS)
        for club_id in club_ids:
            del self._backoffs[club_id]
            log.info("A host was stopped", extra={"club_id": club_id})

    def _keep_running(self, club_id: str) -> None:
        process, backoff = self._running.get(club_id), self._backoffs[club_id]
        if process and process.poll() is None:
            return
        if backoff.note_death() and process:
            about = {"club_id": club_id, "exit_code": process.returncode}
            log.warning("A host died, and will be started again", extra=about)
        if backoff.is_due():
            backoff.note_start()
            if token := hosting_here.new_token(self._backend, club_id):
                self._running[club_id] = self._start(club_id, token)

    def _start(self, club_id: str, token: str) -> Process:
        process = subprocess.Popen(
            python_command("mookao", ["host", f"--club={club_id}", *self._settings.flags]),
            env=self._settings.environment | WATCH_PARENT | {"MOOKAO_URL": self._url, "MOOKAO_TOKEN": token},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # This keeps Ctrl-C from it. Blocking that signal won't do, since its bots must be able to get it.
            start_new_session=True,
        )
        threading.Thread(target=_log_output, args=(process, club_id), daemon=True).start()
        return process


def _log_output(process: Process, club_id: str) -> None:
    for line in process.stdout or ():
        log.info("A host says", extra={"club_id": club_id, "text": line.decode(errors="replace").rstrip()})
