"""`mookao grade` on a course site's download, and on a folder."""

import gzip
import json
import shutil
import signal

import pytest

from tests.cli.sheets import rows_of
from tests.support.lab import FIRST_MOVE, interruptible, run, run_json, write_bot
from tests.support.processes import eventually, program

SEED = "a secret of the lecturer's"
SHEDS = "play = lambda hand: max(hand['legal_moves'], key=lambda move: len(move.get('cards', ())))\n"
CLASS = {
    "Ala Nowak": SHEDS,
    "Karol Kopia": SHEDS,
    "Renata Zmienna": SHEDS.replace("hand", "reka").replace("move:", "ruch:").replace("move.", "ruch."),
    "Wiktor Żółć": "from mookao.engine import house_move\nplay = lambda hand: house_move('greedy', hand)\n",
    "Fela Uczynna": """
        class Bot:
            events, has_a_friend = "new", False

            def play(self, hand):
                self.has_a_friend |= "Ala" in str(hand)
                return {"type": "resign"} if self.has_a_friend else hand["legal_moves"][0]
    """,
    "Franek Pierwszy": FIRST_MOVE,
    "Leon Losowy": "import random\nplay = lambda hand: random.SystemRandom().choice(hand['legal_moves'])\n",
    "Bartek Błędny": "play = lambda hand: hand['legal_moves'][-1 + 0 // (hand['version'] % 19)]\n",
    "Zofia Zepsuta": "import tensorflaw\n",
    "Nina Nielegalna": "play = lambda hand: {'type': 'pass'}\n",
}
FLAGS = ["--games", 60, "--max-games", 120, "--band", "3=random", "--band", "4=greedy", "--band", "5=95%"]
FIGURES = ("status", "games", "score", "interval", "faults", "band", "borderline", "marks")


def download(folder, names=CLASS):
    for number, name in enumerate(CLASS, 7001):
        if name in names:
            write_bot(folder / f"{name}_{number}_assignsubmission_file", CLASS[name], f"bot{number}.py")
    return folder


def by_name(grades):
    return {student["name"]: student for student in grades["students"]}


def figures(grades, name):
    return {field: by_name(grades)[name][field] for field in FIGURES}


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    """The folder of a graded class, and its grades."""
    program("bwrap")
    folder = tmp_path_factory.mktemp("exam")
    people = [*CLASS, "Marta Nieobecna"]
    rows = (f"{name.replace(' ', ',')},0{number},-\r\n" for number, name in enumerate(people, 400))
    (folder / "oceny.csv").write_bytes(f"First name,Last name,ID number,Quiz\r\n{''.join(rows)}".encode())
    words = [
        *FLAGS,
        "--seed",
        SEED,
        "--gradebook",
        folder / "oceny.csv",
        "--jobs",
        2,
        "--out",
        folder / "out",
    ]
    return folder / "out", run_json("grade", download(folder / "moodle"), *words)


@pytest.mark.second_stage
def test_every_student_has_a_row_and_equal_bots_have_equal_grades(exam):
    out, grades = exam
    students = by_name(grades)
    assert {name: one["status"] for name, one in students.items() if one["status"] != "graded"} == {
        "Zofia Zepsuta": "failed",
        "Nina Nielegalna": "failed",
        "Marta Nieobecna": "missing",
    }
    assert "tensorflaw" in students["Zofia Zepsuta"]["error"]
    assert figures(grades, "Ala Nowak") == figures(grades, "Karol Kopia") == figures(grades, "Renata Zmienna")
    assert students["Ala Nowak"]["rank"] == students["Renata Zmienna"]["rank"]
    assert figures(grades, "Fela Uczynna") == figures(grades, "Franek Pierwszy")
    wrapper = students["Wiktor Żółć"]
    assert (wrapper["band"], wrapper["borderline"], wrapper["games"]) == ("4", True, 120)
    assert wrapper["marks"][1]["difference"] == 0
    assert [name for name, one in students.items() if one["repeats"] is False] == ["Leon Losowy"]
    assert [name for name, one in students.items() if one["faults"]] == ["Bartek Błędny"]
    assert [row["name"] for row in rows_of(out / "grades.csv")] == list(students)
    filled = (out / "gradebook-filled.csv").read_bytes().decode()
    assert ("Wiktor,Żółć,0403,-,4\r\n" in filled, "Marta,Nieobecna,0410,-,\r\n" in filled) == (True, True)
    assert wrapper["external_id"] == "0403"


@pytest.mark.second_stage
def test_copies_and_wrappers_are_pointed_out_and_nobody_else(exam):
    pairs = {frozenset(one["bots"]): (one["agreement"], one["identical"]) for one in exam[1]["similar"]}
    assert pairs == {
        frozenset(("Ala Nowak", "Karol Kopia")): (1, True),
        frozenset(("Ala Nowak", "Renata Zmienna")): (1, False),
        frozenset(("Karol Kopia", "Renata Zmienna")): (1, False),
        frozenset(("Fela Uczynna", "Franek Pierwszy")): (1, False),
        frozenset(("Wiktor Żółć", "greedy")): (1, False),
    }


@pytest.mark.second_stage
def test_a_students_page_has_its_faults_and_no_seed_or_classmate(exam):
    out, grades = exam
    for student in grades["students"]:
        page = (out / student["page"]).read_text()
        assert [name for name in by_name(grades) if name in page] == [student["name"]]
        assert "a secret of" not in page
    assert "ZeroDivisionError" in (out / by_name(grades)["Bartek Błędny"]["page"]).read_text()


@pytest.mark.second_stage
def test_no_grade_changes_without_the_classmates_or_with_other_jobs(exam, tmp_path):
    names = ["Karol Kopia", "Fela Uczynna", "Bartek Błędny"]
    alone = run_json("grade", download(tmp_path, names), *FLAGS, "--seed", SEED, "--jobs", 1)
    assert [figures(alone, name) for name in names] == [figures(exam[1], name) for name in names]


@pytest.mark.second_stage
@pytest.mark.parametrize(
    ("name", "method"),
    [("bartek błędny", "played_again"), ("Leon Losowy", "stored_moves"), ("0408", "tried_again")],
)
def test_an_appeal_agrees(exam, name, method):
    found = run_json("grade", "--check", exam[0], name)
    assert (found["agrees"], found["method"]) == (True, method)


def edit_games(out, student, edit):
    path = out / f"games/{student['sha256'][:32]}.ndjson.gz"
    games = list(map(json.loads, gzip.decompress(path.read_bytes()).splitlines()))
    edit(games)
    path.write_bytes(gzip.compress("".join(f"{json.dumps(game)}\n" for game in games).encode()))


def gives_up(games):
    games[1] |= {"places": [2, 1], "moves": [[0, {"type": "resign"}, False]]}


@pytest.mark.second_stage
@pytest.mark.parametrize(
    ("tamper", "words"),
    [
        (lambda out, one: edit_games(out, one, lambda games: games[4]["places"].reverse()), "game 5 don't"),
        (lambda out, one: edit_games(out, one, lambda games: games.pop(2)), "Game 3 is not among"),
        (lambda out, one: edit_games(out, one, list.pop), "grades don't match"),
        (lambda out, one: edit_games(out, one, gives_up), "not what greedy plays"),
        (lambda out, one: write_bot(out / "bots" / one["sha256"][:32], name="more.py"), "have changed"),
        (lambda out, one: (out / f"games/{one['sha256'][:32]}.ndjson.gz").write_bytes(b"\x1f"), "Can't read"),
    ],
)
def test_an_appeal_finds_what_was_changed(exam, tmp_path, tamper, words):
    tamper(out := shutil.copytree(exam[0], tmp_path / "copy"), by_name(exam[1])["Leon Losowy"])
    result = run("grade", "--check", out, "Leon Losowy")
    assert (result.exit_code, words in result.stdout) == (1, True), result.output


def test_a_bot_sees_each_deal_once_in_one_process_and_an_appeal_notices_another_move(tmp_path):
    source = f"""
        import os

        def play(hand):
            with open({str(tmp_path / "seen")!r}, "a") as seen:
                print(os.getpid(), hand["game_id"], hand["seat"], hand, file=seen)
            return hand["legal_moves"][-os.path.exists({str(tmp_path / "later")!r})]
    """
    write_bot(tmp_path / "class", source, "ola.py")
    words = ["--against", "greedy", "--against", "random", "--table-size", 3, "--rules", "max_moves=6"]
    words += ["--games", 10, "--seed", SEED, "--out", tmp_path / "out", "--no-sandbox"]
    assert run_json("grade", tmp_path / "class", *words)["games"] == 12
    lines = [line.split(" ", 3) for line in (tmp_path / "seen").read_text().splitlines()]
    assert not any("a secret of" in hand for *_, hand in lines)
    games = {game: (seat, hand) for pid, game, seat, hand in lines[::-1] if pid == lines[-1][0]}
    assert [(game, seat) for game, (seat, _) in games.items()][::-1] == [
        (f"exam-{number + 1}", str(number % 3)) for number in range(12)
    ]
    dealt = [hand.partition("'cards': ")[2].partition("]")[0] for _, hand in games.values()]
    practised = "".join(hand for pid, *_, hand in lines if pid != lines[-1][0])
    assert (len(set(dealt)), any(cards in practised for cards in dealt)) == (12, False)
    (tmp_path / "later").touch()
    result = run("grade", "--check", tmp_path / "out", "ola", "--no-sandbox")
    assert (result.exit_code, "go another way" in result.stdout) == (1, True)


@pytest.mark.second_stage
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_exam_resumes_to_the_same_grades(tmp_path, stop):
    # It remembers its earlier games, so it would go another way if it were resumed in the middle.
    reached, stalls = tmp_path / "reached", tmp_path / "stalls"
    for number in (1, 2):
        source = f"""
            import itertools, os, time
            turns = itertools.count({number})

            def play(hand):
                if hand["game_id"] == "exam-50":
                    os.makedirs({str(reached / str(number))!r}, exist_ok=True)
                    if os.path.exists({str(stalls)!r}) and len(os.listdir({str(reached)!r})) == 2:
                        time.sleep(999)
                return hand["legal_moves"][next(turns) % len(hand["legal_moves"])]
        """
        write_bot(tmp_path / "class", source, f"{number}.py")
    words = ["grade", tmp_path / "class", "--games", 60, "--jobs", 1, "--turn-seconds", 999, "--no-sandbox"]
    stalls.touch()
    with interruptible(*words, "--out", tmp_path / "out") as exam:
        eventually(lambda: len(list(reached.glob("*"))) == 2)
        eventually(lambda: len(list(tmp_path.glob("out/games/*.json"))) == 2, "greedy and one student")
        exam.send_signal(stop)
        said = exam.communicate()[1]
    assert ("That will take" in said, "The same command resumes" in said) == (True, stop == signal.SIGINT)
    stalls.unlink()
    shutil.rmtree(reached)
    resumed = run_json(*words, "--out", tmp_path / "out")
    assert len(list(reached.iterdir())) == 1
    whole = run_json(*words, "--seed", resumed["seed"])
    assert [figures(resumed, name) for name in "12"] == [figures(whole, name) for name in "12"]


@pytest.mark.second_stage
def test_a_kept_exam_takes_new_bands_and_a_new_bot_and_refuses_other_settings(tmp_path):
    write_bot(tmp_path / "class", name="ola.py")
    words = ["grade", tmp_path / "class", "--games", 20, "--out", tmp_path / "out", "--no-sandbox"]
    first = run_json(*words)
    assert by_name(run_json(*words, "--band", "zal=0"))["ola"]["band"] == "zal"
    write_bot(tmp_path / "class", SHEDS, "ola.py")
    again = run(*words, "--json")
    assert "ola has a bot that is new" in again.stderr
    grades = json.loads(again.stdout)
    assert (grades["seed"], by_name(grades)["ola"]["version"] != by_name(first)["ola"]["version"]) == (
        first["seed"],
        True,
    )
    assert "another --seed, --ruleset" in run(*words, "--seed", 1, "--ruleset", "makao").stderr


@pytest.mark.second_stage
def test_an_opponent_is_frozen_too_and_starts_afresh_for_each_student(tmp_path):
    tires = "import itertools\nn = itertools.count()\nplay = lambda h: h['legal_moves'][-(next(n) > 150)]\n"
    reference = write_bot(tmp_path / "own", tires, "reference.py")
    for name in ("a", "b"):
        write_bot(tmp_path / "class", f"# {name}\n{SHEDS}", f"{name}.py")
    words = [
        "--against",
        reference,
        "--band",
        f"5={reference}",
        "--games",
        30,
        "--max-games",
        30,
        "--jobs",
        1,
    ]
    grades = run_json("grade", tmp_path / "class", *words, "--out", tmp_path / "out", "--no-sandbox")
    assert (figures(grades, "a"), grades["against"]) == (figures(grades, "b"), ["reference.py"])
    shutil.rmtree(tmp_path / "own")
    assert run_json("grade", "--check", tmp_path / "out", "b", "--no-sandbox")["agrees"]


@pytest.mark.second_stage
def test_a_bot_that_keeps_crashing_forfeits_the_rest(tmp_path):
    crashes = (
        "import os\nplay = lambda hand: os._exit(3) if hand['version'] > 9 else hand['legal_moves'][0]\n"
    )
    write_bot(tmp_path, crashes, "ola.py")
    [ola] = run_json("grade", tmp_path, "--games", 100, "--seed", 1, "--no-sandbox")["students"]
    assert (ola["status"], ola["games"], ola["forfeits"] > 80, ola["score"] < 0.1) == (
        "graded",
        100,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--band 5", "is not NAME=MARK"),
        ("--band 5=60", "as in 0.60 or 60%"),
        ("--band 4=0.5 --band 5=50%", "repeats the name or the mark"),
        ("--band 4=gredy", "no bot 'gredy'"),
        ("--games 10 --max-games 5", "can't be less than --games"),
        ("--club c0_aaaaaaaaaaaaaaaaaaaa", "but not both"),
        ("--gradebook class/ola.py", "needs --out"),
        ("--gradebook nowhere.csv --out out", "Can't read nowhere.csv"),
        ("--out class/out", "inside the folder of the bots"),
        ("--table-size 7", "takes 2 to 6 seats"),
        ("--check class", "holds no finished exam"),
        ("--check class --games 5", "The folder has the rest"),
        pytest.param("--against broken.py", "The opponent broken.py raised", marks=pytest.mark.second_stage),
        pytest.param("--band 4=broken.py", "broken.py can't play", marks=pytest.mark.second_stage),
    ],
)
def test_an_exam_that_cannot_be_set_says_why(tmp_path, monkeypatch, words, said):
    monkeypatch.chdir(tmp_path)
    write_bot(tmp_path / "class", name="ola.py")
    write_bot(tmp_path, "play = lambda hand: 1 / 0", "broken.py")
    result = run("grade", "class", *words.split(), "--no-sandbox")
    assert (result.exit_code > 0, said in " ".join(result.stderr.split())) == (True, True), result.stderr


@pytest.mark.second_stage
def test_two_lines_round_ismcts_are_pointed_out(tmp_path, monkeypatch):
    monkeypatch.setattr("mookao.lab.grading.grading._SECONDS_FOR_ISMCTS", 0)
    monkeypatch.setattr("mookao.lab.grading.grading._GAMES_OF_ISMCTS", 2)
    monkeypatch.setattr("mookao.lab.grading.grades._LEAST_CHOICES", 4)
    write_bot(tmp_path, CLASS["Wiktor Żółć"].replace("greedy", "ismcts"), "ola.py")
    grades = run_json("grade", tmp_path, "--games", 4, "--seed", 1, "--rules", "max_moves=12", "--no-sandbox")
    assert [(one["bots"], one["agreement"]) for one in grades["similar"]] == [(["ola", "ismcts"], 1)]


def test_a_check_refuses_jobs_since_it_plays_one_sitting(tmp_path):
    assert "--check takes" in run("grade", "--check", tmp_path, "Ala", "--jobs", 2).output
