"""The rules of Makao."""

from collections.abc import Mapping, Sequence
from typing import Any

from mookao.json_values import Json, quote
from mookao.rules.errors import IllegalMove, InvalidInput
from mookao.rules.events import Event, Played, Skipped
from mookao.rules.makao import cards as deck
from mookao.rules.makao import refusals
from mookao.rules.makao.cards import BATTLE_KINGS, FACES, JOKER, NAMES, PENALTY, RANK, SUIT, SUIT_WORDS
from mookao.rules.makao.fit import Fit, fit_on
from mookao.rules.makao.listing import demands_for, demands_with, list_plays
from mookao.rules.makao.options import OPTIONS, PLAYERS_FOR_EACH_DECK, PRESETS, HouseRules
from mookao.rules.makao.runs import is_run
from mookao.rules.move import DRAW, PASS, Move
from mookao.rules.position import CARD, Pending, Position
from mookao.rules.ruleset import Rules
from mookao.rules.vocabulary import Vocabulary


class Makao(Rules):
    name = "makao"
    title = "Makao"
    max_seats = 32
    catch_penalty = 5
    known_options = OPTIONS
    presets = PRESETS
    vocabulary = Vocabulary(
        example_card="10S",
        pending_types={kind: kind for kind in ("draw", "wait", "rank", "suit")},
        pending_fields={
            "draw": {"count": int},
            "wait": {"count": int},
            "rank": {"value": deck.JACK_DEMANDS, "by": int},
            "suit": {"value": deck.SUITS},
        },
        demands={rank: rank for rank in deck.JACK_DEMANDS} | SUIT_WORDS,
        action_words={
            f"demand {value}": Move("play", demand=value) for value in (*deck.JACK_DEMANDS, *deck.SUITS)
        },
    )
    play_fields = frozenset({"cards", "call", "demand"})
    as_held = deck.AS_HELD
    card_names = NAMES

    def __init__(self, options: Json) -> None:
        super().__init__(options)
        self.deck = (bytes(range(FACES)) + CARD[JOKER] * options["jokers"]) * options["decks"]
        self.house = HouseRules(*(options[name] for name in HouseRules.__struct_fields__))
        self.must_call_out = self.house.must_call_out

    @classmethod
    def resolve_options(cls, asked: Mapping[str, Any], seats: int) -> Json:
        options = super().resolve_options(asked, seats)
        needed = -(-seats // PLAYERS_FOR_EACH_DECK)
        options["decks"] = options["decks"] or needed
        if options["decks"] < needed:
            raise InvalidInput(
                f"decks: {seats} players need at least {needed} decks, not {options['decks']}."
            )
        return options

    def tidy_card(self, text: str) -> str:
        return deck.tidy(text)

    def traits(self, card: int) -> Sequence[str]:
        return () if card == JOKER else (RANK[card], SUIT[card])

    def colour_of(self, card: str) -> str | None:
        return "red" if card.endswith(("H", "D")) else None

    def read_demand(self, text: str) -> str:
        return deck.tidy(text)

    def forms(self, card: int) -> bytes:
        return bytes(range(FACES, JOKER)) if card == JOKER else CARD[card]

    def opening_index(self, shuffled: bytes) -> int:
        return next(index for index, card in enumerate(shuffled) if RANK[card] in deck.OPENING_RANKS)

    # What the seat to move may do

    def _fit(self, position: Position) -> Fit:
        top, pending = position.pile[-1] % FACES, position.pending
        if pending is None:
            return fit_on(self.house, top, None, "")
        return fit_on(self.house, top, pending.type, pending.value)

    def turn_moves(self, position: Position) -> list[Move]:
        hand = position.hands[position.to_move]
        offered = hand if position.drawn is None else CARD[position.drawn]
        moves = list_plays(self.house, hand, offered, self._fit(position))
        moves.append(PASS if _may_pass(position) else DRAW)
        return moves

    def check_cards(self, position: Position, cards: bytes) -> None:
        if JOKER in cards:
            raise IllegalMove("joker_needs_card", "Say which card the joker is, as in JOKER:3S.")
        if position.drawn is not None and cards.translate(self.as_held) != CARD[position.drawn]:
            raise IllegalMove(
                "only_drawn_card", f"After drawing, play {NAMES[position.drawn]} alone if it fits, or pass."
            )
        fit = self._fit(position)
        if cards[0] not in fit.leads:
            raise refusals.misfit(position, cards[0])
        if len(cards) > 1:
            self._check_together(cards, fit)

    def _check_together(self, cards: bytes, fit: Fit) -> None:
        """Several cards are a set of one rank or, where that is allowed, a run."""
        first = cards[0]
        if self.house.runs and is_run(cards):
            if not fit.allows_runs:
                raise IllegalMove("run_not_allowed", "A run can't answer a penalty or a demand.")
        else:
            for card in cards:
                if RANK[card] != RANK[first]:
                    raise refusals.not_a_run(cards) if fit.allows_runs else refusals.mixed_ranks(first, card)
                if card in fit.barred:
                    raise refusals.barred_king(card, fits_alone=card in fit.leads)
        if len(cards) == 2 and not self.house.pairs:
            raise IllegalMove("no_pairs", "At this table, play one card or at least three, never two.")

    def demands(self, position: Position, cards: bytes) -> Sequence[str]:
        return demands_with(self.house, cards, position.hands[position.to_move])

    def check_declaration(self, position: Position, move: Move) -> None:
        demand = move.demand
        if demand is None or demand in self.demands(position, move.cards):
            return
        possible = demands_for(self.house, move.cards[-1], deck.SUITS)
        if not possible:
            raise IllegalMove("demand_not_allowed", "Only a jack or an ace makes a demand.")
        if demand in possible:
            raise IllegalMove("suit_not_held", f"To demand {SUIT_WORDS[demand]} you must still hold one.")
        raise IllegalMove(
            "invalid_demand",
            f"{NAMES[move.cards[-1]]} may demand one of {', '.join(possible)}, not {quote(demand)}.",
        )

    def check_draw(self, position: Position) -> None:
        if position.drawn is not None:
            raise IllegalMove("already_drawn", "You have drawn already: play that card, or pass.")
        if _may_pass(position):
            raise IllegalMove("cannot_draw", "After a 4 nobody draws: answer it, or pass and wait.")

    def check_pass(self, position: Position) -> None:
        if not _may_pass(position):
            raise IllegalMove("cannot_pass", "You can't pass now: play or draw.")

    # What a legal move does

    def announce(self, position: Position, move: Move) -> Played:
        return Played(position.to_move, move.cards, move.demand)

    def take_effect(self, position: Position, played: Played, events: list[Event]) -> None:
        cards, before = played.cards, position.pending
        top = cards[-1]
        if RANK[cards[0]] != RANK[top]:  # of a run, only the top card acts
            cards = CARD[top]
        owed = before.count if before else 0
        if top in BATTLE_KINGS and not self.house.kings_stack:
            position.pending = Pending("draw", PENALTY[top])
        elif PENALTY[top]:
            position.pending = Pending("draw", owed + sum([PENALTY[card] for card in cards]))
        elif RANK[top] == "4":
            position.pending = Pending("wait", owed + len(cards))
        elif played.demand and RANK[top] == "J":
            position.pending = Pending("rank", 0, played.demand, played.seat)
        elif played.demand:
            position.pending = Pending("suit", 0, played.demand)
        elif before and not (before.type == "rank" and before.value == RANK[top]):
            position.pending = None

    def draw(self, position: Position, events: list[Event]) -> None:
        owed = _owed(position)
        in_full = owed > 0 and not self.house.first_card_saves
        why = "penalty" if owed else "turn"
        cards = self.give_cards(position, position.to_move, owed if in_full else 1, why, events)
        if cards and not in_full:
            position.drawn = cards[0]
        else:
            self.end_turn(position, events)

    def decline(self, position: Position, events: list[Event]) -> None:
        if owed := _owed(position):
            self.give_cards(position, position.to_move, owed - 1, "penalty", events)
        elif position.pending and position.pending.type == "wait":
            position.waits[position.to_move] = position.pending.count - 1
        self.end_turn(position, events)

    def end_turn(self, position: Position, events: list[Event], after_play: bool = False) -> None:
        seat, top, pending = position.to_move, position.pile[-1], position.pending
        position.drawn = None
        if pending is not None:
            is_spent = not after_play and (pending.count > 0 or self._binds_one_turn(pending))
            has_gone_round = pending.by == seat and not (after_play and RANK[top] == "J")
            if is_spent or has_gone_round:
                position.pending = None
        if after_play and top in BATTLE_KINGS and SUIT[top] == "S":
            seat = position.neighbour(seat, -1)
        else:
            seat = (seat + 1) % len(position.hands)
        while position.waits[seat] or position.exits[seat]:
            self._pass_over(position, seat, events)
            seat = (seat + 1) % len(position.hands)
        position.to_move = seat

    def _pass_over(self, position: Position, seat: int, events: list[Event]) -> None:
        pending = position.pending
        if pending and pending.by == seat:
            position.pending = None
        if position.exits[seat]:
            return
        if pending and pending.count:
            if pending.type == "draw":
                self.give_cards(position, seat, pending.count, "penalty", events)
            else:
                position.waits[seat] += pending.count
            position.pending = None
        elif pending and self._binds_one_turn(pending):  # a lost turn is a turn too
            position.pending = None
        position.waits[seat] -= 1
        events.append(Skipped(seat))

    def _binds_one_turn(self, pending: Pending) -> bool:
        return pending.type == "suit" and self.house.ace_binds_next_only


def _owed(position: Position) -> int:
    pending = position.pending
    return pending.count if pending and pending.type == "draw" else 0


def _may_pass(position: Position) -> bool:
    return position.drawn is not None or (position.pending is not None and position.pending.type == "wait")
