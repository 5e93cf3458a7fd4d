"""A move is read the same alone, in a batch, and by the rules' own check."""

import itertools

import marshmallow as ma
import pytest

from mookao.api.games.moves import NewMove, SentMoveSchema
from mookao.api.games.turns import BatchMove, BatchMoves
from mookao.api.http.body import problem_from
from mookao.rules.errors import InvalidInput
from mookao.rules.move import MOVE_TYPES, check_shape
from mookao.service.games.moves import SentMove
from mookao.service.problems import Problem

MOVE = {"type": "play", "cards": ["5H"], "call": True, "demand": "8", "moo": True, "target": 1}
ITEM = {"game_id": "g0_x", "turn_token": "1.0.x", "move": MOVE}
VALUES = [
    *(None, True, False, 0, 1, -999, 1000, 1.0, 1.5, 1e300, 10**30),
    *("", "draw", "1", "\0", "a\x7f", "a\tb", "żółw", "x" * 64, "x" * 65, "x" * 200, "x" * 201),
    *([], [""], ["5H"] * 64, ["5H"] * 65, ["x" * 65], ["\0"], [5], [None], {}, {"type": "draw"}),
]


def variants(sent):
    """Itself; without each field; and with each field, and one more, set to each value."""
    yield sent
    yield from ({name: sent[name] for name in sent if name != gone} for gone in sent)
    yield from (sent | {name: value} for name, value in itertools.product([*sent, "seat"], VALUES))


def test_a_move_in_a_batch_is_read_as_one_that_is_sent_alone():
    def alone(sent):
        try:
            return SentMove("g0_x", **SentMoveSchema().load(sent))
        except ma.ValidationError as error:
            return problem_from(error.messages)

    usual = {"turn_token": ITEM["turn_token"], "move": MOVE}
    items = [*variants(usual), *(usual | {"move": move} for move in variants(MOVE))]
    read = [BatchMoves(BatchMove).deserialize([item | {"game_id": "g0_x"}])[0] for item in items]
    assert 50 < sum(isinstance(one, SentMove) for one in read) < len(items) / 2
    assert list(map(repr, read)) == [repr(alone(item)) for item in items]


def test_a_validator_on_the_batchs_schema_is_never_skipped():
    class Fussy(BatchMove):
        @ma.validates_schema
        def _no_fives(self, data, **_):
            if "5H" in data["move"].get("cards", ()):
                raise ma.ValidationError("No fives.")

    refused, taken = BatchMoves(Fussy).deserialize([ITEM, ITEM | {"move": {"type": "draw"}}])
    assert (type(refused), refused.detail, type(taken)) == (Problem, "The request: No fives.", SentMove)


def test_the_rules_check_agrees_with_the_documented_schema():
    def by_rules(move):
        try:
            return check_shape(move)
        except InvalidInput:
            return None

    def by_schema(move):
        try:
            return NewMove().load(move) if move.get("type") in MOVE_TYPES else None  # its enum is open
        except ma.ValidationError:
            return None

    for move in variants(MOVE):
        assert by_rules(move) == by_schema(move), move


@pytest.mark.parametrize(
    ("target", "outcome"),
    [(1, None), (1.0, None), (False, "target_required"), (True, "invalid_request"), (1.5, "invalid_request")],
)
@pytest.mark.parametrize("route", ["single", "batch", "batch with a seat"])
def test_a_target_is_read_alike_on_every_route(server, route, target, outcome):
    player = server.register()
    setup = {"hands": [["green-2-star", "red-1-star"], ["blue-0-heart"]], "top": "green-1-heart"}
    game_id = player.create("mookao", ["me", "me"], setup=setup)
    move = {"type": "play", "cards": ["green-2-star"], "moo": True, "target": target}
    sent = {"turn_token": player.hand(game_id)["turn_token"], "move": move}
    if route == "single":
        answer = player.request("POST", f"/v1/games/{game_id}/moves", sent).json()
    else:
        item = sent | {"game_id": game_id} | ({} if route == "batch" else {"seat": 0})
        [answer] = player.turns(moves=[item])["results"]
    assert answer.get("reason", answer.get("code")) == outcome
    assert [repr(made["move"]["target"]) for made in player.moves(game_id)] == ["1"] * (outcome is None)
