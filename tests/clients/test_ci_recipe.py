"""The manual's way to test an integration, run as it is printed."""

import re
import sys

import psutil
import pytest

from tests.support.manual import blocks
from tests.support.processes import TIMEOUT, Process, clean_environment, program

pytestmark = pytest.mark.second_stage


def test_it_tests_on_a_server_of_its_own_and_leaves_nothing(tmp_path):
    program("node")
    [script] = blocks("docs/integrating.md#testing-in-ci", "sh")
    [tests] = blocks("docs/integrating.md#testing-in-ci", "js")
    (tmp_path / "run").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m mookao "$@"\n')
    (tmp_path / "run").chmod(0o755)
    (tmp_path / "game.test.mjs").write_text(tests)
    (scratch := tmp_path / "tmp").mkdir()
    # A site's CI often has a Redis of its own, which must be left alone.
    env = clean_environment(TMPDIR=str(scratch), REDIS_URL=f"unix://{tmp_path}/the-sites-own")

    with Process(["bash", "-eo", "pipefail", "-c", script], env, tmp_path) as job:
        assert job.popen.wait(TIMEOUT) == 0, job.output
        assert re.search(r"\bpass 2\b", job.output)
        commands = [" ".join(one.info["cmdline"] or ()) for one in psutil.process_iter(["cmdline"])]
        assert [command for command in commands if str(scratch) in command] == []
    assert list(scratch.iterdir()) == []
