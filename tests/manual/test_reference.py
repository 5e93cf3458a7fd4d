"""The manual's tables keep up with the code, and its links lead somewhere."""

import re
from dataclasses import fields
from typing import get_args

import pytest

from mookao.config import Config
from mookao.rules.mookao.cards import DEFAULT_EFFECTS
from mookao.rules.registry import RULESETS
from mookao.uploads.rosters.sheet import Reason
from mookao_sdk import Client
from tests.support.manual import page, sections
from tests.support.sdk import ROOT

PAGES = [
    "README.md",
    "CHANGELOG.md",
    "sdk/README.md",
    *(f"docs/{path.name}" for path in sorted(ROOT.glob("docs/*.md"))),
]


def in_code_font(*names):
    return set(re.findall(r"`([^`\n]+)`", "".join(map(page, names))))


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_to_a_file_and_a_heading(name):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page(name)):
        path = (ROOT / name).parent / target if target else ROOT / name
        assert path.exists(), target
        if anchor:
            assert anchor in sections(path.read_text(encoding="utf-8"))


def test_the_readme_leads_to_every_page():
    assert [name for name in PAGES[1:] if f"({name})" not in page("README.md")] == []


def test_every_setting_is_on_the_operators_page():
    assert {setting.name.upper() for setting in fields(Config)} <= in_code_font("docs/operating.md")


def test_every_code_and_reason_is_in_the_openapi_document():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("server/**/*.py"))
    named = set(re.findall(r'(?:IllegalMove\(|Problem\(\s*\d{3},)\s*"(\w+)"', source))
    assert len(named) > 60
    assert named - in_code_font("openapi/openapi.json") == set()


def test_every_reason_to_refuse_a_roster_is_on_its_page():
    assert set(get_args(Reason)) <= in_code_font("docs/rosters.md")


def test_every_method_is_on_the_sdks_page():
    methods = {name for name in dir(Client) if name[0] != "_" and callable(getattr(Client, name))}
    assert methods - in_code_font("sdk/README.md") == {"close"}


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_option_is_in_the_rules(ruleset):
    options = {option.name for option in RULESETS[ruleset].known_options}
    assert options <= in_code_font("docs/rules.md#house-rules")


def test_the_special_cards_are_the_ones_that_are_dealt():
    rows = re.findall(r"^\| `(\w+)` \| (`\w+-\d-.*?) \|", page("docs/rules.md#special-cards"), re.MULTILINE)
    assert {
        card: effect for effect, cards in rows for card in re.findall("`(.*?)`", cards)
    } == DEFAULT_EFFECTS
