from collections import Counter
from itertools import islice, permutations

import pytest

from mookao.engine import Game, InvalidInput, NoWorldFits
from mookao.rules.hidden import HiddenCards
from tests.support.games import do, lay_out, play, random_game, with_events

pytestmark = pytest.mark.second_stage


def hands_of(view, seat, worlds=200, **beliefs):
    return [Game.from_hand(view, seed, **beliefs).hand(seat)["cards"] for seed in range(worlds)]


def fits(card, top):
    return not set(card.partition(":")[0].split("-")).isdisjoint(top.split("-"))


def has_places_for(cards, places):
    """Whether each card can have a place of its own that allows it."""
    card_in = {}

    def put(index, tried):
        for place in sorted(range(len(places)), key=card_in.__contains__):
            if places[place] >> cards[index] & 1 and place not in tried:
                tried.add(place)
                if place not in card_in or put(card_in[place], tried):
                    card_in[place] = index
                    return True
        return False

    return len(cards) == len(places) and all(put(index, set()) for index in range(len(cards)))


@pytest.mark.parametrize("part", range(2))
def test_the_true_deal_is_never_ruled_out(part, effort):
    """The games have every option, and time-outs, resignations and reshuffles."""
    narrowed = Counter()
    for number in range(1000 * effort * part, 1000 * effort * (part + 1)):
        for step, referee in enumerate(islice(random_game(number), 130)):
            game = referee.game
            if game.is_over or (step + number) % 41:
                continue
            seats, truth = len(game.seats), game.position
            view = with_events(referee, step % seats)
            hidden = HiddenCards(game.rules, seats, view["events"], infer=True)
            assert all(map(has_places_for, truth.hands, hidden.hands)), number
            assert all(each >> card & 1 for card, each in zip(truth.draw_pile, hidden.draw_pile, strict=True))
            world = Game.from_hand(view, step, infer=True)._position
            assert all(map(has_places_for, world.hands, hidden.hands)), number
            assert sorted(b"".join(world.hands) + world.draw_pile) == sorted(
                b"".join(truth.hands) + truth.draw_pile
            )
            narrowed[game.rules.name] += any(
                1 < each.bit_count() < 256 for held in hidden.hands for each in held
            )
    assert min(narrowed["makao"], narrowed["mookao"]) > 50


def after_a_forced_draw(**rules):
    mine = "red-1-star red-2-star red-2-triangle"
    referee = lay_out(
        "mookao", "red-1-triangle", mine, "blue-0-heart green-3-triangle", draw_pile="red-4-square", **rules
    )
    play(referee, "red-1-star")
    do(referee, "draw")
    return referee


def test_a_forced_draw_proves_that_no_card_fitted_but_says_nothing_of_the_card_drawn():
    view = with_events(after_a_forced_draw(), 0)
    fitting = Counter(
        sum(fits(card, "red-1-star") for card in held) for held in hands_of(view, 1, infer=True)
    )
    assert set(fitting) == {0, 1}
    assert max(sum(fits(card, "red-1-star") for card in held) for held in hands_of(view, 1)) == 3


def test_the_card_that_was_drawn_is_the_one_that_is_played_if_no_other_could_be():
    referee = after_a_forced_draw()
    play(referee, "red-2-star")
    play(referee, "red-4-square")
    held = hands_of(with_events(referee, 0), 1, infer=True)
    assert not any(fits(card, "red-1-star") for cards in held for card in cards)


def test_a_draw_by_choice_proves_nothing():
    view = with_events(after_a_forced_draw(voluntary_draw=True), 0)
    assert max(sum(fits(card, "red-1-star") for card in held) for held in hands_of(view, 1, infer=True)) == 3


@pytest.mark.parametrize(("must_hold", "always"), [(True, True), (False, False)])
def test_an_aces_demand_proves_a_card_of_that_suit(must_hold, always):
    referee = lay_out("makao", "5H", "AH 7C 8D", "9S 9D", ace_must_hold=must_hold)
    play(referee, "AH", demand="C")
    held = hands_of(with_events(referee, 1), 0, infer=True)
    assert all(any(card.endswith("C") for card in cards) for cards in held) == always


def test_after_a_reshuffle_the_only_opponents_old_cards_are_known():
    game, seen = Game("makao", seed=1, rules={"jokers": 0}), []
    while not any(event["type"] == "reshuffled" for event in seen):
        moves, before = game.legal_moves(), game.hand(1)["cards"]
        game.apply(moves[0] if len(game.hand()["cards"]) > 6 else moves[-1])
        seen = game.hand(0, "all")["events"]
    assert all(set(before) <= set(cards) for cards in hands_of(game.hand(0, "all"), 1, 20, infer=True))


@pytest.mark.parametrize(
    ("ruleset", "lacks", "is_lacked"),
    [
        ("mookao", ["red"], lambda card: card.startswith("red")),
        ("mookao", "Red", lambda card: card.startswith("red")),
        ("mookao", {"3", "star", "green-2-square"}, lambda c: "3" in c or "star" in c or "green-2-sq" in c),
        ("makao", ("♥", "10", "joker", "as"), lambda card: card[-1] == "H" or card[:2] in ("10", "JO", "AS")),
    ],
)
def test_a_seat_holds_none_of_the_cards_that_it_lacks_and_any_of_the_others(ruleset, lacks, is_lacked):
    view = Game(ruleset, 3, seed=1).hand(0)
    anything = {card for cards in hands_of(view, 1, 300) for card in cards}
    held = {card for cards in hands_of(view, 1, 300, lacks={1: lacks}) for card in cards}
    assert held == {card for card in anything if not is_lacked(card)} != anything
    assert {card for cards in hands_of(view, 2, 300, lacks={1: lacks}) for card in cards} == anything


def few_unseen(*unseen):
    """Seat 0 sees every card but these, of which seats 1 and 2 hold one each."""
    deck = [rank + suit for rank in (*map(str, range(2, 11)), *"JQKA") for suit in "HDCS"]
    top, mine, *discards = (card for card in deck if card not in unseen)
    setup = {"top": top, "hands": [[mine], [unseen[0]], [unseen[1]]], "discards": discards}
    return Game("makao", 3, rules={"jokers": 0}, setup=setup).hand(0)


def test_beliefs_that_cross_leave_every_deal_as_likely():
    unseen = ("7H", "7D", "7C", "7S")
    view, lacks = few_unseen(*unseen), {1: ["7C", "7S"], 2: ["7H", "7S"]}
    worlds = (Game.from_hand(view, seed, lacks=lacks) for seed in range(1500))
    dealt = Counter((*world.hand(1)["cards"], *world.hand(2)["cards"]) for world in worlds)
    assert set(dealt) == {
        (a, b) for a, b in permutations(unseen, 2) if a not in lacks[1] and b not in lacks[2]
    }
    assert all(440 < count < 560 for count in dealt.values())  # dealt one seat after the other, one has 750


def test_the_only_world_is_found_where_dealing_in_order_would_get_stuck():
    deck = [rank + suit for rank in (*map(str, range(2, 11)), *"JQKA") for suit in "HDCS"]
    hands = [["2H"], ["7H"], ["7D", "7C"]]
    discards = [card for card in deck if card not in ("2H", "2D", "7H", "7D", "7C")]
    view = Game(
        "makao", 3, rules={"jokers": 0}, setup={"top": "2D", "hands": hands, "discards": discards}
    ).hand(0)
    for lacks, only in (
        ({1: ["7C"], 2: ["7H"]}, "7H"),
        ({1: ["7C"], 2: ["7D"]}, "7D"),
        ({1: ["7H"], 2: ["7C"]}, "7C"),
    ):
        assert hands_of(view, 1, 30, lacks=lacks) == [[only]] * 30


def test_it_says_when_no_world_fits():
    view = few_unseen("7H", "7D", "8C")
    for lacks in ({1: ["7", "8"]}, {1: ["7"], 2: ["7"]}, {0: view["cards"]}):
        with pytest.raises(NoWorldFits, match="No world fits"):
            Game.from_hand(view, lacks=lacks)
    proved = with_events(after_a_forced_draw(), 0)
    Game.from_hand(proved, lacks={1: ["green", "yellow", "blue"]})
    with pytest.raises(NoWorldFits):
        Game.from_hand(proved, lacks={1: ["green", "yellow", "blue"]}, infer=True)


@pytest.mark.parametrize(
    ("beliefs", "words"),
    [
        ({"infer": True}, 'events = "all"'),
        ({"lacks": ["red"]}, "by seat"),
        ({"lacks": {2: ["red"]}}, "seats are 0 to 1"),
        ({"lacks": {"1": ["red"]}}, "seats are 0 to 1"),
        ({"lacks": {1: ["purple"]}}, "'purple' names no MooKao cards, as would .*'green', '3'"),
        ({"lacks": {1: [3]}}, "3 names no"),
        ({"lacks": {1: None}}, "null names no"),
    ],
)
def test_mistakes_are_named(beliefs, words):
    with pytest.raises(InvalidInput, match=words):
        Game.from_hand(Game("mookao", seed=1).hand(), **beliefs)


def test_a_hand_that_is_changed_gets_worlds_of_its_own():
    view = Game("makao", seed=1).hand(0)
    Game.from_hand(view)
    view["cards"][0] = Game.from_hand(view, 1).hand(1)["cards"][0]
    assert Game.from_hand(view).hand(0)["cards"] == view["cards"]
