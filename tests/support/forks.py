"""`mookao serve`, `web` and `worker`, forked from a process that has imported their code.

Imports are most of a server's start, and the tests start hundreds of servers.
"""

import gc
import importlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
import warnings
from functools import cache

_COMMON = ["mookao.cli.main", "mookao.cli.serve", "mookao.history.store", "sqlalchemy.dialects.sqlite"]
_IMPORTS = {
    "gevent": ["mookao.runtime.web", "mookao.api.app", *_COMMON],
    "threads": ["mookao.runtime.supervisor", "mookao.runtime.worker", *_COMMON],
}
_KINDS = {"web": "gevent", "worker": "threads", "serve": "threads"}
_asking = threading.Lock()


def can_fork(command, env):
    """Not for benchmarks, which measure real processes, nor if Python itself is to start differently."""
    return (
        "PYTEST_VERSION" in os.environ
        and command[:4] in ([sys.executable, "-m", "mookao", role] for role in _KINDS)
        and all(os.environ.get(name) == value for name, value in env.items() if name.startswith("PYTHON"))
    )


class Fork:
    """As much of `Popen` as the tests use. It leads a session of its own."""

    def __init__(self, command, env, cwd, log):
        self.args, self.returncode = command[3:], None
        self.pid = self._ask(
            start={"args": self.args, "env": env, "cwd": str(cwd or os.getcwd()), "log": log}
        )

    def poll(self):
        if self.returncode is None:
            self._ask(poll=self.pid)
        return self.returncode

    def wait(self, timeout=float("inf")):
        give_up_at = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > give_up_at:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(0.01)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def _ask(self, **request):
        with _asking:
            if self.returncode is None:  # another thread may have polled meanwhile
                parent = _parent(_KINDS[self.args[0]])
                print(json.dumps(request), file=parent.stdin, flush=True)
                pid, self.returncode = json.loads(parent.stdout.readline())
                return pid


@cache
def _parent(kind):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-P", __file__, kind], start_new_session=True, **pipes)


def _import_code(kind):
    gc.disable()
    if kind == "gevent":
        from gevent import monkey

        # This must come before the imports. gunicorn patches the rest, once its master has forked.
        warnings.simplefilter("ignore", monkey.MonkeyPatchWarning)
        monkey.patch_all(os=False, signal=False, subprocess=False)
    for name in _IMPORTS[kind]:
        importlib.import_module(name)
    gc.freeze()
    gc.enable()


def _answer_requests():
    """Returns only in a new child, with what that is to run."""
    for request in map(json.loads, sys.stdin):
        if "poll" in request:
            pid, status = os.waitpid(request["poll"], os.WNOHANG)
            answer = [pid, os.waitstatus_to_exitcode(status) if pid else None]
        elif pid := os.fork():
            while os.getsid(pid) != pid:  # or a kill of its group would miss it
                time.sleep(0.001)
            answer = [pid, None]
        else:
            return request["start"]
        print(json.dumps(answer), flush=True)
    sys.exit()


def _run(args, env, cwd, log):
    os.setsid()
    with open(os.devnull) as nothing, open(log, "a") as output:
        for number, file in enumerate((nothing, output, output)):
            os.dup2(file.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.modules["mookao.cli.main"].main(args, prog_name="mookao")


if __name__ == "__main__":
    _import_code(sys.argv[1])
    _run(**_answer_requests())
