"""Making moves: one, or many at once."""

from collections.abc import Iterator, Sequence
from typing import Literal, cast, overload

from mookao_sdk.routes.base import Routes, once, segment
from mookao_sdk.routes.games import game_path
from mookao_sdk.types import BatchMove, DryRun, Hand, LoggedMove, Move, MoveMade, Turns


class MoveRoutes(Routes):
    @overload
    def make_move(
        self,
        game_id: str,
        move: Move,
        turn_token: str | None = None,
        *,
        seat: int | None = None,
        fallback: bool = False,
        dry_run: Literal[False] = False,
        idempotency_key: str | None = None,
    ) -> MoveMade: ...

    @overload
    def make_move(
        self,
        game_id: str,
        move: Move,
        turn_token: str | None = None,
        *,
        seat: int | None = None,
        fallback: bool = False,
        dry_run: Literal[True],
    ) -> DryRun: ...

    def make_move(
        self,
        game_id: str,
        move: Move,
        turn_token: str | None = None,
        *,
        seat: int | None = None,
        fallback: bool = False,
        dry_run: bool = False,
        idempotency_key: str | None = None,
    ) -> MoveMade | DryRun:
        """A play, draw or pass needs the Hand's `turn_token`. A `dry_run` only judges the move.

        `fallback` marks a move that stands in for that of a bot which failed.
        """
        # The server knows a repeat by its token, unless `seat` names another seat than the token's.
        needs_key = not dry_run and (turn_token is None or seat is not None or idempotency_key is not None)
        answer: MoveMade | DryRun = self._request(
            "POST",
            f"{game_path(game_id)}/moves",
            {"move": move, "turn_token": turn_token, "seat": seat, "fallback": fallback or None},
            query={"dry_run": dry_run or None},
            headers=once(idempotency_key) if needs_key else None,
        )
        return answer

    def return_to_seat(self, game_id: str, seat: int | str = "me") -> Hand:
        """Takes a seat back from the game's stand-in: by default, all the caller's. It is harmless twice."""
        path = f"{game_path(game_id)}/seats/{segment(seat)}/return"
        return cast(Hand, self._request("POST", path, headers=once(None)))

    def list_moves(
        self, game_id: str, *, after: int = 0, page_size: int | None = None
    ) -> Iterator[LoggedMove]:
        return self._items(f"{game_path(game_id)}/moves", after=after, limit=page_size)

    def take_turns(
        self,
        moves: Sequence[BatchMove] = (),
        *,
        thinking: Sequence[str] = (),
        wait: float = 0,
        limit: int | None = None,
        events: str | None = None,
        finished_after: str | None = None,
        managed: bool = False,
    ) -> Turns:
        """Makes many moves, and returns the caller's turns in all its games. `run_bot` is a loop round this.

        A refused move raises nothing: it has its own entry in `results`. A batch that holds a move without
        its own turn token is not sent again after a lost answer, since that move could count twice.
        """
        asked = {
            "moves": moves or None,
            "thinking": thinking or None,
            "wait": wait,
            "limit": limit,
            "events": events,
            "finished_after": finished_after,
            "managed": managed or None,
        }
        repeatable = are_repeatable(moves)
        return cast(Turns, self._request("POST", "/v1/turns", asked, wait=wait, repeatable=repeatable))


def are_repeatable(moves: Sequence[BatchMove]) -> bool:
    """The server knows a repeat by its turn token, unless `seat` names another seat than the token's."""
    if isinstance(moves, dict):
        raise TypeError("moves must be a list, even of one move.")
    return all(move.get("turn_token") and move.get("seat") is None for move in moves)
