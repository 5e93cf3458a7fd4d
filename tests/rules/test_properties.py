"""What holds in every game, over seeded random games and options."""

import copy
import json
import random
from collections import Counter
from itertools import islice, permutations

import pytest

from mookao.rules.advice import advise, next_cards
from mookao.rules.engine import advance, judge, legal_moves
from mookao.rules.errors import IllegalMove
from mookao.rules.move import Move, check_shape
from mookao.rules.record import make_record
from mookao.rules.replay import check_record
from mookao.rules.views import show_events, show_game, show_hand
from tests.support.follower import Follower
from tests.support.games import hand, random_game, table

BLOCKS = [range(first, first + 40) for first in range(0, 160, 40)]


def is_legal(rules, position, move):
    try:
        judge(rules, position, position.to_move, move)
    except IllegalMove:
        return False
    return True


@pytest.mark.parametrize("numbers", BLOCKS, ids=str)
def test_no_card_appears_or_vanishes_and_every_listed_move_is_accepted(numbers):
    for number in numbers:
        for referee in random_game(number):
            rules, position = referee.game.rules, referee.game.position
            cards = b"".join(position.hands) + position.draw_pile + position.pile.translate(rules.as_held)
            assert Counter(cards) == Counter(rules.deck)
            for seat in position.active_seats():
                listed = legal_moves(rules, position, seat)
                assert len(
                    {
                        (frozenset(Counter(m.cards).items()), m.cards[-1:], m.type, m.demand, m.moo, m.target)
                        for m in listed
                    }
                ) == len(listed)
                for move in listed:
                    after = position.copy()
                    advance(rules, after, seat, rules.read_move(check_shape(rules.write_move(move))))
                    assert after.catchable is None


@pytest.mark.parametrize("numbers", BLOCKS, ids=str)
def test_every_game_ends_with_fair_places_and_its_record_replays_to_the_same_end(numbers):
    for number in numbers:
        *_, referee = random_game(number)
        game = referee.game
        assert game.position.turn_moves <= game.rules.max_moves
        places = game.position.places
        assert all(place == 1 + sum(other < place for other in places) for place in places)
        record = json.loads(json.dumps(make_record(game, referee.moves, referee.events, {"p0": "Gosia"})))
        assert check_record(record).position == game.position


@pytest.mark.parametrize("numbers", BLOCKS, ids=str)
def test_events_alone_keep_the_table_and_ones_own_cards(numbers):
    for number in numbers:
        follower = None
        for referee in random_game(number):
            follower = follower or Follower(len(referee.game.seats), seat=1)
            for event in show_events(referee.game, referee.events[follower.seq :], follower.seq + 1, {1}, {}):
                follower.read(event)
            assert follower.table == table(referee)
            assert follower.cards == hand(referee, 1)["cards"]


def all_that_a_viewer_gets(game, seat, tries):
    seen = [show_game(game, {}), show_hand(game, seat, 0)]
    return seen + [advise(game.rules, game.position, seat, move) for move in tries]


def test_games_that_differ_only_in_hidden_cards_look_the_same():
    for number in range(40):
        rng = random.Random(number)
        for referee in islice(random_game(number), 0, 60, 3):
            game, twin = referee.game, copy.deepcopy(referee.game)
            seat = rng.choice([game.position.to_move, rng.randrange(len(game.seats))])
            position = twin.position
            others = [other for other in range(len(game.seats)) if other != seat]
            hidden = list(position.draw_pile + b"".join(position.hands[other] for other in others))
            rng.shuffle(hidden)
            for other in others:
                position.hands[other] = bytes(hidden.pop() for _ in position.hands[other])
            position.draw_pile = bytes(hidden)
            if position.drawn is not None and position.to_move != seat:
                position.drawn = position.hands[position.to_move][-1]
            tries = [{"type": kind} for kind in ("draw", "pass", "call", "catch")]
            tries += [{"type": "play", "cards": [card]} for card in rng.sample(game.rules.card_names, 6)]
            tries += hand(referee, seat)["legal_moves"][:3]
            assert all_that_a_viewer_gets(game, seat, tries) == all_that_a_viewer_gets(twin, seat, tries)


def test_the_list_has_every_legal_set_of_a_small_hand_with_every_declaration():
    declarations = {
        "makao": [(demand, False, None) for demand in (None, *"56789KHDCS", "10")],
        "mookao": [(None, False, None)],
    }
    checked = 0
    for number in range(60):
        for referee in islice(random_game(number), 40):
            game = referee.game
            rules, position = game.rules, game.position
            cards = position.hands[position.to_move]
            if game.is_over or len(cards) > 4:
                continue
            orders = {bytes(order) for size in range(1, 5) for order in permutations(cards, size)}
            orders |= {bytes([form]) for card in cards for form in rules.forms(card)}
            tried = (
                Move("play", order, False, *said) for order in orders for said in declarations[rules.name]
            )
            legal = [move for move in tried if is_legal(rules, position, move)]
            listed = [move for move in rules.turn_moves(position) if move.cards and not move.moo]
            legal, listed = (
                {(*sorted(m.cards), m.cards[-1], m.demand) for m in ms} for ms in (legal, listed)
            )
            assert listed == legal
            checked += 1
    assert checked > 300


def test_following_next_cards_always_arrives_at_a_legal_play():
    built = 0
    for number in range(40):
        rng = random.Random(number)
        for referee in islice(random_game(number), 25):
            rules, position, cards = referee.game.rules, referee.game.position, b""
            while not position.end and (options := next_cards(rules, position, cards)):
                cards += bytes([rng.choice(options)])
            if cards:
                assert is_legal(rules, position, Move("play", cards))
                built += len(cards) > 1
    assert built > 50
