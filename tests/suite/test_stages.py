"""Every test is in one stage, and naming tests runs them whatever their stage."""

import sys

import pytest

from tests.support.processes import clean_environment, output_of
from tests.support.sdk import ROOT

TESTS = """
import pytest

@pytest.fixture
def postgres(): ...
@pytest.fixture
def site(postgres): ...

def test_plain(): ...
def test_by_fixture(site): ...
@pytest.mark.parametrize("kind", ["redis_server", "redis_cluster"])
def test_by_parameter(kind): ...
@pytest.mark.second_stage
def test_by_mark(): ...
"""
FIRST = {"test_plain", "test_by_parameter[redis_server]"}
SECOND = {"test_by_fixture", "test_by_parameter[redis_cluster]", "test_by_mark"}


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("", FIRST),
        ("--stage 2", SECOND),
        ("test_it.py", FIRST | SECOND),
        ("test_it.py --stage 1", FIRST),
        ("-k by_mark", {"test_by_mark"}),
    ],
)
def test_what_is_run(tmp_path, words, wanted):
    (tmp_path / "test_it.py").write_text(TESTS)
    env = clean_environment(PYTHONPATH=str(ROOT), PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    command = [sys.executable, "-m", "pytest", "-p", "tests.support.stages", "--collect-only", "-q"]
    listed = output_of(*command, *words.split(), env=env, cwd=tmp_path).splitlines()
    assert {line.removeprefix("test_it.py::") for line in listed if line.startswith("test_it.py::")} == wanted
