"""A fixed list of actions that spells any move: cards one by one, then a word that sends them."""

from functools import lru_cache

from mookao.rules.advice import is_playable, next_cards
from mookao.rules.engine import legal_moves
from mookao.rules.errors import IllegalMove
from mookao.rules.move import Move
from mookao.rules.position import CARD, Position
from mookao.rules.ruleset import Rules

_WITHOUT_CARDS = ("draw", "pass", "call", "catch")
_NO_CALL = "no call"


class _Actions:
    def __init__(self, rules: Rules) -> None:
        # A card that is never played as itself, such as a joker in the hand, has no action.
        self.cards = bytes(card for card in range(len(rules.card_names)) if rules.forms(card) == CARD[card])
        words = {kind: Move(kind) for kind in ("play", *_WITHOUT_CARDS)} | dict(rules.vocabulary.action_words)
        self.names = (*rules.write_cards(self.cards), *words, _NO_CALL)
        self.words = dict(enumerate(words.values(), len(self.cards)))
        self.plays = [(number, word) for number, word in self.words.items() if word.type == "play"]
        self.without_cards = {kind: self.names.index(kind) for kind in _WITHOUT_CARDS}


_actions_of = lru_cache(maxsize=64)(_Actions)


def names_of_actions(rules: Rules) -> tuple[str, ...]:
    return _actions_of(rules).names


class ActionEncoder:
    """Holds the play that the seat to move is putting together."""

    def __init__(self, rules: Rules, seats: int) -> None:
        self._rules, self._seats, self._actions = rules, seats, _actions_of(rules)
        self.names = self._actions.names
        self.cards, self.calls = b"", True

    def allowed(self, position: Position) -> list[int]:
        """Each of these leads on to a legal move."""
        rules, actions = self._rules, self._actions
        if not self.cards:  # whatever can open a play is listed as a play of its own
            listed = legal_moves(rules, position, position.to_move)
            return [
                *{
                    actions.cards.index(m.cards[0]) if m.cards else actions.without_cards[m.type]
                    for m in listed
                }
            ]
        allowed = self._ways_to_send(position) if is_playable(rules, position, self.cards) else []
        if self.calls:
            if allowed and self._may_owe_call(position):
                allowed.append(len(self.names) - 1)
            allowed += map(actions.cards.index, next_cards(rules, position, self.cards))
        return allowed

    def take(self, position: Position, action: int) -> Move | None:
        """The move, if this allowed action completes one."""
        if action < len(self._actions.cards):
            self.cards += CARD[self._actions.cards[action]]
        elif self.names[action] == _NO_CALL:
            self.calls = False
        else:
            move = self._spelt(position, self._actions.words[action])
            self.cards, self.calls = b"", True
            return move
        return None

    def _spelt(self, position: Position, word: Move) -> Move:
        if word.type != "play":
            return word
        target = None if word.target is None else (position.to_move + word.target) % self._seats
        return Move("play", self.cards, self.calls, word.demand, word.moo, target)

    def _ways_to_send(self, position: Position) -> list[int]:
        rules, ways = self._rules, []
        demands, targets = rules.demands(position, self.cards), rules.targets(position, self.cards)
        for number, word in self._actions.plays:
            # The rules put up with a moo or a target that does nothing, but it is the same play as without.
            if word.target is not None and not (targets and word.target < self._seats):
                continue
            if word.demand is not None and word.demand not in demands:
                continue
            move = self._spelt(position, word)
            if move.moo and rules.announce(position, move).effect is None:
                continue
            try:
                rules.check_declaration(position, move)
            except IllegalMove:
                continue
            ways.append(number)
        return ways

    def _may_owe_call(self, position: Position) -> bool:
        hands = position.hands
        left = len(hands[position.to_move]) - len(self.cards)
        if left == 0:
            return self._rules.must_call_out
        return left == 1 or any(len(hands[seat]) == 1 for seat in self._rules.targets(position, self.cards))
