"""`mookao club`, as a lecturer uses it."""

import re

import pytest

from mookao_sdk import Client
from tests.cli.sheets import rows_of
from tests.support.processes import eventually
from tests.support.server import Caller, Server

NAMES = ["Ala Nowak", "Jan Żuk", "Jan Żuk", "=1+1", "Iza Kot", "Olek Bąk"]


@pytest.fixture
def class_list(tmp_path):
    """Writes the first so many students, with numbers from 001, and one who is struck off."""

    def write(size):
        rows = [f"{number:03};{name};aktywny" for number, name in enumerate(NAMES[:size], 1)]
        lines = ["Nr albumu;Imię i nazwisko;Status", "099;Ewa Lis;skreślona", *rows]
        (tmp_path / "class.csv").write_bytes("\n".join(lines).encode("cp1250"))
        return "--roster", "class.csv", "--encoding", "cp1250", "--id-column", "Nr albumu"

    return write


@pytest.fixture
def club(run, server, class_list):
    printed = run("club", "create", "Algorytmy", *class_list(4), "--tokens", "first.csv", "--url", server.url)
    assert "Left out row 2, Ewa Lis: " in printed
    return id_in(printed)


def id_in(printed):
    return re.search(r"Created the \w+ (\w+)", printed)[1]


def test_a_class_is_uploaded_once_and_graded_by_student_number(run, server, tmp_path, club, class_list):
    assert "It would add 2:\n  Iza Kot [005]" in run("club", "add", club, *class_list(6), "--dry-run")
    added = run("club", "add", club, *class_list(6), "--tokens", "second.csv")
    assert "Members added: 2." in added
    assert "Left out: 4 who are members already." in added
    handed_out = [*rows_of(tmp_path / "first.csv"), *rows_of(tmp_path / "second.csv")]
    tokens = {row["external_id"]: row["token"] for row in handed_out}
    assert list(tokens) == ["001", "002", "003", "004", "005", "006"]

    options = ("--table-size", 2, "--rounds", 1, "--games-per-table", 1, "--rated")
    created = run("tournament", "create", "Lab 1", "--club", club, *options)
    assert "Members entered: 6." in created
    run("tournament", "start", cup := id_in(created))
    eventually(lambda: run("tournament", "rounds", cup).count(" g") == 3, "the games")
    losers = set()
    for game_id in re.findall(r"g\d+_\w+", run("tournament", "rounds", cup)):
        seated = server.anybody.game(game_id)["seats"][0]["player_id"]
        losers.add(number := next(number for number, token in tokens.items() if token.startswith(seated)))
        with Client(server.url, tokens[number]) as student:
            student.make_move(game_id, {"type": "resign"})
    assert "Lab 1: finished" in run("tournament", "follow", cup)

    run("tournament", "standings", cup, "--csv", "grades.csv")
    grades = {row["external_id"]: (row["wins"], row["timeouts"]) for row in rows_of(tmp_path / "grades.csv")}
    assert grades == {number: ("0" if number in losers else "1", "0") for number in tokens}
    eventually(lambda: run("club", "leaderboard", club).count(" 00") == 6, "the ratings")
    run("club", "leaderboard", club, "--csv", "ratings.csv")
    assert {row["external_id"] for row in rows_of(tmp_path / "ratings.csv")[3:]} == losers
    eventually(lambda: "Saved 3 games" in run("export", "games.csv", "--club-id", club), "the history")
    assert f"{cup}  Lab 1: finished" in run("club", "show", club)
    assert sorted(tmp_path.glob("tokens-*")) == []

    asked = run("club", "delete", club, expect=1)
    for count in ("archives: 1 (0 not over)", "Ended games: 3", "external ids: 7", "tokens: 6"):
        assert count in asked
    assert "Algorytmy: 7 members (you: admin)" in run("club", "list")
    run("club", "delete", club, "--yes")
    assert club not in run("club", "list")


def test_a_roster_in_a_clubs_tournament_gives_tokens_only_to_the_new(run, tmp_path, club, class_list):
    created = run("tournament", "create", "Lab", "--club", club, *class_list(2))
    assert "Members entered: 2. They keep their tokens." in created
    assert sorted(tmp_path.glob("tokens-*")) == []
    cup = id_in(created)
    assert "It would enter 3:" in run("tournament", "enter", cup, *class_list(5), "--dry-run")
    assert "no member 'Nobody'" in run(
        "tournament", "enter", cup, "--member", "003", "--member", "Nobody", expect=1
    )
    assert "Jan Żuk [003] is entered." in run("tournament", "enter", cup, "--member", "003")
    assert "[003] was entered already." in run("tournament", "enter", cup, "--member", "003")
    assert "New members entered: 1." in run("tournament", "enter", cup, *class_list(5))
    assert [row["external_id"] for row in rows_of(tmp_path / f"tokens-{cup}.csv")] == ["005"]
    assert "Members entered: 0." in run("tournament", "enter", cup, "--all-members")
    assert "Jan Żuk (3) [003]" in run("tournament", "withdraw", cup, "Jan Żuk", expect=1)
    assert "For Ala Nowak [001] alone" in run("tournament", "new-token", cup, "001")
    for nobody in (["--no-members"], ["--entry", "open"]):
        assert "entered" not in run("tournament", "create", "Lab", "--club", club, *nobody)


def test_an_admin_looks_after_members(run, server, tmp_path, club):
    assert re.search(
        r"u_\w+  Jan Żuk \[002\]\n  u_\w+  Jan Żuk \[003\]", run("club", "suspend", club, "jan żuk", expect=1)
    )
    run("club", "suspend", club, "002")
    run("club", "set", club, "003", "--name", "Jan Żuk II", "--external-id", "033")
    run("club", "promote", club, "ala nowak")
    assert re.search(r"Jan Żuk +002 +suspended +never", run("club", "members", club))
    run("club", "unsuspend", club, "002")
    run("club", "demote", club, "001")
    removed = run("club", "remove", club, "=1+1", "--yes").split()[-1]
    run("club", "add", club, "--player-id", removed, "--external-id", "004")
    assert "give --external-id" in run("club", "add", club, "--name", "ALA NOWAK", expect=1)
    assert "named like a member" in run("club", "add", club, "--name", "Ala Nowak", "--external-id", "7")

    old_link, olek = re.search(r"http\S+", run("club", "invite", club))[0], server.register("Olek")
    link = re.search(r"http\S+", run("club", "invite", club, "--renew"))[0]
    assert "may have been renewed" in run("club", "join", old_link, "--token", olek.token, expect=1)
    assert "Olek is a member of Algorytmy." in run("club", "join", link, "--token", olek.token)
    for command in ("invite", "delete"):
        assert "Only an admin" in run("club", command, club, "--token", olek.token, expect=1)

    token = re.search(r"Token: (\S+)", run("club", "new-token", club, "001"))[1]
    assert Caller(server.url, token).get("/v1/players/me")["name"] == "Ala Nowak"
    run("club", "new-token", club, "Admin")  # the kept one is replaced too
    run("club", "members", club, "--csv", "members.csv")
    assert [
        (m["name"], m["external_id"], m["role"], m["suspended"]) for m in rows_of(tmp_path / "members.csv")
    ] == [
        ("Admin", "", "admin", "0"),
        ("Ala Nowak", "001", "member", "0"),
        ("Jan Żuk", "002", "member", "0"),
        ("Jan Żuk II", "033", "member", "0"),
        ("'=1+1", "004", "member", "0"),
        ("Ala Nowak", "7", "member", "0"),
        ("Olek", "", "member", "0"),
    ]


def test_mistakes_are_told_and_leave_no_club(run, server, tmp_path, class_list, club):
    admin = server.register()
    create = ("club", "create", "Class", "--url", server.url, "--token", admin.token, *class_list(4)[:4])
    assert re.search(r"--id-column A +Nr albumu", run(*create, "--id-column", "Indeks", expect=1))
    assert "different people, --id-column" in run(*create, "--id-column", "", expect=1)
    assert "Can't write first.csv" in run(*create, "--id-column", "A", "--tokens", "first.csv", expect=1)
    assert re.search(r"Row 1 .* UTF-8\. .*--encoding cp1250", run(*create[:-2], expect=1))
    assert '"polish" is not an encoding' in run(*create[:-1], "polish", expect=1)
    assert admin.get("/v1/clubs")["items"] == []
    assert "need --roster" in run("club", "add", club, "--name", "Ola", "--encoding", "cp1250", expect=2)
    assert "needs --roster" in run("club", "add", club, "--name", "Ola", "--dry-run", expect=2)

    next(tmp_path.glob("home/**/clubs/*.json")).unlink()
    for command in (("club", "members", club), ("tournament", "create", "Cup", "--club", club)):
        assert "give --token" in run(*command, "--url", server.url, expect=1)


def test_a_server_with_no_database_says_so(run, redis_server):
    with Server(redis_server.url, role="web") as server:
        assert "database" in run("club", "create", "Class", "--url", server.url, expect=1)
