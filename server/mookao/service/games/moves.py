"""Judges moves, one or a batch. Each is made or refused by itself, and none is made twice."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.advice import advise
from mookao.rules.draft import Draft
from mookao.rules.engine import judge
from mookao.rules.errors import IllegalMove
from mookao.rules.game import Game
from mookao.rules.move import TURN_MOVES
from mookao.rules.tokens import read_token
from mookao.rules.views import show_hand
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.clocks import check_before_move
from mookao.service.games.hands import holds, own_seat
from mookao.service.games.house_bots import answer_inline
from mookao.service.games.lookup import load_game, missing_game, not_playing
from mookao.service.games.stand_ins import give_back
from mookao.service.problems import Problem, forbidden, illegal, invalid, storage_problem
from mookao.store.errors import HistoryUnavailable

_MOVES_AT_ONCE = 1000


class SentMove(NamedTuple):
    game_id: str
    move: Json  # as `check_shape` let it through
    turn_token: str | None = None
    seat: int | None = None
    fallback: bool = False


class Made(NamedTuple):
    number: int
    replayed: bool
    game: Game
    seat: int


def make_move(backend: Backend, caller: Caller, sent: SentMove) -> Json:
    [made] = make_moves(backend, caller, [sent], managed=False, rests_on=(), may_linger=False)
    if isinstance(made, Problem):
        raise made
    hand = show_hand(made.game, made.seat, now_ms(), read_only=True)
    return {"number": made.number, "replayed": made.replayed, "hand": hand}


def make_moves(
    backend: Backend,
    caller: Caller,
    sent_moves: Sequence[SentMove],
    managed: bool,
    rests_on: tuple[str, ...],
    may_linger: bool = True,
) -> list[Made | Problem]:
    """Returns an outcome for each move, in order. Raises PlayerBarred if one that they rest on is barred."""
    by_game: dict[str, list[SentMove]] = defaultdict(list)
    for sent in sent_moves:
        by_game[sent.game_id].append(sent)

    def judge_game(draft: Draft) -> list[Made | Problem]:
        outcomes: list[Made | Problem] = []
        its_moves, draft.rests_on = by_game[draft.game.id], rests_on
        for sent in paced(its_moves) if len(its_moves) > 1 else its_moves:
            try:
                outcomes.append(_judge_move(backend, draft, caller, sent, managed))
            except IllegalMove as refusal:
                outcomes.append(illegal(refusal))
            except Problem as problem:
                outcomes.append(problem)
            except HistoryUnavailable as error:  # the game has ended, and only its log could tell more
                outcomes.append(storage_problem(error))
        if draft.moves:
            answer_inline(draft)
        return outcomes

    judged = backend.games.change_many(by_game, judge_game, live_only=True, may_linger=may_linger)
    if len(judged) < len(by_game) and (ended := backend.games.in_history(by_game.keys() - judged.keys())):
        try:  # a move that is sent again is still answered
            judged |= backend.games.change_many(ended, judge_game)
        except HistoryUnavailable as error:
            judged |= {game_id: [storage_problem(error)] * len(by_game[game_id]) for game_id in ended}
    return [
        judged[sent.game_id].pop(0) if sent.game_id in judged else missing_game(backend, sent.game_id)
        for sent in sent_moves
    ]


def dry_run(backend: Backend, caller: Caller, sent: SentMove) -> Json:
    game = load_game(backend, sent.game_id)
    seat, turn = _sender(game, caller, sent, managed=False)
    if game.position is None or game.is_over:
        raise not_playing(game)
    if turn and turn != game.turn and sent.move["type"] in TURN_MOVES:
        raise _stale(game, seat)
    return advise(game.rules, game.position, seat, sent.move)


def _judge_move(backend: Backend, draft: Draft, caller: Caller, sent: SentMove, managed: bool) -> Made:
    game = draft.game
    seat, turn = _sender(game, caller, sent, managed)
    if game.seats[seat].host_id not in (None, caller.id):
        raise forbidden("The club's host plays this seat, with the bot that was handed in.")
    is_turn_move = sent.move["type"] in TURN_MOVES
    if game.seats[seat].ms_left is not None and is_turn_move and (turn, seat) == (game.turn, game.to_move):
        check_before_move(backend, draft)
    is_spent = turn != game.turn or game.is_over
    # A call or catch leaves its token good, so only the log can tell whether it is being sent again.
    if turn and (is_spent or not is_turn_move) and (number := _made_before(backend, draft, turn, sent)):
        return Made(number, True, game, seat)
    if game.position is None or game.is_over:
        raise not_playing(game)
    if turn and is_spent and is_turn_move:
        if game.seats[seat].standing_in:  # its holder was only too late, and is evidently here
            give_back(draft, seat)
        raise _stale(game, seat)
    move = game.rules.read_move(sent.move)
    if is_turn_move and not turn:
        judge(game.rules, game.position, seat, move)
        raise invalid(f"A {move.type} needs the turn_token from your Hand.")
    draft.move(seat, move, turn, sent.fallback)
    return Made(game.moves, False, game, seat)


def _sender(game: Game, caller: Caller, sent: SentMove, managed: bool) -> tuple[int, int]:
    """Returns the seat that is moving, and the turn of its token, or 0 if it sent none."""
    if sent.fallback and (kind := sent.move["type"]) in ("call", "catch"):
        raise invalid(f"A fallback is a play, draw, pass or resign, not a {kind}.")
    if sent.turn_token is None:
        seat = own_seat(game, caller, sent.seat, managed)
        if sent.seat is None and sent.move["type"] not in TURN_MOVES:
            _refuse_if_ambiguous(game, caller, managed)
        return seat, 0
    claim = read_token(game, sent.turn_token)
    if claim is None:
        seat = own_seat(game, caller, sent.seat, managed)
        raise _stale(game, seat) if game.status == "playing" else not_playing(game)
    if game.seats[claim.seat].player_id != caller.id:
        own_seat(game, caller, claim.seat, managed)
    if sent.seat in (None, claim.seat):
        return claim.seat, claim.turn
    if sent.move["type"] in TURN_MOVES:
        raise invalid(f"This turn token is for seat {claim.seat}, not seat {sent.seat}.")
    return own_seat(game, caller, sent.seat, managed), 0


def _refuse_if_ambiguous(game: Game, caller: Caller, managed: bool) -> None:
    if game.status == "playing" and sum(holds(caller, seat, managed) for seat in game.seats) > 1:
        raise invalid('You hold several seats in this game: name one with "seat".')


def _made_before(backend: Backend, draft: Draft, turn: int, sent: SentMove) -> int | None:
    """Returns the number of this very move, if it was made with this turn's token."""
    game = draft.game
    try:
        move = game.rules.read_move(sent.move)
    except IllegalMove:
        return None
    # Each earlier turn took one move, and only calls, catches and resignations can have come between them.
    stored = game.moves - len(draft.moves)
    last = min(stored, turn + game.moves - game.turn + 1)
    for first in paced(range(turn, last + 1, _MOVES_AT_ONCE)):
        logged = backend.games.read_moves(game.id, first, min(last, first + _MOVES_AT_ONCE - 1))
        for number, made in enumerate(logged, first):
            if made.turn == turn and made.move == move:
                return number
    just_made = enumerate(draft.moves, stored + 1)
    return next((number for number, made in just_made if made.turn == turn and made.move == move), None)


def _stale(game: Game, seat: int) -> Problem:
    detail = "This turn token was used for another move, has timed out, or never existed."
    return Problem(409, "stale_turn_token", detail, hand=show_hand(game, seat, now_ms()))
