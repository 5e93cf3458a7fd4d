"""A fixed list of actions that spells any move: cards one by one, then a word that sends them."""

from msgspec.structs import replace

from mookao.rules.advice import next_cards
from mookao.rules.engine import judge
from mookao.rules.errors import IllegalMove
from mookao.rules.move import Move
from mookao.rules.position import CARD, Position
from mookao.rules.ruleset import Rules

_WITHOUT_CARDS = ("draw", "pass", "call", "catch")
_NO_CALL = "no call"


class ActionEncoder:
    """Holds the play that the seat to move is putting together."""

    def __init__(self, rules: Rules, seats: int) -> None:
        self._rules, self._seats = rules, seats
        # A card that is never played as itself, such as a joker in the hand, has no action.
        self._playable = bytes(
            card for card in range(len(rules.card_names)) if rules.forms(card) == CARD[card]
        )
        self._words = {"play": Move("play")} | {kind: Move(kind) for kind in _WITHOUT_CARDS}
        self._words |= rules.vocabulary.action_words
        self.names = (*rules.write_cards(self._playable), *self._words, _NO_CALL)
        self._first_word = len(self._playable)
        self.clear()

    def clear(self) -> None:
        self.cards, self.calls = b"", True

    def allowed(self, position: Position) -> list[int]:
        """Each of these leads on to a legal move."""
        words = [n for n, word in enumerate(self._words.values()) if self._is_legal(position, word)]
        actions = [self._first_word + n for n in words]
        if self.calls:
            actions += map(self._playable.index, next_cards(self._rules, position, self.cards))
            if self.cards and words and self._may_owe_call(position):
                actions.append(len(self.names) - 1)
        return actions

    def take(self, position: Position, action: int) -> Move | None:
        """The move, if this allowed action completes one."""
        if action < self._first_word:
            self.cards += CARD[self._playable[action]]
        elif self.names[action] == _NO_CALL:
            self.calls = False
        else:
            move = self._spelt(position, self._words[self.names[action]])
            self.clear()
            return move
        return None

    def _spelt(self, position: Position, word: Move) -> Move:
        if word.type != "play":
            return word
        target = None if word.target is None else (position.to_move + word.target) % self._seats
        return replace(word, cards=self.cards, call=self.calls, target=target)

    def _is_legal(self, position: Position, word: Move) -> bool:
        if (word.type == "play") != bool(self.cards) or (word.target or 0) >= self._seats:
            return False
        move = self._spelt(position, word)
        try:
            judge(self._rules, position, position.to_move, move)
        except IllegalMove:
            return False
        # The rules put up with a moo or a target that does nothing, but it is the same play as without.
        if move.target is not None:
            return bool(self._rules.targets(position, move.cards))
        return not move.moo or self._rules.announce(position, move).effect is not None

    def _may_owe_call(self, position: Position) -> bool:
        hands = position.hands
        left = len(hands[position.to_move]) - len(self.cards)
        if left == 0:
            return self._rules.must_call_out
        return left == 1 or any(len(hands[seat]) == 1 for seat in self._rules.targets(position, self.cards))
