"""The files under `/kit/`. tests/deploy installs them."""

import io
import shutil
import sys
import tomllib
import zipfile
from importlib.metadata import PathDistribution

import pytest
from installer.sources import WheelFile
from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename

import mookao
from mookao.api.games.examples import HAND
from mookao.service.kit import files
from mookao.service.kit.making import make_kit
from mookao_sdk.bots.archives import BotArchive
from tests.support.processes import output_of, program
from tests.support.sdk import EXAMPLES, ROOT
from tests.support.start_page import kit_of

PROJECTS = {"mookao": ROOT, "mookao_sdk": ROOT / "sdk"}


@pytest.fixture(scope="module")
def served(server):
    return kit_of(server.url)


def opened(content, name=None):
    archive = zipfile.ZipFile(io.BytesIO(content))
    archive.filename = name
    return archive


def wheel_of(served, project):
    [name] = [name for name in served if name.startswith(f"{project}-")]
    return opened(served[name], name)


@pytest.mark.parametrize("project", PROJECTS)
def test_a_wheel_is_sound_and_says_what_its_pyproject_says(served, project):
    archive = wheel_of(served, project)
    (checked := WheelFile(archive)).validate_record()
    made = PathDistribution(zipfile.Path(archive, f"{checked.dist_info_dir}/"))
    declared = tomllib.loads((PROJECTS[project] / "pyproject.toml").read_text())["project"]
    name, version, *_ = parse_wheel_filename(archive.filename)
    assert (name, str(version), version.public) == (made.name, made.version, mookao.__version__)
    fields = {"Name": "name", "Summary": "description", "Requires-Python": "requires-python"}
    assert {key: made.metadata[field] for field, key in fields.items()}.items() <= declared.items()
    assert {one.name: one.value for one in made.entry_points} == declared["scripts"]
    assert made.read_text("licenses/LICENSE") == (PROJECTS[project] / "LICENSE").read_text()
    extras = declared["optional-dependencies"]
    needs = declared["dependencies"] + [
        f"{one}; extra == '{name}'" for name in extras for one in extras[name]
    ]
    assert set(map(Requirement, made.requires)) == set(map(Requirement, needs))
    assert set(made.metadata.get_all("Provides-Extra")) == set(extras)
    assert [one for one in made.requires if "mookao" in one.lower()] == []


def test_the_labs_wheel_has_every_file_of_the_repositorys_packages_and_starters(served):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"][
        "wheel"
    ]
    tracked = output_of(program("git"), "ls-files", *settings["only-include"], cwd=ROOT).splitlines()
    wanted = {
        path.replace(source, place, 1)
        for path in tracked
        for source, place in settings["sources"].items()
        if path.startswith(source) and (ROOT / path).exists()
    }
    assert len(wanted) > 400
    assert wanted - set(wheel_of(served, "mookao").namelist()) == set()
    starters = {f"sdk/examples/{language}" for language in files.STARTERS}
    assert starters == {path for path in settings["only-include"] if "examples" in path}


def test_windows_can_hold_every_name_in_the_labs_wheel(served):
    names = wheel_of(served, "mookao").namelist()
    parts = {part.partition(".")[0] for name in names for part in name.lower().split("/")}
    assert len({name.lower() for name in names}) == len(names)
    assert parts & {"aux", "con", "nul", "prn"} == set("".join(names)) & set('<>:"\\|?*') == set()


def test_a_starter_is_the_repositorys_and_is_a_bot_as_it_comes(served):
    assert served["bot.py"] == (EXAMPLES / "python/bot.py").read_bytes()
    for language in files.STARTERS.keys() - {"python"}:
        archive = opened(content := served[f"{language}.zip"])
        assert all(archive.read(name) == (EXAMPLES / name).read_bytes() for name in archive.namelist())
        assert archive.getinfo(f"{language}/run").external_attr >> 16 & 0o111 == 0o111
        assert str(BotArchive(content).start) == "run"


@pytest.mark.parametrize("name", ["mookao-1.0.0-py3-none-any.whl", "config.py", "..%2Fconfig.py"])
def test_any_other_name_is_not_found(server, name):
    refusal = server.anybody.request("GET", f"/kit/{name}", expect=404)
    assert "/start" in refusal.json()["detail"]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of the packages, from which `make_kit` then reads."""
    for folder in ("server", "sdk"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(files, "SERVER", tmp_path / "server/mookao")
    monkeypatch.setattr(files, "SDK", tmp_path / "sdk/mookao_sdk")
    return tmp_path


def test_what_merely_lies_in_a_checkout_is_not_handed_out(checkout):
    clean = make_kit()
    strays = [
        *(f"server/mookao/{name}" for name in (".env", "tokens-c0_x.csv", "key.pem", "notes.md", "dump.rdb")),
        *(f"server/mookao/{name}" for name in ("config.py.orig", "config copy.py", "__pycache__/x.pyc")),
        *(f"server/mookao/{name}" for name in ("boty/ala/bot.py", "boty/ala/__init__.py", "web/.old/x.js")),
        "sdk/mookao_sdk/token.txt",
        "sdk/examples/python/solution.py",
        "sdk/examples/c/solution.c",
    ]
    for stray in strays:
        (checkout / stray).parent.mkdir(parents=True, exist_ok=True)
        (checkout / stray).write_text("secret")
    (checkout / "server/mookao/settings.py").symlink_to(checkout / strays[0])
    (checkout / "sdk/mookao_sdk/ala").symlink_to(checkout / "server/mookao/boty/ala")
    assert make_kit() == clean


def test_a_wheel_gets_a_new_version_when_its_own_files_change(checkout):
    before = make_kit()
    with (checkout / "server/mookao/config.py").open("a") as file:
        file.write("# mended\n")
    after = make_kit()
    assert after.sdk == before.sdk
    assert parse_wheel_filename(after.lab.name)[1] != parse_wheel_filename(before.lab.name)[1]


def test_the_python_starter_plays_under_a_hosts_python_that_has_no_sdk(served):
    asking = f"{served['bot.py'].decode()}\nprint(play({HAND!r}))"
    assert output_of(sys.executable, "-I", "-S", "-c", asking) == f"{HAND['legal_moves'][0]}\n"
