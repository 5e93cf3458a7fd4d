"""Whatever the live views gain, a record or an archive keeps the fields, and so the digest, of its format."""

import json
from pathlib import Path

import pytest

from mookao.competition import archive, options
from mookao.lab.verify import verify
from mookao.rules import record, record_format, registry
from mookao.rules.engine import legal_moves
from mookao.rules.events import EVENT_NAMES
from mookao.rules.options import Option
from mookao.rules.replay import check_record
from tests.support.games import start

RELEASED = Path(__file__).parents[1] / "formats"


def grown(value):
    """With a new field in every object, but for those whose keys are data."""
    if isinstance(value, list):
        return [grown(item) for item in value]
    if isinstance(value, dict):
        inner = {name: item if name in ("rules", "metadata") else grown(item) for name, item in value.items()}
        return inner | {"new": 1, "fallback": False}
    return value


@pytest.fixture
def _grown_views(monkeypatch):
    views = {record: "show_game show_moves show_events write_setup", archive: "show_standing show_options"}
    for module, names in views.items():
        for name in names.split():
            view = getattr(module, name)
            monkeypatch.setattr(module, name, lambda *args, view=view: grown(view(*args)))


@pytest.fixture
def _a_new_house_rule(monkeypatch):
    for game in registry.RULESETS.values():
        new = Option("new", "boolean", False, "", before=False)
        monkeypatch.setattr(game, "known_options", (*game.known_options, new))


@pytest.mark.usefixtures("_grown_views", "_a_new_house_rule")
@pytest.mark.parametrize(
    "name",
    [
        "record-1.json",
        "archive-1.json",
        "record-2.json",
        "archive-2.json",
        "record-3.json",
        "record-3-stand-in.json",
    ],
)
def test_a_released_file_still_holds(name):
    data = (RELEASED / name).read_bytes()
    assert verify(data).digest == json.loads(data)["digest"]


def played(ruleset, **settings):
    referee = start(ruleset, 3, "frozen", **settings)
    game = referee.game
    while (seat := game.to_move) is not None:
        referee.move(seat, legal_moves(game.rules, game.position, seat)[0])
    return record.make_record(game, referee.moves, referee.events, {})


@pytest.mark.parametrize("ruleset", registry.RULESETS)
def test_a_new_record_and_an_archives_settings_are_as_before(request, ruleset):
    def written():
        chosen = options.Options.from_request(
            ruleset=ruleset, table_size=2, rounds=1, turn_seconds=1, max_timeouts=1, listed=False
        )
        setup = {"hands": [["5H"], ["6H"], ["7H"]], "top": "9H"}
        return played(ruleset), played("makao", setup=setup), archive.archived_settings(chosen)

    before = written()
    request.getfixturevalue("_grown_views")
    request.getfixturevalue("_a_new_house_rule")
    assert written() == before


@pytest.mark.usefixtures("_a_new_house_rule")
def test_a_later_house_rule_is_recorded_where_it_was_chosen():
    assert check_record(played("makao", rules={"new": True})).rules.options["new"] is True


def test_every_event_has_its_fields_in_the_format():
    assert set(EVENT_NAMES.values()) == record_format.EVENTS.keys()
