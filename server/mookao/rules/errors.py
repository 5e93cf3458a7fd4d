"""The two ways in which the rules say no."""

from typing import Literal

# Programs and translations rely on these: add to them, never rename.
Reason = Literal[
    "game_over",
    "seat_not_active",
    "not_your_turn",
    "field_not_allowed",
    "no_cards",
    "unknown_card",
    "card_not_held",
    "joker_needs_card",
    "does_not_fit",
    "demand_not_met",
    "penalty_not_answered",
    "mixed_ranks",
    "no_shared_attribute",
    "one_card_only",
    "only_drawn_card",
    "no_pairs",
    "plain_kings_only",
    "battle_cards_only",
    "demand_not_allowed",
    "invalid_demand",
    "suit_not_held",
    "target_not_allowed",
    "target_required",
    "invalid_target",
    "must_play",
    "already_drawn",
    "cannot_draw",
    "cannot_pass",
    "nothing_to_call",
    "nothing_to_catch",
    "not_a_run",
    "run_not_allowed",
    "king_blocks_alone",
]


class InvalidInput(ValueError):
    """A move, option, position or record that is malformed, whatever the state of the game."""


class NoWorldFits(InvalidInput):
    """No deal of the unseen cards agrees with all that is known or believed of them."""


class IllegalMove(Exception):
    """A well-formed move that the rules refuse. Nothing has changed."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail
