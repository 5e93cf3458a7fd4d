"""What the manual tells a reader to paste, pasted."""

import datetime
import json
import re

from tests.support.history import ended_game, into_history
from tests.support.manual import blocks, page
from tests.support.processes import program
from tests.support.server import Caller
from tests.uploads.test_rosters import xlsx

MANAGED_PLAYERS = "docs/integrating.md#one-token-for-all-your-users"


def test_the_sdks_example_plays_a_game(paste):
    assert "'places'" in paste(blocks("sdk/README.md", "python")[0], "python")


def test_the_sdks_example_enters_a_class(paste, tmp_path):
    (tmp_path / "class.csv").write_text("Student number,Name\n01,Ala Nowak\n02,Jan Lis\n")
    printed = paste(blocks("sdk/README.md", "python")[1], "python")
    assert re.fullmatch(r"01 \S+#token=\S+\n02 \S+\n2 entered\n", printed)


def test_the_sdks_example_plays_on_the_live_connection(paste):
    assert "'places'" in paste(blocks("sdk/README.md", "python")[3], "python")


def test_your_first_bot(paste, tmp_path):
    for heading in ("your-first-bot", "remembering"):
        [source] = blocks(f"docs/bots.md#{heading}", "python")
        (tmp_path / source.split()[1]).write_text(source)
    first = paste(*blocks("docs/bots.md#your-first-bot", "sh"))
    assert re.search(r"10 games of mookao.*Won \d+ of 10\.", first, re.DOTALL)
    watcher = paste(*blocks("docs/bots.md#remembering", "sh"))
    assert len(re.findall(r"The others drew \d+", watcher)) == 2
    places = paste(*blocks("docs/bots.md#playing-on-a-server", "python"), "python")
    assert [len(json.loads(line)) for line in places.splitlines()] == [3] * 10


def test_a_game_with_curl(paste):
    program("curl"), program("jq")
    [loop] = blocks("docs/api.md#many-games-at-once", "sh")
    printed = paste("".join(blocks("docs/api.md#a-game-with-curl", "sh")) + loop)
    for words in ('"reason": "cannot_pass"', '"replayed":false', '"replayed":true', '"type":"finished"'):
        assert words in printed
    assert re.search(r'The record holds.*"turns":\[\]', printed, re.DOTALL)


def test_the_integration_hears_of_a_turn(paste):
    [line] = paste(*blocks(MANAGED_PLAYERS, "python"), "python").splitlines()
    assert "in room 42 may play [{'type'" in line


def test_the_organisers_commands_are_real_ones(paste, tmp_path):
    (tmp_path / "zapisy.xlsx").write_bytes(xlsx([["Imię i nazwisko"], ["Ala Nowak"], ["Olek Bąk"]]))
    create, weekly = [block for block in blocks("docs/tournaments.md", "sh") if " create " in block]
    next_month = datetime.date.today() + datetime.timedelta(days=30)
    printed = paste(re.sub(r"\d{4}-\d\d-\d\d", str(next_month), weekly))
    assert re.search(
        f"starts at {next_month} 20:00 CES?T, and every week. Check-in opens at .* 19:30", printed
    )
    cup = re.search(r"tournament (t\d+_\w+)", paste(create))[1]
    assert "Olek Bąk" in (tmp_path / f"tokens-{cup}.csv").read_text("utf-8-sig")
    named = set(re.findall(r"`(?:\./run tournament )?([a-z-]+) ID", page("docs/tournaments.md")))
    assert len(named) >= 10
    assert named <= set(re.findall(r"^  ([a-z-]+) ", paste("./run tournament --help"), re.MULTILINE))


def test_history_is_exported_and_opened_in_duckdb(paste, server):
    ala, olek = server.register("Ala Nowak"), server.register("Olek Bąk")
    into_history(server, ended_game(server, [ala, olek]), ended_game(server, [ala, olek], ruleset="mookao"))
    paste(*blocks("docs/records.md#history", "sh"), MOOKAO_TOKEN=ala.token)
    printed = paste(*blocks("docs/records.md#history", "python"), "python")
    for row in ("Ala Nowak +│ +2 │ +2 ", "Olek Bąk +│ +2 │ +0 ", "mookao +│ +1 "):
        assert re.search(row, printed)


def test_a_user_is_given_their_data(paste, server, tmp_path):
    program("curl")
    site = server.register("My site")
    kasia = site.manage("Kasia")
    [game_id] = into_history(server, ended_game(server, [kasia, site]))
    [saving] = blocks("docs/records.md#when-a-user-asks-for-their-data", "sh")
    paste(saving, MOOKAO_TOKEN=site.token, ID=kasia.id)
    saved = {file.stem: json.loads(file.read_text()) for file in tmp_path.glob("*json")}
    assert (saved["profile"]["name"], saved["stats"]["items"][0]["wins"]) == ("Kasia", 1)
    assert (saved["their-games"]["game_id"], saved["tournaments"]["items"]) == (game_id, [])


def test_the_asyncio_example_follows_the_game_that_it_plays(paste):
    assert re.search(r"\nfinished\n\{'places'", paste(blocks("sdk/README.md", "python")[2], "python"))


def test_a_site_is_given_a_frame_with_a_token_that_plays(paste, server):
    steps = MANAGED_PLAYERS, "docs/integrating.md#the-table-in-your-site"
    frame = paste("".join(blocks(step, "python")[0] for step in steps), "python")
    game_id, token = re.search(r'src=".*/\?game=(\w+)&embed#token=(.*?)"', frame).groups()
    assert Caller(server.url, token).hand(game_id)["status"] == "playing"
