"""Both languages have words for everything that the page and the server can say."""

import re
from pathlib import Path
from typing import get_args

import pytest

import mookao
from mookao.rules import errors
from mookao.rules.mookao.cards import EFFECTS
from mookao.rules.registry import RULESETS
from mookao.uploads.rosters import sheet
from tests.support.browser import Visitor
from tests.support.spec import spec

SCRIPTS = [path for path in Path(mookao.__file__).parent.glob("web/**/*.js") if "vendor" not in path.parts]
ONLY_FOR_PROGRAMS = {
    *("already_checked", "host_replaced", "illegal_move", "pool_built_in", "runs_no_hosts"),
    *("too_many_secrets", "player_in_use", "too_many_waiters"),
}


def flatten(phrases, prefix=""):
    """By dotted key. The forms of a plural count as one phrase."""
    if isinstance(phrases, str):
        return {prefix: phrases}
    if "one" in phrases:
        return {prefix: " ".join(phrases.values())}
    parts = (flatten(inner, f"{prefix}.{name}".lstrip(".")) for name, inner in phrases.items())
    return {key: text for part in parts for key, text in part.items()}


@pytest.fixture(scope="module")
def phrases(browser, server):
    page = Visitor(browser, server.url).open("/").page
    found = page.evaluate("import('/static/text/i18n.js').then(module => module.PHRASES)")
    page.context.close()
    return {language: flatten(words) for language, words in found.items()}


def test_polish_and_english_have_the_same_phrases_with_the_same_blanks(phrases):
    english, polish = (
        {key: set(re.findall(r"{\w+}", text)) for key, text in phrases[language].items()}
        for language in ("en", "pl")
    )
    assert english == polish


def test_every_refusal_option_and_effect_has_its_words(phrases):
    options = [option for game in RULESETS.values() for option in game.known_options]
    needed = {
        *(f"reason.{reason}" for reason in get_args(errors.Reason)),
        *(f"roster_reason.{reason}" for reason in get_args(sheet.Reason)),
        *(f"option.{option.name}" for option in options),
        *(f"choice.{choice}" for option in options if option.type == "choice" for choice in option.choices),
        *(f"{kind}.{effect}" for kind in ("effect", "moo") for effect in EFFECTS),
    }
    assert needed - set(phrases["pl"]) == set()


def test_every_warning_and_reason_to_leave_a_row_out_has_its_words(phrases):
    def known(schema, field):
        return spec()["components"]["schemas"][schema]["properties"][field]["x-extensible-enum"]

    needed = {
        *(f"left_out.{reason}" for reason in known("LeftOut", "reason")),
        *(f"warning.{code}" for code in known("Warning", "code")),
    }
    assert needed - set(phrases["pl"]) == set()


def test_every_refusal_that_a_page_can_meet_has_its_words(phrases):
    source = "".join(path.read_text("utf-8") for path in Path(mookao.__file__).parent.glob("service/**/*.py"))
    codes = set(re.findall(r'Problem\(\s*4\d\d,\s*"(\w+)"', source))
    worded = {key.split(".")[1] for key in phrases["pl"] if key.startswith(("problem.", "vague."))}
    assert codes - worded == ONLY_FOR_PROGRAMS


def test_every_phrase_that_a_script_names_exists(phrases):
    named = {key for path in SCRIPTS for key in re.findall(r'\bt\("([\w.]+)"', path.read_text("utf-8"))}
    assert len(named) > 100
    assert named - set(phrases["en"]) == set()


def test_no_script_turns_text_into_markup():
    sinks = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|setHTML")
    assert SCRIPTS
    assert [path.name for path in SCRIPTS if sinks.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    ("locale", "address", "language"),
    [
        ("pl-PL", "/", "pl"),
        ("de-DE", "/", "en"),
        ("pl-PL", "/?lang=en", "en"),
        ("pl", "/?lang=toString", "pl"),
    ],
)
def test_the_language_is_the_addresss_or_else_the_browsers(visit, locale, address, language):
    visitor = visit(address, locale=locale)
    assert visitor("h1").inner_text() == {"en": "Moo! Shall we play?", "pl": "Muu! Zagramy?"}[language]
    assert visitor("html").get_attribute("lang") == language
