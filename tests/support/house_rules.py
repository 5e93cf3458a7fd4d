"""Makao's later house rules, and what a house bot gains by knowing of them."""

from mookao.rules.dice import Dice
from mookao.rules.game import Seat, new_game
from mookao.rules.move import check_shape
from mookao.rules.referee import Referee
from mookao.rules.views import show_hand

HOUSE_RULES = {
    "jack_may_demand_king": False,
    "plain_king_blocks": True,
    "any_two_or_three": True,
    "queen": "wild_cancel",
    "ace_binds_next_only": True,
    "must_call_out": True,
    "runs": True,
}
# Each of these only adds to what the default rules allow.
MORE_PLAYS = ("plain_king_blocks", "any_two_or_three", "queen", "runs")


def scores_against_itself(choose, rules, deals):
    """A bot plays a twin that is told the default rules. Each deal is played from both seats."""
    usual = new_game("g", "makao", 2, "", 0).rules.options
    for number in range(deals):
        wins = 0
        for knowing in (0, 1):
            referee = Referee(new_game("g", "makao", 2, f"deal {number}", 0, rules=rules), 0)
            game, dice = referee.game, Dice(str(number), "choice")
            for seat in (0, 1):
                referee.seat(seat, Seat(f"p{seat}"))
            while (seat := game.to_move) is not None:
                hand = show_hand(game, seat, 0) | ({} if seat == knowing else {"rules": usual})
                referee.move(seat, game.rules.read_move(check_shape(choose(hand, dice))))
            wins += game.position.places[knowing] == 1
        yield wins / 2
