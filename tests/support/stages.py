"""A pytest plugin: which stage each test is in, and how a stage is shared among xdist's workers."""

import pytest
from xdist.scheduler import LoadFileScheduling

# A test is in the second stage if it has one of these as a fixture or a parameter, or has one of the marks.
SECOND_STAGE_PARTS = {
    "cluster_server",
    "docker_compose",
    "hook_cluster",
    "own_postgres",
    "postgres",
    "redis_cluster",
    "valkey",
}
SECOND_STAGE_MARKS = ("second_stage", "downloads")
BROWSER_TESTS = "tests/web/"
# Long jobs start first and short ones fill the end, so that no worker is left working alone.
FIRST = (BROWSER_TESTS, "tests/engine/test_learning.py")
LAST = ("tests/competition/", "tests/rules/", "tests/store/", "tests/text/", "tests/uploads/")


def pytest_addoption(parser):
    about = "1 is one Redis and SQLite, and 2 the rest. Default: 1, but all with a path, -k or --lf"
    parser.addoption("--stage", choices=("1", "2", "all"), help=about)


def chosen_stage(config):
    are_named = config.args_source == config.ArgsSource.ARGS
    are_chosen = are_named or config.getoption("keyword") or config.getoption("lf", False)
    return config.getoption("stage") or ("all" if are_chosen else "1")


def stage_of(item):
    values = item.callspec.params.values() if hasattr(item, "callspec") else ()
    parts = {*item.fixturenames, *(value for value in values if isinstance(value, str))}
    return "2" if parts & SECOND_STAGE_PARTS or any(map(item.get_closest_marker, SECOND_STAGE_MARKS)) else "1"


def pytest_collection_modifyitems(config, items):
    if (stage := chosen_stage(config)) != "all":
        config.hook.pytest_deselected(items=[item for item in items if stage_of(item) != stage])
        items[:] = [item for item in items if stage_of(item) == stage]
    items.sort(key=lambda item: item.nodeid.startswith(LAST) - item.nodeid.startswith(FIRST))


def pytest_terminal_summary(terminalreporter, config):
    if (stage := chosen_stage(config)) != "all":
        other = {"1": "2", "2": "1"}[stage]
        terminalreporter.line(f"This was stage {stage}. For the other tests: ./run test --stage {other}")


class ByFile(LoadFileScheduling):
    """A file's tests go to one worker, so its servers start once. So do the browser's, for one Chromium."""

    def _split_scope(self, nodeid):
        return BROWSER_TESTS if nodeid.startswith(BROWSER_TESTS) else super()._split_scope(nodeid)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    return ByFile(config, log) if config.getoption("dist") == "loadfile" else None
