import pytest

from mookao.engine._opponents import InProcess
from mookao.rules.replay import check_record
from mookao_sdk.bots.faults import BotFailed, fallback_move
from tests.support.follower import Follower
from tests.support.lab import played_match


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
    played_match(ruleset, "random", InProcess(bot), "random")
    assert len(firsts) > 1
    assert firsts == (sorted(set(firsts)) if wanted == "new" else [1] * len(firsts))


def test_a_bot_that_catches_is_asked_again():
    asked = []

    def catcher(hand):
        asked.append((hand["turn_token"], hand["legal_moves"][-1]["type"]))
        return hand["legal_moves"][-1 if asked[-1][1] == "catch" else 0]

    silent = InProcess(lambda hand: hand["legal_moves"][0] | {"call": False})
    played_match("makao", silent, InProcess(catcher), hand_size=2)
    catch = [kind for _, kind in asked].index("catch")
    assert asked[catch + 1][0] == asked[catch][0]


@pytest.mark.parametrize(
    ("returned", "words"),
    [(None, "returned None, which is not a move"), ({1, 2}, "not a move"), ({"type": "pass"}, "cannot_pass")],
)
def test_what_is_no_legal_move_is_the_bots_failure(returned, words):
    with pytest.raises(BotFailed, match=words):
        played_match("mookao", InProcess(lambda hand: returned), "greedy")


@pytest.mark.parametrize("ruleset", ["mookao", "makao"])
def test_a_fault_gets_the_mildest_move_as_online_and_the_third_resigns(ruleset):
    kinds = set()
    for number in range(1, 20):
        hands = []
        match = played_match(
            ruleset, InProcess(hands.append), "random", number=number, on_fault=lambda *_: None
        )
        record = match.record()
        own = [made for made in record["moves"] if made["seat"] == 0]
        assert [made["auto"] for made in own] == ["fallback"] * len(hands)
        expected = [*map(fallback_move, hands[:2]), {"type": "resign"}][: len(own)]
        assert [made["move"] for made in own] == expected
        assert check_record(record).status == "finished"
        kinds |= {move["type"] for move in expected}
    assert kinds >= {"draw", "resign", "play" if ruleset == "mookao" else "pass"}
