"""How to play, true to the rules in force."""

import re

import pytest

from mookao.rules.game import new_game
from mookao.rules.mookao.cards import DEFAULT_EFFECTS
from mookao.rules.registry import RULESETS
from mookao.service.guides.writing import LANGUAGES, for_game
from tests.support.house_rules import HOUSE_RULES


def guide(ruleset, language, rules=None):
    game = new_game("g0_x", ruleset, 2, "seed", 0, rules=rules)
    return game, for_game(ruleset, game, language)


def other_values(option):
    if option.type == "card_map":
        return [{}, {"red-0-star": "swap"}]
    values = option.choices or (
        [True, False] if option.type == "boolean" else [2, option.maximum, option.minimum]
    )
    return [
        value for value in dict.fromkeys(values) if value != (option.default if option.name != "decks" else 1)
    ]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_value_of_every_option_changes_the_text_and_only_cards_are_in_code_font(ruleset, language):
    tried = [
        {option.name: value} for option in RULESETS[ruleset].known_options for value in other_values(option)
    ]
    guides = [guide(ruleset, language, rules) for rules in [{}, *tried]]
    assert len({text for _, text in guides}) == len(guides) > 8
    for game, text in guides:
        assert not re.search(r"[{}%]|None|\n\n\n", text)
        assert [game.rules.read_card(card) for card in re.findall("`(.*?)`", text)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_it_names_the_special_cards_and_the_defences_that_the_table_has(language):
    special = re.findall(r"`([\w-]+):(\w+)`", guide("mookao", language)[1])
    assert dict(special) == DEFAULT_EFFECTS
    assert "`QH`" in guide("makao", language)[1]
    assert "`JOKER:3S`" in guide("makao", language)[1]
    assert not re.search("`QH`|JOKER", guide("makao", language, {"preset": "popular"})[1])


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("others", [{"preset": "popular"}, {"queen": "plain", "pairs": False}, HOUSE_RULES])
def test_each_house_rule_is_told_whatever_the_others_are(language, others):
    usual = guide("makao", language)[0].rules.options
    for name, value in HOUSE_RULES.items():
        with_it, without = (guide("makao", language, others | {name: one})[1] for one in (value, usual[name]))
        assert with_it != without
        assert not re.search(r"[{}%]|None|\n\n\n", with_it)


@pytest.mark.parametrize(
    ("language", "resigning"), [("en", "in a row, you resign"), ("pl", "odpadasz z gry")]
)
def test_a_table_with_a_stand_in_tells_of_it_in_place_of_resigning(language, resigning):
    text = for_game("makao", new_game("g0_x", "makao", 2, "seed", 0, stand_in="greedy"), language)
    assert " bot " in text
    assert resigning not in text
    assert resigning in guide("makao", language)[1]


def test_it_is_asked_for_by_language_preset_or_game(server):
    def text(name, **query):
        return server.anybody.get(f"/v1/rulesets/{name}/guide", **query)["markdown"]

    game_id = server.register().create(rules={"hand_size": 3}, turn_seconds=7.5)
    assert text("mookao").startswith("# How to play MooKao\n")
    assert "Pierwsza karta ratuje" in text("makao", lang="pl", preset="popular")
    assert "Pierwsza karta ratuje" not in text("makao", lang="pl")
    assert re.search("Everybody gets 3 cards.*You have 7.5 s", text("makao", game_id=game_id), re.DOTALL)
    assert "Pairs are not allowed" in text("makao", rules='{"pairs": false}')
    for name, query, status, words in (
        ("poker", {}, 404, "no ruleset"),
        ("makao", {"lang": "de"}, 422, "en, pl"),
        ("makao", {"preset": "mine"}, 422, "classic, popular"),
        ("mookao", {"preset": "classic"}, 422, "no option"),
        ("mookao", {"game_id": game_id}, 422, "a game of makao"),
        ("makao", {"game_id": game_id, "preset": "classic"}, 422, "not both"),
        ("makao", {"rules": "[1]"}, 422, "JSON object"),
        ("makao", {"rules": '{"jokers": 9}'}, 422, "from 0 to 3"),
        ("makao", {"game_id": "g0_x"}, 404, "no game"),
    ):
        assert words in server.anybody.get(f"/v1/rulesets/{name}/guide", status, **query)["detail"]
