"""`mookao tournament`, as an organiser uses it."""

import json
import re
import socket
import subprocess
import sys
import tempfile

import psutil
import pytest

from mookao.cli.organiser import demo_server
from tests.cli.sheets import rows_of
from tests.support.processes import TIMEOUT, clean_environment, eventually, mookao
from tests.support.server import Caller, Server
from tests.support.tournaments import Event

ROSTER = "Zapisy;\nImię i nazwisko;E-mail\nŻaneta Łoś;z@example.com\n=1+1;x@example.com\n".encode("cp1250")
SHORT = ("--rules", "hand_size=8", "--rules", "max_moves=12")


@pytest.fixture
def nobody(monkeypatch):
    """A URL at which nothing listens. It stands in for the default one too."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}"
        monkeypatch.setattr(demo_server, "DEFAULT_URL", url)
        yield url


def create(run, server, *args, **env):
    printed = run("tournament", "create", "Klasa 3B", "--url", server.url, *SHORT, *args, **env)
    return re.search(r"tournament (t\d+_\w+)", printed)[1]


def test_a_teacher_with_no_token_goes_from_a_roster_to_a_verified_archive(run, server, tmp_path, nobody):
    (tmp_path / "zapisy.csv").write_bytes(ROSTER)
    options = ("--roster", "zapisy.csv", "--encoding", "cp1250", "--bot", "greedy", "--bot", "random")
    cup = create(run, server, *options, "--rounds", 1, "--games-per-table", 2, LANG="pl_PL.UTF-8")

    tokens = tmp_path / f"tokens-{cup}.csv"
    zaneta, formula = rows_of(tokens, ";")
    assert (zaneta["name"], formula["name"]) == ("Żaneta Łoś", "'=1+1")
    assert zaneta["join_link"] == f"{server.url}/?tournament={cup}#token={zaneta['token']}"
    assert [path.stat().st_mode & 0o077 for path in (tokens, *tmp_path.glob("home/**/*.json"))] == [0, 0]
    assert re.search(r"Żaneta Łoś +active +never", run("tournament", "entrants", cup))
    assert f"{cup}  Klasa 3B: registering, with 4 entered" in run("tournament", "list")

    assert "=1+1 is withdrawn." in run("tournament", "withdraw", cup, "=1+1")
    token = re.search(r"Token: (\S+)", run("tournament", "new-token", cup, "żaneta  łoś"))[1]
    Caller(server.url, zaneta["token"]).get("/v1/players/me", expect=401)
    run("tournament", "start", zaneta["join_link"])
    assert "paused" in run("tournament", "pause", cup)
    first = eventually(lambda: re.search(r"g\d+_\w+", run("tournament", "rounds", cup)))[0]
    run("tournament", "void", cup, first, "--reason", "Lost her token", "--replay")
    assert f"{first} (void)" in run("tournament", "rounds", cup)
    run("tournament", "resume", cup)
    player = Caller(server.url, token)
    for _ in range(2):
        player.play_out(eventually(lambda: player.turns()["turns"])[0]["game_id"])

    followed = run("tournament", "follow", cup)
    digest = server.anybody.get(f"/v1/tournaments/{cup}")["digest"]
    assert "Klasa 3B: finished, round 1 of 1, 2 of 2 games" in followed
    assert f"Digest: {digest}" in followed
    verified = run("verify", f"{cup}.json", "--digest", digest)
    assert f"voided the game {first}: Lost her token" in verified
    assert re.search(r"Żaneta Łoś \(\w+\): token replaced by the organiser", verified)
    run("tournament", "standings", cup, "--csv", "wyniki.csv")
    assert [row["games"] for row in rows_of(tmp_path / "wyniki.csv")] == ["2", "2", "2", "0"]


def test_an_ambiguous_roster_offers_its_columns_and_leaves_nothing(run, server, tmp_path):
    organiser = server.register()
    (tmp_path / "r.csv").write_text("Name,Team\nAla,Krowy\nOlek,Byki\n")
    command = (
        "tournament",
        "create",
        "Cup",
        "--roster",
        "r.csv",
        "--url",
        server.url,
        "--token",
        organiser.token,
    )

    assert re.search(r"--column B +Team", run(*command, expect=1))
    assert organiser.get("/v1/tournaments", mine="true")["items"] == []

    run(*command, "--column", "B", "--tokens", "t.csv")
    assert [row["name"] for row in rows_of(tmp_path / "t.csv")] == ["Krowy", "Byki"]
    assert not (tmp_path / "home").exists()


def test_a_file_of_tokens_is_never_written_over(run, server, tmp_path, nobody):
    cup = create(run, server)
    run("tournament", "enter", cup, "--name", "Ala", "--tokens", "t.csv")

    assert "Can't write t.csv" in run(
        "tournament", "enter", cup, "--name", "Ola", "--tokens", "t.csv", expect=1
    )
    assert "already entered" in run("tournament", "enter", cup, "--name", "ALA", expect=1)

    assert [row["name"] for row in rows_of(tmp_path / "t.csv")] == ["Ala"]
    assert [path.name for path in tmp_path.glob("*.csv")] == ["t.csv"]
    assert server.anybody.get(f"/v1/tournaments/{cup}")["entrant_count"] == 1


def test_a_kept_token_goes_only_to_the_server_that_gave_it(run, server, nobody):
    cup = create(run, server)
    other_name = server.url.replace("127.0.0.1", "localhost")
    assert "needs the organiser's token" in run(
        "tournament", "cancel", cup, "--yes", "--url", other_name, expect=1
    )
    assert "cancelled" in run("tournament", "cancel", cup, "--yes")


def test_mistakes_are_told_in_a_sentence(run, server, nobody, tmp_path):
    cup = Event(server).id
    assert "is not a tournament's id" in run("tournament", "start", "../players", expect=1)
    assert f"Can't reach {nobody}" in run("tournament", "standings", cup, "--url", nobody, expect=1)
    assert f"Can't reach {nobody}" in run("tournament", "demo", "--url", nobody, expect=1)
    assert "not a server's URL" in run("tournament", "standings", cup, "--url", "http://", expect=1)
    assert "2 to 6 seats" in run(
        "tournament", "create", "Cup", "--table-size", 7, "--url", server.url, expect=1
    )
    assert "no archive yet" in run("tournament", "archive", cup, "--url", server.url, expect=1)
    assert list(tmp_path.iterdir()) == []


def test_names_are_shown_as_text(run, server):
    event = Event(server)
    event.invite("[bold]Ala[/] :cow:")
    assert "[bold]Ala[/] :cow:" in run("tournament", "standings", event.id, "--url", server.url)


def test_a_terminal_gets_a_progress_bar_and_live_standings(server, tmp_path):
    event = Event(server, games_per_table=1)
    players = event.invite("Ala", "Olek")
    event.do("start")
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm", "PYTHONUTF8": "1"}
    with mookao("tournament", "follow", event.id, "--url", server.url, cwd=tmp_path, **terminal) as following:
        following.wait_until(lambda: all(seen in following.output for seen in ("━", "Olek")), "the live view")
        event.play(players)
        assert following.popen.wait(TIMEOUT) == 0
    assert json.loads((tmp_path / f"{event.id}.json").read_bytes()) == event.archive()


@pytest.mark.second_stage
def test_the_demo_starts_and_stops_a_server_when_none_is_running(nobody):
    program = "from mookao.cli import main; from mookao.cli.organiser import demo_server; "
    program += f"demo_server.DEFAULT_URL = {nobody!r}; main.main()"
    with tempfile.TemporaryDirectory() as folder:
        command, env = [sys.executable, "-c", program, "tournament", "demo"], clean_environment(TMPDIR=folder)
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=200, check=False)

        assert (done.returncode, done.stderr) == (0, "")
        assert "The archive holds: 240 games" in done.stdout
        assert re.search(r"\n +1 +\w+ \(greedy\)", done.stdout)
        assert [
            p for p in psutil.process_iter(["cmdline"]) if folder in " ".join(p.info["cmdline"] or ())
        ] == []


def test_an_afternoon_with_lunch_a_latecomer_and_one_who_returns(run, server, tmp_path):
    (tmp_path / "r.csv").write_text("Name\nAla\nOlek\n")
    options = ("--table-size", 2, "--parallel-games", 8, "--turn-seconds", 90, "--rated", "--late-entry")
    printed = run("tournament", "create", "Cup", "--url", server.url, "--roster", "r.csv", *options)
    assert printed.count("Warning: A game is not rated") == 1
    assert "one thread has 45 s for a move" in printed
    cup = re.search(r"tournament (t\d+_\w+)", printed)[1]
    run("tournament", "start", cup)
    assert "--stop-clocks" in run("tournament", "pause", cup)
    assert "paused with the clocks stopped" in run("tournament", "pause", cup, "--stop-clocks")
    assert "from the next round" in run("tournament", "enter", cup, "--name", "Iza", "--external-id", "7")
    assert "belongs to no club" in run("tournament", "enter", cup, "--all-members", expect=1)
    assert "Iza [7] is now Izabela." in run("tournament", "rename", cup, "7", "Izabela")
    assert re.search(r"Timeouts.*Izabela \*.*\* Few games", run("tournament", "standings", cup), re.DOTALL)

    run("tournament", "withdraw", cup, "Ala")
    void = ("tournament", "void", cup, re.search(r"g\d+_\w+", run("tournament", "rounds", cup))[0])
    refused = run(*void, "--reason", "Away", "--replay", expect=1)
    assert "Reinstate" in refused
    assert "will be replayed" not in refused
    assert "Ala plays again" in run("tournament", "reinstate", cup, "ala")
    assert "will be replayed" in run(*void, "--reason", "Away", "--replay")
    assert "clocks" not in run("tournament", "resume", cup)
    run("tournament", "cancel", cup, "--yes")


def test_links_that_are_passed_on_name_the_public_address(run, redis_server, tmp_path):
    (tmp_path / "names.txt").write_text("Ala Nowak\n")
    with Server(redis_server.url, role="web", MOOKAO_PUBLIC_URL="https://cards.example.org/3b") as server:
        printed = run("tournament", "create", "Cup", "--url", server.url, "--roster", "names.txt")
        cup = re.search(r"tournament (t\d+_\w+)", printed)[1]
        printed += run("tournament", "new-token", cup, "Ala Nowak")
    assert printed.count(f"https://cards.example.org/3b/?tournament={cup}") == 2


def test_standings_say_who_stayed_away_and_a_void_asks_for_a_replay_or_lots(run, server):
    event = Event(server, turn_seconds=0.1, max_timeouts=1)
    event.invite("Nieobecny"), event.add(bot="greedy"), event.run()
    printed = run("tournament", "standings", event.id, "--url", server.url)
    assert re.search(r"1 greedy +1\.000 .*2 Nieobecny +0\.000 .*stays away", printed, re.DOTALL)

    final = Event(server, format="knockout", games_per_table=1)
    final.invite("Ala", "Olek"), final.do("start")
    where = ("--url", server.url, "--token", final.organiser.token)
    void = ("tournament", "void", final.id, final.wait_for_games(1)[0], "--reason", "Power cut", *where)
    assert "Add --replay or --draw-lots." in run(*void, expect=1)
    run(*void, "--draw-lots")
    final.wait_for()
    assert re.search(r"1 (Ala|Olek) \(by lot\)", run("tournament", "standings", final.id, *where))
