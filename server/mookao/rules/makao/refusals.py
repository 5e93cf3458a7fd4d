"""Why cards can't go down together, or on the top card, in words."""

from mookao.rules.errors import IllegalMove
from mookao.rules.makao.cards import BATTLE_KINGS, NAMES, SUIT_WORDS
from mookao.rules.position import Position


def misfit(position: Position, card: int) -> IllegalMove:
    name, top, pending = NAMES[card], NAMES[position.pile[-1]], position.pending
    if pending is None:
        return IllegalMove("does_not_fit", f"{name} has neither the suit nor the rank of {top}.")
    if pending.type == "draw":
        return IllegalMove(
            "penalty_not_answered", f"{name} doesn't answer {top}, which makes you draw {pending.count}."
        )
    if pending.type == "wait":
        return IllegalMove("penalty_not_answered", f"{name} doesn't answer {top}, which makes you wait.")
    wanted = SUIT_WORDS.get(pending.value) or ("plain kings" if pending.value == "K" else f"{pending.value}s")
    return IllegalMove("demand_not_met", f"The demand is for {wanted}, so {name} doesn't fit.")


def barred_king(king: int, fits_alone: bool) -> IllegalMove:
    name = NAMES[king]
    if fits_alone:
        return IllegalMove("king_blocks_alone", f"{name} blocks a battle king only when it is played alone.")
    if king in BATTLE_KINGS:
        return IllegalMove("plain_kings_only", f"The demand is for plain kings, not {name}.")
    return IllegalMove("battle_cards_only", f"{name} is plain, and answers no penalty.")


def mixed_ranks(first: int, other: int) -> IllegalMove:
    return IllegalMove("mixed_ranks", f"{NAMES[first]} and {NAMES[other]} are not of the same rank.")


def not_a_run(cards: bytes) -> IllegalMove:
    return IllegalMove(
        "not_a_run",
        f"{' '.join(NAMES[card] for card in cards)} is neither of one rank, nor a run: cards of one suit "
        "that all rise, or all fall, by one rank.",
    )
