import pytest
from click.testing import CliRunner

from mookao.cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in an empty folder, for a user with no settings, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    home = {"HOME": str(tmp_path / "home"), "XDG_CONFIG_HOME": str(tmp_path / "home")}
    unset = dict.fromkeys(("MOOKAO_URL", "MOOKAO_TOKEN", "MOOKAO_COMMAND", "LC_ALL", "LC_NUMERIC", "LANG"))

    def run(*args, expect=0, **env):
        result = CliRunner().invoke(
            main, list(map(str, args)), env=unset | home | env, catch_exceptions=False
        )
        assert result.exit_code == expect, result.output
        return result.output

    return run
