import pytest

from tests.support.lab import run, run_json, write_bot

pytestmark = pytest.mark.second_stage


@pytest.mark.parametrize("seats", [2, 5])
def test_it_stops_as_soon_as_it_can_say_better_whatever_the_jobs(seats):
    words = ("compare", "greedy", "random", "--seats", seats, "--seed", 1, "--margin", 0.05)
    one, two = (run_json(*words, "--jobs", jobs) | {"seconds": 0} for jobs in (1, 2))
    assert one == two
    assert one["verdict"] == "better"
    assert one["games"] == one["deals"] * seats
    assert one["new"]["score"] > 0.6
    assert run_json(*words, "--jobs", 1, "--max-games", one["games"] - seats)["verdict"] == "undecided"


@pytest.mark.parametrize("new", ["random", "greedy"])
def test_a_worse_or_equal_bot_is_not_better(new):
    shown = run("compare", new, "greedy", "--seed", 1, "--jobs", 1).stdout
    assert f"Not better: {new} scores less than 52.0% against greedy." in shown


def test_a_failure_is_replayed_through_the_arena(tmp_path):
    bot = write_bot(tmp_path, "play = lambda hand: 1 / 0")
    result = run("compare", bot, "greedy", "--seats", 3, "--jobs", 1, "--ruleset", "makao")
    assert result.exit_code == 1
    assert f"arena {bot} greedy greedy --ruleset makao" in result.stderr


@pytest.mark.parametrize(
    ("words", "said"), [("--seats 7", "2 to 6 seats"), ("--alpha 5", "--alpha"), ("--margin nan", "--margin")]
)
def test_bad_input_is_named(words, said):
    result = run("compare", "greedy", "random", *words.split())
    assert result.exit_code != 0
    assert said in result.stderr
