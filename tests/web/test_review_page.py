"""A review's page, opened from its folder."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, MARKUP, PHONE, Visitor
from tests.support.lab import played_match, run_json


@pytest.mark.parametrize(
    ("language", "ruleset", "viewport"),
    [("pl", "mookao", PHONE), ("en", "makao", DESKTOP)],
    ids=["phone", "desktop"],
)
@pytest.mark.second_stage
def test_it_shows_each_mistake_and_a_graph_and_needs_no_other_file(
    browser, tmp_path, language, ruleset, viewport
):
    record = played_match(ruleset, "random", "greedy", seed="3", max_moves=12, hand_size=3).record()
    record["seats"][0]["name"], record["seats"][1]["name"] = MARKUP, "W" * 64
    (tmp_path / "game.json").write_text(json.dumps(record))
    flags = (
        "--seat",
        0,
        "--effort",
        300,
        "--jobs",
        1,
        "--lang",
        language,
        "--html",
        tmp_path / "review.html",
    )
    review = run_json("review", tmp_path / "game.json", *flags)
    mistakes = sorted(
        (each for each in review["decisions"] if each["mistake"]), key=lambda each: each["number"]
    )

    reader = Visitor(browser, tmp_path.as_uri(), viewport=viewport).open("/review.html")
    reader.check_access(".reviewed")
    expect(reader("h1")).to_contain_text(MARKUP)
    expect(reader(".mistake")).to_have_count(len(mistakes))
    expect(reader(".mistake dd").nth(2).locator(".card")).to_have_count(len(mistakes[0]["cards"]))
    expect(reader(".chances circle:not(.lost)")).to_have_count(len(review["games"][0]["chances"]) + 1)
    graph, drop = reader(".chances svg").bounding_box(), reader(".chances line.lost").first.bounding_box()
    assert drop["height"] == pytest.approx(mistakes[0]["loss"] * graph["height"], abs=3)
    reader.context.close()
    assert reader.faults == []
    assert all(address.endswith(".html") for address in reader.requests)
