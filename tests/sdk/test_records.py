import re

from tests.support.lab import run_json, write_bot
from tests.support.sdk import EXAMPLES, mookao_bot, position, run_to_end

SMALLEST = EXAMPLES / "smallest.py"


def test_games_are_saved_where_the_command_began_and_their_bot_agrees_with_them(client, tmp_path):
    write_bot(tmp_path / "ola", (EXAMPLES / "card_counter.py").read_text())
    words = ["--url", client.url, "--token", client.token, "--against", "random", "--games", 2]
    status, output = run_to_end(mookao_bot("ola", *words, "--records", "my/games", cwd=tmp_path))
    assert status == 0, output
    told = re.findall(r"in seat (\d) of (\S+)", output)
    assert sorted(tmp_path / path for _, path in told) == sorted((tmp_path / "my/games").iterdir())
    assert len(told) == 2
    seat, path = told[0]
    answer = run_json("replay", tmp_path / path, "--seat", seat, "--ask", tmp_path / "ola")
    assert (answer["turns"] > 0, answer["differences"]) == (True, [])


def test_a_record_that_fails_is_tried_again_at_the_end_or_named(client, line, tmp_path):
    words = ["--url", line.url, "--token", client.token, "--games", 1, "--records", tmp_path]
    line.answer("/record", 502, times=1)
    game_id = position(client)
    status, output = run_to_end(mookao_bot(SMALLEST, *words, no_proxy="127.0.0.1"))
    assert (status, [path.name for path in tmp_path.iterdir()]) == (0, [f"{game_id}.json"])
    assert "not saved yet" in output

    (tmp_path / f"{(game_id := position(client))}.json").mkdir()
    status, output = run_to_end(mookao_bot(SMALLEST, *words, no_proxy="127.0.0.1"))
    assert (status, len(list(tmp_path.iterdir()))) == (1, 2)
    assert f"The records of {game_id} were not saved. Can't write" in output


def test_a_folder_that_cant_be_made_is_refused_before_anything_else():
    status, output = run_to_end(mookao_bot(SMALLEST, "--register", "Ola", "--records", SMALLEST))
    assert (status, output) == (1, f"mookao-bot: Can't save records in {SMALLEST}: File exists.\n")
