"""Loads or changes the game that a request names, or refuses if it is missing or in the wrong state."""

from collections.abc import Callable
from typing import TypeVar

from mookao.rules.draft import Draft
from mookao.rules.game import Game
from mookao.service.backend import Backend
from mookao.service.problems import Problem, damaged, not_found

T = TypeVar("T")


def load_game(backend: Backend, game_id: str) -> Game:
    game = backend.games.load(game_id)
    if game is None:
        raise missing_game(backend, game_id)
    return game


def change_game(
    backend: Backend, game_id: str, judge: Callable[[Draft], T], allow_when_full: bool = False
) -> T:
    results = backend.games.change_many([game_id], judge, allow_when_full=allow_when_full)
    if not results:
        raise missing_game(backend, game_id)
    return results[game_id]


def missing_game(backend: Backend, game_id: str) -> Problem:
    """Returns the refusal for a game that the repository has just left out."""
    return damaged(game_id) if backend.games.is_damaged(game_id) else not_found("game", game_id)


def not_playing(game: Game) -> Problem:
    state = "hasn't started" if game.status == "waiting" else f"was {game.status}"
    return Problem(409, "game_not_playing", f"This game {state}.")


def refuse_unless_waiting(game: Game) -> None:
    if game.status != "waiting":
        state = "has started" if game.status == "playing" else f"was {game.status}"
        raise Problem(409, "game_not_waiting", f"This game {state}, so its seats can't change.")


def not_over(why_it_matters: str) -> Problem:
    return Problem(409, "game_not_over", f"This game isn't over. {why_it_matters}")
