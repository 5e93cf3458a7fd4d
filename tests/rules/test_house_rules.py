"""Makao's later house rules, beyond the worked cases: listings, dry runs, time-outs, worlds and records."""

import hashlib
import json
import random
from itertools import islice

import pytest

from mookao.bots import chance, greedy, ismcts
from mookao.engine import Game
from mookao.rules.advice import advise, next_cards
from mookao.rules.dice import Dice
from mookao.rules.engine import advance
from mookao.rules.makao.cards import FACES
from mookao.rules.record import make_record
from mookao.rules.replay import check_record
from mookao_sdk.bots.faults import fallback_move
from tests.support.games import do, hand, lay_out, play, random_game, send, start, table
from tests.support.house_rules import HOUSE_RULES


def listed(referee):
    return [" ".join(move["cards"]) for move in hand(referee)["legal_moves"] if move["type"] == "play"]


def advice(referee, cards):
    game = referee.game
    return advise(game.rules, game.position, game.to_move, {"type": "play", "cards": cards.split()})


def is_run(names):
    """It knows nothing of the engine's codes."""
    ranks, order = " ".join(name[:-1] for name in names), [*map(str, range(2, 11)), *"JQKA"]
    is_in_order = any(f" {ranks} " in f" {' '.join(way)} " for way in (order, order[::-1]))
    return is_in_order and len({name[-1] for name in names}) == 1


def test_every_run_with_no_joker_is_listed_once_and_no_other():
    deck, found = start("makao", 2).game.rules.card_names[:FACES], 0
    for seed in range(30):
        rng = random.Random(seed)
        top, *cards = rng.sample(deck * 2, 31)
        referee = lay_out("makao", top, " ".join([*cards, "JOKER"]), "JOKER", runs=True, decks=2)
        runs, growing = [], [[card] for card in set(cards) if card[-1] == top[-1] or card[:-1] == top[:-1]]
        while growing := [[*run, card] for run in growing for card in set(cards) if is_run([*run, card])]:
            runs += growing
        plays = [move["cards"] for move in hand(referee)["legal_moves"][:-1] if "demand" not in move]
        assert sorted(play for play in plays if len({card[:-1] for card in play}) > 1) == sorted(runs)
        found += len(runs)
    assert found > 300


def test_a_dry_run_leads_along_a_set_or_a_run_and_names_the_top_cards_demands():
    referee = lay_out("makao", "5H", "9H 9S 8H 10H JH JOKER 2C", "5D", **HOUSE_RULES)
    real = [card for card in advice(referee, "9H")["next_cards"] if "JOKER" not in card]
    assert real == ["9S", "8H", "10H"]
    assert advice(referee, "9H 10H")["next_cards"] == ["JH", "JOKER:JH"]
    assert advice(referee, "9H 10H JH")["demands"] == ["5", "6", "7", "8", "9", "10"]
    refused = advice(referee, "9H 8H 10H")
    assert (refused["reason"], refused["fitting_cards"]) == ("not_a_run", ["7H", "JOKER"])


def test_without_pairs_a_run_is_begun_only_if_a_third_card_can_follow():
    referee = lay_out("makao", "5H", "8H 9H 10H JH 2C", "5D", runs=True, pairs=False)
    assert advice(referee, "9H")["next_cards"] == ["10H"]
    assert [cards for cards in listed(referee) if cards.startswith("9H ")] == ["9H 10H JH"] * 8


def test_a_blocking_king_is_listed_alone_and_nothing_may_follow_him():
    referee = lay_out("makao", "5H", "KH 9S 9C", "KD KC KS", plain_king_blocks=True, kings_stack=True)
    play(referee, "KH")
    assert sorted(listed(referee)) == ["KC", "KD", "KS"]
    assert advice(referee, "KD")["next_cards"] == []


@pytest.mark.parametrize("cards", ["7H", "7H 7S", "7H 8H 9H", "JOKER"])
def test_a_listed_play_of_a_whole_hand_carries_the_call_only_where_it_must(cards):
    for must in (False, True):
        moves = hand(lay_out("makao", "5H", cards, "5D", runs=True, must_call_out=must))["legal_moves"]
        calls = {"call" in move for move in moves if len(move.get("cards", ())) == len(cards.split())}
        assert calls == {must}


def test_neither_a_time_out_nor_a_fallback_plays_a_last_card_so_neither_is_fined():
    referee = lay_out("makao", "5H", "7H", "5D 6D", draw_pile="8H", **HOUSE_RULES)
    assert fallback_move(hand(referee)) == {"type": "draw"}
    referee.time_out()
    assert (table(referee)["to_move"], hand(referee, 0)["cards"]) == (1, ["7H", "8H"])


def test_an_aces_short_demand_ends_with_a_time_out_a_resignation_or_a_draw_of_nothing():
    for end_turn in (lambda referee: referee.time_out(), lambda referee: do(referee, "resign")):
        referee = lay_out("makao", "5H", "AH 6C 7C", "5D", "6D", ace_binds_next_only=True)
        play(referee, "AH", demand="C")
        end_turn(referee)
        assert (table(referee)["to_move"], table(referee)["pending"]) == (2, None)
    referee = lay_out("makao", "5H", "AH 6C 7C", "5D", rest="removed", ace_binds_next_only=True)
    play(referee, "AH", demand="C")
    referee.game.position.pile = referee.game.position.pile[-1:]  # so that there is nothing to reshuffle
    do(referee, "draw")
    assert (table(referee)["to_move"], table(referee)["pending"]) == (0, None)


def test_a_forgotten_call_is_told_as_such_and_a_world_recalls_it():
    setup = {"hands": [["2H"], ["5D", "6D"]], "top": "5H"}
    game = Game("makao", rules=HOUSE_RULES, setup=setup, first_seat=0, seed=1)
    game.apply({"type": "play", "cards": ["2H"]})
    seen = game.hand(events="all")
    _, drew, _ = (event for event in seen["events"] if event.get("number") == 1)
    assert (drew["seat"], drew["reason"], drew["count"], "cards" in drew) == (0, "no_call", 5, False)
    world = Game.from_hand(seen, 1).hand()
    assert all(world[part] == seen[part] for part in ("rules", "cards", "legal_moves"))
    assert world["table"]["hand_sizes"] == [5, 2]


def test_any_legal_play_keeps_every_card_and_a_last_card_goes_out_only_as_the_table_says():
    """It builds plays card by card, so it meets runs with jokers, which are not listed."""
    met = set()
    for number in range(1, 80, 2):
        rng = random.Random(number)
        for referee in islice(random_game(number), 50):
            rules, position, cards = referee.game.rules, referee.game.position.copy(), b""
            while not position.end and (options := next_cards(rules, position, cards)):
                cards += bytes([rng.choice(options)])
            if not cards:
                continue
            seat, is_last = position.to_move, len(cards) == len(position.hands[position.to_move])
            names = [name.removeprefix("JOKER:") for name in rules.write_cards(cards)]
            is_set = len({name[:-1] for name in names}) == 1
            assert is_set or (is_run(names) and rules.options["runs"] and not position.pending)
            advance(
                rules, position, seat, rules.read_move({"type": "play", "cards": rules.write_cards(cards)})
            )
            everywhere = b"".join(position.hands) + position.draw_pile + position.pile
            assert sorted(everywhere.translate(rules.as_held)) == sorted(rules.deck)
            assert bool(position.hands[seat]) == (not is_last or rules.must_call_out)
            met |= {("run", not is_set and max(cards) >= FACES), ("last", is_last and rules.must_call_out)}
    assert met >= {("run", True), ("last", True)}


def played(rules, bots, seed):
    referee, dice, listings = start("makao", len(bots), seed, rules=rules), Dice(seed, "test"), []
    while (seat := referee.game.to_move) is not None:
        listings.append(hand(referee)["legal_moves"])
        send(referee, seat, bots[seat](hand(referee), dice))
    return make_record(referee.game, referee.moves, referee.events, {}), listings


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_each_needs_format_3_and_is_left_out_of_a_record_that_doesnt_use_it(name):
    earlier = {"stalemate": False, "max_moves": 20}
    usual, _ = played(earlier, [greedy.choose] * 2, "format")
    record, _ = played(earlier | {name: HOUSE_RULES[name]}, [greedy.choose] * 2, "format")
    assert (usual["format_version"], record["format_version"]) == (1, 3)
    assert usual["rules"].keys() & HOUSE_RULES.keys() == {"queen"}
    assert check_record(record).rules.options[name] == HOUSE_RULES[name]


@pytest.mark.parametrize(
    ("preset", "digest"), [("classic", "f5314ec07732166e"), ("popular", "bd850a800bfb978f")]
)
def test_the_presets_list_and_their_house_bots_choose_as_before_there_were_these_rules(preset, digest):
    """Ladders are anchored on the house bots, so their play must not drift."""
    bots = [greedy.choose, chance.choose, lambda hand, dice: ismcts.choose(hand, dice, 16)]
    games = [played({"preset": preset, "max_moves": 60}, bots, seed) for seed in "abcd"]
    assert hashlib.sha256(json.dumps(games, sort_keys=True).encode()).hexdigest()[:16] == digest
