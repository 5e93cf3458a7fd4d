"""Downloads as Moodle and Canvas name them, read as folders and as zips."""

import os

import pytest

from mookao.rules.errors import InvalidInput
from mookao.uploads.downloads import contents
from mookao.uploads.downloads.reader import MAX_STUDENTS, is_one_bot, read_download
from mookao.uploads.downloads.saved import LIST_NAME
from tests.support.lab import save_files
from tests.support.roster_files import zipped
from tests.uploads.test_bot_files import link, with_flag, with_raw_names


def files_of(student):
    found = {}
    for name, path in student.files.items():
        inside = [file for file in path.rglob("*") if file.is_file()] if path.is_dir() else []
        found |= {file.relative_to(path).as_posix(): file.read_text() for file in inside}
        found |= {} if path.is_dir() else {name or path.name: path.read_text()}
    return found


@pytest.fixture(params=["folder", "zip", "zip of the folder"])
def download(request, tmp_path):
    def read(files):
        if request.param == "folder":
            return read_download(save_files(tmp_path / "class", files), tmp_path)
        top = "" if request.param == "zip" else "Zadanie 1/"
        litter = {"__MACOSX/._x": "", f"{top}.DS_Store": ""}
        packed = zipped({top + name: content for name, content in files.items()} | litter)
        return read_download(save_files(tmp_path / "class.zip", packed), tmp_path)

    return read


def summary(download):
    return {(one.name, one.site_id, one.is_late): one.problem or files_of(one) for one in download.students}


ONLY_TEXT = "It is only online text or a link, with no file."


@pytest.mark.parametrize("joint", ["/", "_/", "_"], ids=["folders", "older folders", "no folders"])
def test_moodle_gives_each_student_once(download, joint):
    sent = {
        ("Jan Żółty_7004", "file", "bot.py"): "jan",
        ("Jan Żółty_7004", "file", "my_tools.py"): "tools",
        ("Jan Żółty_7004", "onlinetext", "onlinetext.html"): "hello",
        ("Jan Żółty_7005", "file", "bot.py"): "his namesake",
        ("Jan Żółty_7005", "file", "pyvenv.cfg"): "",
        ("Anne_Marie_O'Neil_12", "file", "Ala_1_assignsubmission_file_bot.py"): "no Ala",
        ("Uczestnik_88", "file", "a_1_2_b.py"): "anonymous",
        ("Grupa 2-Ola Nowak_9", "onlinetext", "onlinetext.html"): "def play",
        ("Default group", "file", "bot.py"): "group",
        (".kropka_3", "file", "bot.py"): "dot",
    }
    files = {f"{who}_assignsubmission_{kind}{joint}{name}": text for (who, kind, name), text in sent.items()}
    read = download(files | {"reference.py": "teacher", "oceny.csv": ""})
    assert (read.site, list(map(os.path.basename, read.strays))) == ("Moodle", ["oceny.csv"])
    assert summary(read) == {
        ("Jan Żółty", "7004", False): {"bot.py": "jan", "my_tools.py": "tools"},
        ("Jan Żółty", "7005", False): {"bot.py": "his namesake", "pyvenv.cfg": ""},
        ("Anne_Marie_O'Neil", "12", False): {"Ala_1_assignsubmission_file_bot.py": "no Ala"},
        ("Uczestnik", "88", False): {"a_1_2_b.py": "anonymous"},
        ("Grupa 2-Ola Nowak", "9", False): ONLY_TEXT,
        ("Default group", None, False): {"bot.py": "group"},
        (".kropka", "3", False): {"bot.py": "dot"},
        ("reference", None, False): {"reference.py": "teacher"},
    }


def test_a_download_with_one_student_is_that_students(download):
    read = download({"Ala_1_assignsubmission_file/projekt/bot.py": "ala"})
    assert summary(read) == {("Ala", "1", False): {"projekt/bot.py": "ala"}}


def test_canvas_gives_each_students_files_their_own_names(download):
    read = download(
        {
            "żółtyjan_41_900_bot-1.py": "jan",
            "żółtyjan_41_901_my_tools-0a1b2c3d-1111-2222-3333-444455556666.py": "tools",
            "żółtyjan_41_902_level-1.txt": "level",
            "żółtyjan_LATE_42_999_bot.py": "old",
            "żółtyjan_LATE_42_1000_bot-2.py": "new",
            "van_dyke_43_905_run-3": "run",
            "van_dyke_43_906_w.txt": "first",
            "van_dyke_43_907_w-1.txt": "second",
            "sly_44_908_żółtyjan_41_900_bot.py": "no Jan",
            "sly_44_909_Jan_41_assignsubmission_file_bot.py": "nor this",
            "sly_44_910_..": "stays in",
            "nowakola_LATE_45_text.html": "def play",
            "kowalewa_46_link.html": "",
            "LATE_anon_x7Kp2_911_bot.py": "anonymous",
        }
    )
    assert (read.site, read.strays) == ("Canvas", {})
    assert summary(read) == {
        ("żółtyjan", "41", False): {
            "bot.py": "jan",
            "my_tools.py": "tools",
            "level.txt": "level",
            "level-1.txt": "level",
        },
        ("żółtyjan", "42", True): {"bot.py": "new"},
        ("van_dyke", "43", False): {"run": "run", "w.txt": "first", "w-1.txt": "second"},
        ("sly", "44", False): {
            "żółtyjan_41_900_bot.py": "no Jan",
            "Jan_41_assignsubmission_file_bot.py": "nor this",
            "_": "stays in",
        },
        ("nowakola", "45", True): ONLY_TEXT,
        ("kowalewa", "46", False): ONLY_TEXT,
        ("anon", "x7Kp2", True): {"bot.py": "anonymous"},
    }


@pytest.mark.parametrize(
    "names",
    [
        ["bot_2026_11_30_a", "bot_2026_12_1_b"],
        ["mcts_100_5_a", "mcts_100_9_b", "ala", "olek"],
        ["mcts_100_5_a", "mcts_200_5_a"],
    ],
)
def test_numbers_in_plain_names_do_not_make_a_download(download, names):
    read = download({f"{name}.py": name for name in names})
    assert (read.site, {one.name for one in read.students}) == ("", set(names))


def test_among_plain_files_whatever_was_meant_as_a_bot_is_somebodys(download):
    names = [
        "ala.py",
        "ala.ipynb",
        "olek.tar.gz",
        "ewa.ipynb",
        "jan/raport.pdf",
        "notes.pdf",
        "env/pyvenv.cfg",
    ]
    read = download(dict.fromkeys(names, "x"))
    assert {one.name: one.problem or files_of(one) for one in read.students} == {
        "ala": {"ala.py": "x"},
        "olek": "It is 'olek.tar.gz'. Only a zip is read, so unpack this first.",
        "ewa": "It is 'ewa.ipynb'. Export the notebook as a .py file.",
        "jan": {"raport.pdf": "x"},
    }
    assert list(map(os.path.basename, read.strays)) == ["ala.ipynb", "notes.pdf"]


def test_a_download_within_a_download_is_nobodys_bot(download):
    whole = {f"{name}_assignsubmission_file/bot.py": name for name in ("Ala_1", "Olek_2")}
    again = {f"again/{name}": text for name, text in whole.items()}
    read = download(whole | again | {"kurs.zip": zipped(whole)})
    assert [one.name for one in read.students] == ["Ala", "Olek"]
    assert list(read.strays.values()) == ["it is a whole download. Name it by itself"] * 2


ALA, SLY = "Ala_1_assignsubmission_file/", "Sly_2_assignsubmission_file/"
HARMFUL = {
    "leads outside the archive": zipped({f"{SLY}../{ALA}bot.py": "sly", f"{ALA}bot.py": "ala"}),
    "leads outside the bot's folder": zipped(
        {link(f"{SLY}bot.py"): f"../{ALA}bot.py", f"{ALA}bot.py": "ala"}
    ),
    "too long": zipped({f"{SLY[:-1]}_{'ż' * 200}.py": "", f"{ALA}bot.py": "ala"}),
    "unpacks to 256 MB": with_flag(zipped({f"{SLY}x": "", f"{ALA}bot.py": "ala"}), 24, b"\0\0\0\x10"),
    "damaged": with_flag(zipped({f"{SLY}x": "sly", f"{ALA}bot.py": "ala"}), 16, b"\0\0\0\0"),
}


@pytest.mark.parametrize("why", HARMFUL)
def test_one_students_files_in_a_zip_harm_nobody_else(tmp_path, why):
    ala, sly = read_download(save_files(tmp_path / "class.zip", HARMFUL[why]), tmp_path).students
    assert (files_of(ala), sly.name, sly.files, why in sly.problem) == ({"bot.py": "ala"}, "Sly", {}, True)


def test_a_class_of_300_fits_though_it_has_more_files_than_one_bot_may(tmp_path):
    names = (f"S_{n}_assignsubmission_file/{file}.py" for n in range(300) for file in range(17))
    path = save_files(tmp_path / "class.zip", zipped(dict.fromkeys(names, "")))
    assert [len(os.listdir(one.files[""])) for one in read_download(path, tmp_path).students] == [17] * 300


REFUSED = {
    "damaged or cut short": zipped({"a.py": "", "b.py": ""})[:-30],
    "1,000 bots at most": zipped({f"{n}.py": "" for n in range(MAX_STUDENTS + 1)}),
    "not in UTF-8.*Unpack it first": with_raw_names({"Żak.py": "", "Źak.py": "", "Łoś.py": ""}, "cp852"),
    f"{LIST_NAME} is damaged": zipped({LIST_NAME: '[{"name": 1}]'}),
}


@pytest.mark.parametrize("why", REFUSED)
def test_a_refusal_names_its_cause(tmp_path, why):
    with pytest.raises(InvalidInput, match=why):
        read_download(save_files(tmp_path / "class.zip", REFUSED[why]), tmp_path)


@pytest.mark.parametrize("limit", ["MAX_ZIP_GIGABYTES", "MAX_ZIP_ENTRIES"])
def test_the_whole_zip_has_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(contents, limit, 0)
    with pytest.raises(InvalidInput, match="more than 0"):
        read_download(save_files(tmp_path / "class.zip", zipped({"a.py": "x", "b.py": "x"})), tmp_path)


@pytest.mark.parametrize(
    ("names", "is_one"),
    [
        (["bot.py", "tools.py"], True),
        (["ola/run", "ola/lib/a.py", "ola/src/Bot.java"], True),
        (["ola/mine.py", "report.pdf"], True),
        (["ala.py", "olek.py"], False),
        (["class/ala/bot.py", "class/olek/mine.py"], False),
        ([f"{ALA}bot.py"], False),
    ],
)
def test_a_zip_of_one_bot_is_told_from_a_zip_of_many(tmp_path, names, is_one):
    assert is_one_bot(save_files(tmp_path / "x.zip", zipped(dict.fromkeys(names, "")))) == is_one
