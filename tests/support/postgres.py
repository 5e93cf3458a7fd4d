"""A real PostgreSQL on loopback."""

import os
import secrets
import shutil
import signal
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from tests.support.processes import Process, eventually, free_port, is_gone, output_of, program

PASSWORD = "p@ss/word"


def _programs():
    """Debian and Homebrew keep the server's programs off PATH."""
    places = ("usr/lib/postgresql/*/bin", "opt/homebrew/opt/postgresql*/bin", "usr/local/opt/postgresql*/bin")
    found = sorted(str(path) for place in places for path in Path("/").glob(f"{place}/initdb"))
    return Path(program("initdb", *found)).resolve().parent


class Postgres(Process):
    """`fsync` matters only if the machine dies, so a test that kills the server needs none."""

    def __init__(self, fsync="off"):
        programs, self.port = _programs(), free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="mookao-postgres-"))
        user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        (self.folder / "password").write_text(PASSWORD)
        for path in (self.folder, self.folder / "password") if user else ():
            shutil.chown(path, user)
        made = ("--no-sync", "--username=ala", "--pwfile=password", "--auth=password", "--locale=C", "-EUTF8")
        output_of(programs / "initdb", *made, "data", cwd=self.folder, user=user)
        settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": "", "fsync": fsync}
        flags = [f"--{name}={value}" for name, value in settings.items()]
        command = [programs / "postgres", "-D", "data", "-p", self.port, *flags]
        super().__init__(command, cwd=self.folder, user=user)

    def url(self, database):
        return f"postgresql://ala:p%40ss%2Fword@127.0.0.1:{self.port}/{database}"

    def run(self, statement, database="postgres"):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            return connection.execute(statement)

    def new_database(self):
        """Its URL."""
        name = f"test{secrets.token_hex(4)}"
        self.run(f"CREATE DATABASE {name} STRATEGY FILE_COPY")
        return self.url(name)

    def start(self):
        def answers():
            with suppress(psycopg.OperationalError):
                return self.run("SELECT 1")

        super().start().wait_until(answers, "PostgreSQL")
        return self

    def signal_all(self, number):
        """Each of its processes has a group of its own."""
        self.popen.send_signal(signal.SIGSTOP)  # so that it starts no more meanwhile
        family = self.family()
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        return family

    def kill(self):
        family = self.signal_all(signal.SIGKILL) if self.popen.poll() is None else []
        self.popen.wait()
        eventually(lambda: all(map(is_gone, family)), "PostgreSQL to go")

    def __exit__(self, *_):
        # Stopped in order if it can be, since a kill leaves its shared memory behind.
        if self.popen.poll() is None:
            self.signal_all(signal.SIGCONT)
            self.popen.send_signal(signal.SIGQUIT)
            self.popen.wait()
        shutil.rmtree(self.folder)
