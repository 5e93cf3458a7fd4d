import os
import sys
from pathlib import Path

import pytest

from tests.support.manual import DEFAULT_URL
from tests.support.processes import clean_environment, output_of


@pytest.fixture
def paste(server, tmp_path):
    """Runs a block in a folder that has the checkout's `./run` and `.venv`, against the tests' server."""
    (tmp_path / ".venv").symlink_to(Path(sys.executable).parents[1])
    (tmp_path / "run").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m mookao "$@"\n')
    (tmp_path / "run").chmod(0o755)
    env = clean_environment(MOOKAO_URL=server.url, HOME=str(tmp_path), XDG_CONFIG_HOME=str(tmp_path))
    env["PATH"] += f"{os.pathsep}{Path(sys.executable).parent}"

    def paste(text, language="sh", **variables):
        command = [sys.executable, "-c"] if language == "python" else ["bash", "-euo", "pipefail", "-c"]
        # A block may hold many commands, so only the test's own time limit bounds it.
        return output_of(*command, text.replace(DEFAULT_URL, server.url), cwd=tmp_path, env=env | variables)

    paste.environment = env
    return paste
