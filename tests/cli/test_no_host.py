"""Whatever shows a club, or its ladder or tournament, says when its bots wait for a host."""

import re

import pytest
from click.testing import CliRunner

from mookao.cli.main import main
from tests.support.clubs import Club
from tests.support.ladders import Host, Ladder, hand_in

WARNING = "Warning: No host is running, so the bots of "


@pytest.fixture
def stderr_of(run, tmp_path):
    """Runs a command as `run` does, and checks that the warning isn't in its output proper."""

    def stderr_of(*args, token=None):
        env = {"XDG_CONFIG_HOME": str(tmp_path / "home"), "HOME": str(tmp_path / "home")}
        env |= {"MOOKAO_TOKEN": token, "MOOKAO_URL": None, "MOOKAO_COMMAND": None}
        result = CliRunner().invoke(main, args, env=env, catch_exceptions=False)
        assert (result.exit_code, "No host" in result.stdout) == (0, False), result.output
        return result.stderr

    return stderr_of


def test_every_command_says_it_once_and_only_while_bots_wait(server, stderr_of):
    ladder = Ladder(server)
    club, cup = ladder.club, ladder.club.event()
    ala, flags = club.add("Ala"), ("--url", server.url)
    ladder.enter(ala)
    commands = [
        ("club", "list"),
        *(("club", name, club.id) for name in ("show", "members", "leaderboard", "submissions")),
        ("ladder", "create", "Lato", "--club", club.id),
        ("ladder", "list", club.id),
        *(("ladder", name, ladder.id) for name in ("standings", "crosstable", "pause")),
        ("ladder", "versions", ladder.id, "Ala"),
        ("tournament", "list"),
        *(("tournament", name, cup.id) for name in ("standings", "entrants", "rounds")),
    ]

    def said(*command):
        return stderr_of(*command, *flags, token=club.admin.token)

    assert said("club", "show", club.id) == ""
    submission = hand_in(club, ala, "source")
    wanted = f"{WARNING}Algorytmy wait. To play them, run: mookao host --club {club.id} --url {server.url}\n"
    assert [command for command in commands if said(*command) != wanted] == []

    (host := Host(club)).report(submission)  # and now a tournament has a warning of its own
    assert said("tournament", "create", "Finał", "--club", club.id).count("host is") == 1
    assert said("ladder", "finish", ladder.id).count(wanted) == 1
    for_a_member = stderr_of("club", "show", club.id, *flags, token=ala.token)
    assert re.search(r"an admin runs: mookao host .* --token AN_ADMINS_TOKEN\n", for_a_member)
    assert "--token AN_ADMINS_TOKEN" in stderr_of(
        "club", "show", club.id, *flags, "--token", club.admin.token
    )
    host.check_in()
    shown = club.admin.get(club.path)
    assert shown["needs_host"] != shown["host_online"]
    assert said("club", "delete", club.id, "--yes") == ""


def test_the_command_needs_no_flags_where_the_clubs_token_is_kept(server, run, stderr_of):
    club_id = re.search(r"the club (\w+)", made := run("club", "create", "Klasa", "--url", server.url))[1]
    club = Club.existing(server, None, club_id)
    club.invite_code = re.search(r"invite=(\w+)", made)[1]
    club.join(ala := server.register())
    hand_in(club, ala, "source")
    assert stderr_of("club", "list").endswith(f"run: mookao host --club {club_id}\n")
