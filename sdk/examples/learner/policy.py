"""A small network that gives each allowed action a score. It can learn either game.

It reads a card as its words: "10H" is 10 and H. So what it learns of one heart holds for them all.
"""

import re

import numpy as np

from mookao.engine.learning import action_names

PILES = 6  # an observation starts with: held, chosen, chosen last, just drawn, on top, discarded
PARTS = np.cumsum([0, 7, 20, 4])  # then: what is pending, what is demanded, four counts, and the seats
FOR_EACH_SEAT = 6


def words_of(name: str) -> list[str]:
    """First the three traits that cards may share, and then whatever else tells this action apart."""
    if found := re.fullmatch(r"(JOKER:|demand )?(10|[2-9JQKA])?([HDCS])?", name):
        kind, rank, suit = found.groups("")
        king = f"K{suit}" if rank == "K" else ""  # each does something else
        return [rank, suit, "", kind, king]
    return re.split("[-:]", name) if "-" in name else ["", "", "", name]


class Features:
    """Turns an observation into a few dozen numbers that are easier to learn from."""

    def __init__(self, ruleset: str) -> None:
        names = action_names(ruleset)
        spelt = [words_of(name) for name in names]
        self.cards = names.index("play")  # the actions before it are cards
        self.pile = self.cards + (ruleset == "makao")  # a pile also counts jokers in the hand
        self.is_no_joker = np.float32(["JOKER" not in name for name in names[: self.cards]])
        # What each action does: its effect, or in Makao its rank.
        ranks = {words[0] for words in spelt} if ruleset == "makao" else set()
        kinds = sorted(({word for words in spelt for word in words[3:]} | ranks) - {""})
        self.kinds = np.float32([[kind in words for kind in kinds] for words in spelt])
        # For each trait, which cards share it with each action.
        traits = np.array([words[:3] for words in spelt]).T[:, :, None]
        self.shares = np.float32((traits == traits.swapaxes(1, 2)) & (traits != ""))[:, :, : self.cards]

    def __call__(self, seen: dict) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The allowed actions; the numbers of the table; and a row of numbers for each allowed action."""
        piles, pending, _, counts, seats = np.split(seen["observation"], PILES * self.pile + PARTS)
        piles = piles.reshape(PILES, -1)
        held, chosen, last, _, top, discards = piles[:, : self.cards]
        left = (held - chosen) * self.is_no_joker
        jokers = piles[0, self.cards :].sum() - chosen @ (1 - self.is_no_joker)
        mine, rivals = left.sum() + jokers, seats[FOR_EACH_SEAT::FOR_EACH_SEAT]
        fewest = rivals[rivals > 0].min()
        offered = seen["action_mask"][: self.cards] * self.is_no_joker
        alike = self.shares[:, : self.cards] @ left  # for each trait and card, how many of mine share it
        kinds = self.kinds[: self.cards]
        table = [
            pending,
            counts[2:],  # has drawn, and won't call
            np.log1p([mine, rivals[0], fewest, chosen.sum(), jokers, counts[0], offered.sum()]),
            [1 / (1 + mine), 1 / (1 + fewest)],
            np.log1p((left / np.maximum(alike, 1)).sum(1)),  # how many ranks, suits or colours I hold
            np.log1p(alike @ last),
            np.sqrt(left @ kinds) / 2,
            np.minimum(1, offered @ kinds),
            last @ kinds,
        ]
        allowed = np.flatnonzero(seen["action_mask"])
        shares = self.shares[:, allowed]
        with_top, with_mine = shares @ top, shares @ left
        most = (with_top * with_mine).max(0)  # of my cards that fit in the same way as this one
        each = [
            self.kinds[allowed],
            *np.log1p(with_mine),
            *np.log1p(with_top * with_mine),
            *(shares @ (discards + left) / 8),  # like it, and in no rival's hand
            most / 2,
            most == mine,
            allowed < self.cards,
        ]
        return allowed, np.concatenate(table, dtype=np.float32), np.float32(np.column_stack(each))


def layers(weights: dict, table: np.ndarray, each: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hidden layer, and each action's score."""
    hidden = np.maximum(0, table @ weights["table"] + each @ weights["action"] + weights["bias"])
    return hidden, hidden @ weights["score"]


def best_action(ruleset: str, weights: dict):
    """The policy: from an observation to the action with the highest score."""
    features = Features(ruleset)

    def policy(seen: dict) -> int:
        allowed, table, each = features(seen)
        return allowed[layers(weights, table, each)[1].argmax()]

    return policy
