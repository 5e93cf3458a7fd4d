import pytest

from mookao.lab.match import BotFailed
from mookao.lab.players import OwnBot
from mookao.rules.replay import check_record
from tests.support.follower import Follower
from tests.support.lab import played_match


def test_a_class_gets_one_instance_for_each_seat_and_one_last_hand():
    made = []

    class Bot:
        def __init__(self):
            self.seats, self.endings = set(), []
            made.append(self)

        def play(self, hand):
            assert "events" not in hand
            assert hand["turn_token"]
            self.seats.add(hand["seat"])
            return hand["legal_moves"][0]

        def finished(self, hand):
            self.endings.append(hand["status"])

    played_match("makao", OwnBot(Bot), "greedy", OwnBot(Bot))
    assert [(bot.seats, bot.endings) for bot in made] == [({0}, ["finished"]), ({2}, ["finished"])]


@pytest.mark.parametrize("ruleset", ["mookao", "makao"])
@pytest.mark.parametrize("wanted", ["new", "all"])
def test_events_keep_a_bot_up_to_date_and_show_only_its_own_cards(ruleset, wanted):
    follower, firsts = Follower(3, 1), []

    def bot(hand):
        firsts.append(hand["events"][0]["seq"])
        for event in hand["events"]:
            if event["seq"] > follower.seq:
                follower.read(event)
        assert (follower.table, follower.cards) == (hand["table"], hand["cards"])
        return hand["legal_moves"][0]

    bot.events = wanted
    played_match(ruleset, "random", OwnBot(bot), "random")
    assert len(firsts) > 1
    assert firsts == (sorted(set(firsts)) if wanted == "new" else [1] * len(firsts))


def test_a_bot_that_catches_is_asked_again():
    asked = []

    def catcher(hand):
        asked.append((hand["turn_token"], hand["legal_moves"][-1]["type"]))
        return hand["legal_moves"][-1 if asked[-1][1] == "catch" else 0]

    silent = OwnBot(lambda hand: hand["legal_moves"][0] | {"call": False})
    played_match("makao", silent, OwnBot(catcher), hand_size=2)
    catch = [kind for _, kind in asked].index("catch")
    assert asked[catch + 1][0] == asked[catch][0]


def test_a_move_is_read_as_it_would_arrive_over_http():
    def bot(hand):
        move = hand["legal_moves"][0]
        return move | {"cards": tuple(card.lower() for card in move.get("cards", ()))}

    assert check_record(played_match("makao", OwnBot(bot), "greedy").record()).status == "finished"


@pytest.mark.parametrize(
    ("returned", "words"),
    [(None, "returned None, which is not a move"), ({1, 2}, "not a move"), ({"type": "pass"}, "cannot_pass")],
)
def test_what_is_no_legal_move_is_the_bots_failure(returned, words):
    with pytest.raises(BotFailed, match=words):
        played_match("mookao", OwnBot(lambda hand: returned), "greedy")
