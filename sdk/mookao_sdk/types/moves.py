"""Sending moves, and the answers."""

from typing import NotRequired, Required, TypedDict

from mookao_sdk.types.games import Hand, Move


class MoveMade(TypedDict):
    number: int
    replayed: bool
    hand: Hand


class DryRun(TypedDict):
    legal: bool
    reason: str | None
    detail: str | None
    next_cards: list[str]
    fitting_cards: list[str]  # if the cards are refused: all that would do in the last one's place
    demands: list[str]
    targets: list[int]


class BatchMove(TypedDict):
    game_id: str
    move: Move
    turn_token: NotRequired[str | None]
    seat: NotRequired[int | None]
    fallback: NotRequired[bool]


class FieldError(TypedDict):
    field: str
    detail: str


class MoveResult(TypedDict, total=False):
    status: Required[int]
    number: int
    replayed: bool
    code: str
    detail: str
    reason: str
    hand: Hand
    errors: list[FieldError]


class Turns(TypedDict):
    results: list[MoveResult]
    turns: list[Hand]
    finished: list[Hand]
    finished_cursor: str | None
