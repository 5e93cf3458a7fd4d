import gzip
import json
import shutil
import signal
from pathlib import Path

import psutil
import pytest

from tests.support.lab import interruptible, run, run_json, write_bot
from tests.support.processes import eventually, is_gone

pytestmark = pytest.mark.second_stage

FORMATS = Path(__file__).parents[2] / "formats"
QUICK = ("--effort", 100, "--jobs", 1)


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    """Twelve games of a bot that plays one card at a time."""
    folder = tmp_path_factory.mktemp("review")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        write_bot(folder, name="first.py")
        run_json("arena", "first.py", "greedy", "--games", 12, "--seed", 1, "--jobs", 1, "--records", "games")
    return folder / "games"


def test_a_folder_shows_the_costliest_decisions_and_a_habit_with_any_number_of_jobs(games):
    review = run_json("review", games, "--player", "first.py", "--effort", 250, "--jobs", 2)
    losses = [decision["loss"] for decision in review["decisions"]]
    assert losses == sorted(losses, reverse=True)
    assert {game["seat"] for game in review["games"]} == {0, 1}
    for decision in review["decisions"]:
        record = json.loads(Path(decision["file"]).read_text())
        made = record["moves"][decision["number"] - 1]
        assert (record["game_id"], made["move"]) == (decision["game_id"], decision["played"])
        assert record["seats"][made["seat"]]["name"] == "first.py"
        assert decision["loss_interval"][0] <= decision["loss"] <= decision["loss_interval"][1]
    assert (review["habits"][0]["kind"], review["habits"][0]["may_be_luck"]) == ("too_few", False)
    assert run_json("review", games, "--player", "first.py", "--effort", 250, "--jobs", 1) == review


def test_the_text_has_as_many_mistakes_as_asked_for_and_names_players_if_there_are_several(games):
    printed = run("review", games, "--top", 2, *QUICK).stdout
    assert printed.count("Played:") == printed.count("Best:") == 2
    assert "first.py   played too few cards" in printed
    assert "of 12 games" in printed


def test_an_export_reads_as_its_records_do_and_a_game_counts_once(games, tmp_path):
    files = sorted(games.iterdir())[:2]
    with gzip.open(tmp_path / "all.ndjson.gz", "wt", encoding="utf-8") as export:
        export.writelines(file.read_text() + "\n" for file in files)
    shutil.copy(files[0], tmp_path / "copy.json")
    (tmp_path / "results.json").write_text("[]")
    (tmp_path / "._copy.json").write_bytes(b"\0\5")
    done = run("review", tmp_path, "--seat", 1, "--json", *QUICK)
    assert done.stderr.strip() == f"{tmp_path / 'results.json'} is not a record, and is left out."

    def losses(review):
        return [
            (decision["game_id"], decision["number"], decision["loss"]) for decision in review["decisions"]
        ]

    assert losses(json.loads(done.stdout)) == losses(
        run_json("review", games, "--seat", 1, "--games", 2, *QUICK)
    )


@pytest.mark.parametrize("name", ["record-1.json", "record-3-stand-in.json", "archive-2.json"])
def test_what_a_release_saved_is_reviewed(name):
    review = run_json("review", FORMATS / name, "--seat", 0, "--games", 1, *QUICK)
    assert len(review["games"]) == 1
    assert review["games"][0]["chances"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (
            ("--player", "frist.py"),
            "no game here has a move of 'frist.py'. the players are: 'first.py', 'greedy'",
        ),
        (("--seat", 2), "a move of seat 2"),
        (("--seat", 0, "--player", "greedy"), "not both"),
        (("--html", "game-000001.json"), "such as review.html"),
        (("nowhere",), "does not exist"),
    ],
)
def test_mistakes_are_named(games, flags, words):
    refused = run("review", games, *flags)
    assert (refused.exit_code != 0, refused.stdout) == (True, "")
    assert words in refused.stderr.lower()


def test_a_bad_file_is_named_before_any_work(games, tmp_path):
    assert "holds no records" in run("review", tmp_path).stderr
    record = json.loads((games / "game-000001.json").read_text())
    (tmp_path / "forged.json").write_text(json.dumps(record | {"seed": "another"}))
    assert f"{tmp_path / 'forged.json'}: " in run("review", games, tmp_path).stderr
    (tmp_path / "cut.ndjson").write_text(f"{json.dumps(record)}\n{json.dumps(record)[:99]}")
    assert "cut.ndjson: Line 2: The file is not JSON" in run("review", tmp_path / "cut.ndjson").stderr


def test_ctrl_c_ends_it_and_its_workers(games):
    with interruptible("review", games, "--effort", 100_000, "--jobs", 2) as command:
        family = psutil.Process(command.pid).children
        eventually(lambda: sum("mookao.lab.sharing" in child.cmdline() for child in family()) == 2)
        workers = family()
        command.send_signal(signal.SIGINT)
        assert "Stopped by Ctrl-C" in command.communicate()[1]
    assert command.returncode == 130
    eventually(lambda: all(map(is_gone, workers)))
