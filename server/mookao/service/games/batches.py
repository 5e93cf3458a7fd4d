"""Makes the moves of `/v1/turns` and of a live connection, whose caller's token was checked a while ago."""

from collections.abc import Sequence

from mookao.json_values import Json
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.moves import Made, SentMove, make_moves
from mookao.service.listening import CallerWaiter
from mookao.service.players import play_tokens
from mookao.service.problems import Problem
from mookao.store.errors import PlayerBarred
from mookao.store.players import BARRED_FOR_MS

_TRUSTED_SECONDS = BARRED_FOR_MS / 1000 / 2


def make_batch(
    backend: Backend,
    caller: Caller,
    waiter: CallerWaiter,
    moves: Sequence[SentMove | Problem],
    managed: bool,
    received_at: float,
) -> list[Made | Problem]:
    """Returns an outcome for each move, or refuses a token that has ended. A Problem is a malformed move.

    A token's end leaves a bar, which the commit checks. Without a commit, the token itself is checked.
    """
    if caller.play_token:
        waiter.check_token()  # it may have run out, which leaves no bar
        moves = [_within_token(backend, caller, move) for move in moves]
    sound = [move for move in moves if isinstance(move, SentMove)]
    waiter.check_token_if_before(received_at - _TRUSTED_SECONDS)
    try:
        made = make_moves(backend, caller, sound, managed, waiter.topics) if sound else []
    except PlayerBarred:  # A bar outlasts the old token by minutes, so this may be the new one.
        waiter.check_token(even_if_quiet=True)
        made = make_moves(backend, caller, sound, managed, rests_on=())
    if not any(isinstance(outcome, Made) and not outcome.replayed for outcome in made):
        waiter.check_token_if_before(received_at)
    outcomes = iter(made)
    return [next(outcomes) if isinstance(move, SentMove) else move for move in moves]


def show_outcome(outcome: Made | Problem) -> Json:
    if isinstance(outcome, Problem):
        return outcome.as_json()
    return {
        "status": 200 if outcome.replayed else 201,
        "number": outcome.number,
        "replayed": outcome.replayed,
    }


def _within_token(backend: Backend, caller: Caller, move: SentMove | Problem) -> SentMove | Problem:
    is_for_it = isinstance(move, Problem) or play_tokens.covers(backend, caller.play_token, move.game_id)
    return move if is_for_it else play_tokens.other_game()
