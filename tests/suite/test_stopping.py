"""However a run of the tests ends, nothing that it started stays behind."""

import os
import signal
import sys
from contextlib import suppress

import psutil
import pytest

from tests.support.processes import TIMEOUT, Process, clean_environment, eventually, is_gone
from tests.support.sdk import ROOT

NEVER_ENDS = """
import os, pathlib, subprocess, time
from tests.support.server import Server

def test_it(redis_server):
    Server(redis_server.url).start()
    Server(data_dir="data").start()
    subprocess.Popen(["sleep", "600"], start_new_session=True)
    pathlib.Path(f"worker-{os.getpid()}").touch()
    time.sleep(600)
"""
# A shell's background job ignores Ctrl-C, and passes that on.
PYTEST = "import signal as s, pytest; s.signal(s.SIGINT, s.default_int_handler); pytest.console_main()"


@pytest.mark.second_stage
@pytest.mark.parametrize("how", ["Ctrl-C", "SIGTERM", "a worker dies"])
def test_nothing_stays_behind(tmp_path, how):
    (tmp_path / "test_it.py").write_text(NEVER_ENDS)
    words = ["-p", "tests.conftest", "-p", "xdist", "-n1", "--basetemp", tmp_path / "temp"]
    env = clean_environment(PYTHONPATH=str(ROOT), PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    with Process([sys.executable, "-c", PYTEST, *words], env, tmp_path) as run:
        run.wait_until(lambda: list(tmp_path.glob("worker-*")), "its servers", seconds=2 * TIMEOUT)
        [sign] = tmp_path.glob("worker-*")
        worker = psutil.Process(int(sign.name.removeprefix("worker-")))
        started = worker.children(recursive=True)
        assert len(started) > 10
        try:
            if how == "Ctrl-C":
                os.killpg(run.popen.pid, signal.SIGINT)
            elif how == "SIGTERM":
                run.popen.terminate()
            else:
                worker.kill()
            eventually(lambda: all(map(is_gone, [worker, *started])), "all that it started to go")
        finally:
            for process in started:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
