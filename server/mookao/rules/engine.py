"""The one transition of both games: a position and a move in; events, or a refusal, out."""

from mookao.rules.errors import IllegalMove
from mookao.rules.events import Called, Caught, Event, Finished, Passed, Resigned, Turn, WentOut
from mookao.rules.move import CALL, DRAW, PASS, TURN_MOVES, Move
from mookao.rules.position import CARD, Position, without
from mookao.rules.ruleset import Rules

IDLE_MOVES_IN_STALEMATE = 2  # of each active seat


def legal_moves(rules: Rules, position: Position, seat: int) -> list[Move]:
    if position.end or position.exits[seat]:
        return []
    moves = rules.turn_moves(position) if seat == position.to_move else []
    if position.catchable is not None:
        moves.append(call_or_catch(position, seat))
    return moves


def call_or_catch(position: Position, seat: int) -> Move:
    """While some seat is catchable."""
    return CALL if position.catchable == seat else Move("catch", target=position.catchable)


def judge(rules: Rules, position: Position, seat: int, move: Move) -> None:
    """Raise IllegalMove unless the seat may make this move now."""
    kind, catchable = move.type, position.catchable
    if position.end:
        raise IllegalMove("game_over", "The game is over.")
    if position.exits[seat]:
        raise IllegalMove("seat_not_active", "You are no longer playing in this game.")
    if seat != position.to_move and kind in TURN_MOVES:
        raise IllegalMove("not_your_turn", f"It is seat {position.to_move}'s turn, not yours.")
    if kind == "play":
        judge_cards(rules, position, move.cards)
        rules.check_declaration(position, move)
    elif kind == "draw":
        rules.check_draw(position)
    elif kind == "pass":
        rules.check_pass(position)
    elif kind == "call" and catchable != seat:
        raise IllegalMove("nothing_to_call", "You owe no call.")
    elif kind == "catch" and catchable in (None, seat):
        raise IllegalMove("nothing_to_catch", "No other seat owes a call.")
    elif kind == "catch" and move.target not in (None, catchable):
        raise IllegalMove("nothing_to_catch", f"Seat {move.target} owes no call.")


def judge_cards(rules: Rules, position: Position, cards: bytes) -> None:
    """Raise IllegalMove unless the seat to move can put these cards down."""
    if not cards:
        raise IllegalMove("no_cards", "A play needs at least one card.")
    hand, held = position.hands[position.to_move], cards.translate(rules.as_held)
    for card in held:
        if held.count(card) > hand.count(card):
            another = "another " if card in hand else ""
            raise IllegalMove("card_not_held", f"You don't hold {another}{rules.card_names[card]}.")
    rules.check_cards(position, cards)


def advance(rules: Rules, position: Position, seat: int, move: Move) -> list[Event]:
    """Make a move, in place. A refused move changes nothing."""
    judge(rules, position, seat, move)
    return carry_out(rules, position, seat, move)


def carry_out(rules: Rules, position: Position, seat: int, move: Move) -> list[Event]:
    """Make a move that is known to be legal. A search saves a quarter of its time by this."""
    events: list[Event] = []
    if move.type in TURN_MOVES:
        _take_turn(rules, position, move, events)
    elif move.type == "call":
        position.catchable = None
        events.append(Called(seat))
    elif move.type == "catch":
        assert position.catchable is not None
        caught, position.catchable = position.catchable, None
        events.append(Caught(caught, seat))
        rules.give_cards(position, caught, rules.catch_penalty, "caught", events)
    else:
        return resign(rules, position, seat, "resigned")
    return events


def mildest_move(rules: Rules, position: Position) -> Move:
    """What a seat does when its time runs out."""
    moves = rules.turn_moves(position)
    if moves[-1] in (PASS, DRAW):
        return moves[-1]
    playable = {move.cards for move in moves}
    return Move(
        "play", next(CARD[card] for card in position.hands[position.to_move] if CARD[card] in playable)
    )


def resign(rules: Rules, position: Position, seat: int, way_out: str) -> list[Event]:
    events: list[Event] = [Resigned(seat)]
    position.places[seat] = position.exits.count("went_out") + position.exits.count(None)
    position.exits[seat] = way_out
    position.draw_pile += position.hands[seat]
    position.hands[seat] = position.idle_moves = b""
    was_waiting, position.waits[seat] = position.waits[seat] > 0, 0
    if position.catchable == seat:
        position.catchable = None
    if position.exits.count(None) == 1:
        _finish(position, "resigned", events)
    elif seat == position.to_move:
        rules.end_turn(position, events)
        events.append(turn_event(position))
    elif was_waiting:
        events.append(turn_event(position))  # only `turn` carries the waits
    return events


def turn_event(position: Position) -> Turn:
    has_drawn = position.drawn is not None
    return Turn(position.to_move, position.waits[:], position.pending, position.catchable, has_drawn)


def stop(position: Position, why: str) -> None:
    position.end = why
    position.pending = position.drawn = position.catchable = None
    position.idle_moves = b""


def _take_turn(rules: Rules, position: Position, move: Move, events: list[Event]) -> None:
    position.catchable = None
    position.turn_moves += 1
    if move.type == "play":
        position.idle_moves = b""
        _play(rules, position, move, events)
    else:
        if not position.draw_pile and len(position.pile) == 1 and rules.stalemate:
            _count_idle_move(position)
        if move.type == "draw":
            rules.draw(position, events)
        else:
            events.append(Passed(position.to_move))
            rules.decline(position, events)
    if position.end:
        return
    if position.idle_moves and _is_stalemate(position):
        _finish(position, "stalemate", events)
    elif position.turn_moves >= rules.max_moves:
        _finish(position, "move_limit", events)
    else:
        events.append(turn_event(position))


def _count_idle_move(position: Position) -> None:
    """Counts a draw or pass with nothing to draw. Only a play or a resignation can bring cards back."""
    if position.pending and position.pending.type == "wait":
        return  # this pass is the first of the turns that the seat loses
    counts, seat = bytearray(position.idle_moves or len(position.hands)), position.to_move
    counts[seat] = min(counts[seat] + 1, IDLE_MOVES_IN_STALEMATE)
    position.idle_moves = bytes(counts)


def _is_stalemate(position: Position) -> bool:
    return all(position.idle_moves[seat] == IDLE_MOVES_IN_STALEMATE for seat in position.active_seats())


def _play(rules: Rules, position: Position, move: Move, events: list[Event]) -> None:
    seat = position.to_move
    position.hands[seat] = without(position.hands[seat], move.cards.translate(rules.as_held))
    position.pile += move.cards
    played = rules.announce(position, move)
    events.append(played)
    if not position.hands[seat]:
        if rules.must_call_out and not move.call:
            # The card that was on top can always be reshuffled, so the hand is not left empty.
            rules.give_cards(position, seat, rules.catch_penalty, "no_call", events)
        else:
            position.exits[seat] = "went_out"
            position.places[seat] = position.exits.count("went_out")
            events.append(WentOut(seat, position.places[seat], move.call))
            if not rules.play_on or position.exits.count(None) == 1:
                _finish(position, "went_out", events)
                return
    rules.take_effect(position, played, events)
    if len(position.hands[seat]) == 1:
        if move.call:
            events.append(Called(seat))
        else:
            position.catchable = seat
    rules.end_turn(position, events, after_play=True)


def _finish(position: Position, why: str, events: list[Event]) -> None:
    held = {seat: len(position.hands[seat]) for seat in position.active_seats()}
    already_out = position.exits.count("went_out")
    for seat, cards in held.items():
        position.places[seat] = already_out + 1 + sum(other < cards for other in held.values())
    stop(position, why)
    events.append(Finished())
