"""An exam's folder opens in every later release."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.lab import run, run_json


@pytest.fixture
def exam(tmp_path):
    return shutil.copytree(Path(__file__).with_name("exam-1"), tmp_path / "exam")


@pytest.mark.parametrize(("name", "method"), [("Ala", "played_again"), ("Olek", "stored_moves")])
def test_a_stored_exam_can_be_appealed(exam, name, method):
    found = run_json("grade", "--check", exam, name, "--no-sandbox")
    assert (found["agrees"], found["method"], found["games"]) == (True, method, 10)


def test_the_exam_of_a_later_release_is_refused_as_that(exam):
    (exam / "exam.json").write_text(json.dumps({"format_version": 2}))
    assert "a later release" in run("grade", "--check", exam, "Ala").stderr
