"""`mookao-bot submit` and `--ladder`, and the SDK's methods for ladders and hosts."""

import io
import os
import zipfile

import pytest

from mookao_sdk import Client, cli
from mookao_sdk.bots.packing import pack
from mookao_sdk.bots.python.errors import NoSuchBot
from tests.support.clubs import Club
from tests.support.lab import FIRST_MOVE, write_bot
from tests.support.processes import eventually
from tests.support.sdk import mookao_bot, run_to_end


def test_a_folder_is_packed_without_its_secrets_and_the_same_each_time(tmp_path):
    for name in ("bot.py", "dane/żółw.txt", ".env", ".git/HEAD", "venv/pyvenv.cfg", "__pycache__/bot.pyc"):
        write_bot((tmp_path / name).parent, name=os.path.basename(name))
    packed = pack(tmp_path)
    os.utime(tmp_path / "bot.py", (0, 0))
    assert (zipfile.ZipFile(io.BytesIO(packed)).namelist(), pack(tmp_path)) == (
        ["bot.py", "dane/żółw.txt"],
        packed,
    )
    (tmp_path / "dane/key").symlink_to(__file__)
    for path, cause in (
        ("", "leads out of the bot's folder"),
        ("dane/żółw.txt", "a `run` script"),
        ("x.py", "no file"),
    ):
        with pytest.raises(NoSuchBot, match=cause):
            pack(tmp_path / path)


def test_submit_asks_which_club_only_if_there_are_several(server, tmp_path):
    ala, clubs = server.register(), [Club(server), Club(server)]
    words = ["submit", write_bot(tmp_path), "--url", server.url, "--token", ala.token, "--no-wait"]
    for club in clubs:
        club.join(ala)
    status, printed = run_to_end(mookao_bot(*words))
    assert (status, [club.id in printed for club in clubs]) == (1, [True, True])
    assert run_to_end(mookao_bot(*words, "--club", clubs[1].id))[0] == 0
    sent = [[one["file_name"] for one in ala.get(f"{club.path}/submissions")["items"]] for club in clubs]
    assert sent == [[], ["bot.py"]]
    clubs[0].admin.patch(clubs[0].path, {"submissions_close_at": "2026-01-31T19:00:00Z"})
    _, printed = run_to_end(mookao_bot(*words, "--club", clubs[0].id, TZ="CET-1"))
    assert "closed at 2026-01-31 20:00 CET." in printed


def test_a_bot_that_is_called_submit_still_plays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli._is_submit(["submit", "--token", "x"])
    write_bot(tmp_path, name="submit.py")
    assert (cli._is_submit(["submit", "--token", "x"]), cli._is_submit(["submit", "bot.py"])) == (False, True)


def test_a_version_changes_with_the_bots_own_modules_and_with_nothing_else(server, new_ladder, tmp_path):
    ladder = new_ladder()
    ladder.set(status="paused")
    ala = ladder.club.add("Ala")
    write_bot(tmp_path, f"import tactics\n{FIRST_MOVE}")
    for name, source, versions in (("tactics.py", "", 1), ("notes.py", "x", 1), ("tactics.py", "x = 1", 2)):
        write_bot(tmp_path, source, name)
        words = ["bot.py", "--ladder", ladder.id, "--url", server.url, "--token", ala.token]
        with mookao_bot(*words, cwd=tmp_path) as bot:
            bot.wait_until(lambda: "On the ladder" in bot.output, "it to enter")
        assert len(ladder.versions(ala)) == versions


def test_a_ladder_and_its_host_through_the_sdk(server):
    admin = Client.register(server.url, "Dr Nowak")
    club = admin.create_club("Algorytmy")["id"]
    ladder = admin.create_ladder(club, "Zima", "mookao", games_per_version=1)["id"]
    host = Client(server.url, admin.create_host_token(club)["token"])
    sent = admin.create_submission(club, b"x = 1")["id"]
    assert host.get_submission_file(club, sent) == b"x = 1"
    host.report_check(club, sent, True, "Fine.")
    assert host.check_in_host(club, "run", 1)["to_enter"] == {ladder: [sent]}
    assert host.enter_ladder(ladder, submission_id=sent)["hosted"]
    [hand] = eventually(
        lambda: host.check_in_host(club, "run", 1, ready={sent: 1}) and host.take_turns(wait=1)["turns"]
    )
    host.take_turns(
        [{"game_id": hand["game_id"], "turn_token": hand["turn_token"], "move": {"type": "resign"}}]
    )
    assert host.send_bot_logs(club, [{"game_id": hand["game_id"], "seat": hand["seat"], "text": "Moo"}]) == {
        "refused": []
    }
    assert admin.get_bot_log(hand["game_id"])["text"] == "Moo"
    eventually(lambda: next(admin.list_versions(ladder))["games"])
    assert [row["name"] for row in admin.list_ladder_standings(ladder, page_size=1)] == ["greedy", "Dr Nowak"]
    assert [row["opponents"][0]["score"] for row in admin.list_crosstable(ladder, page_size=1)] == [1, 0]
    assert b";Dr Nowak;" in admin.get_ladder_standings_csv(ladder, delimiter="semicolon")
    assert [admin.get_submission(club, sent)] == list(admin.list_submissions(club, status="active"))
    admin.leave_ladder(ladder), admin.delete_submission(club, sent), admin.delete_host_token(club)
    admin.update_ladder(ladder, status="finished")
    eventually(lambda: admin.get_ladder(ladder)["final"])
    assert (
        [admin.update_ladder(ladder, status="finished")]
        == [admin.get_ladder(ladder)]
        == list(admin.list_ladders(club))
    )
    admin.delete_ladder(ladder)
    assert list(admin.list_ladders(club)) == list(admin.list_submissions(club)) == []
