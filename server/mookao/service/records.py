"""A game's history: its moves, its events and, once it is over, its record."""

from collections.abc import Container
from contextlib import suppress

from mookao.rules.errors import Json
from mookao.rules.game import Game
from mookao.rules.record import make_record
from mookao.rules.views import players_named_in, show_events, show_moves
from mookao.service.backend import Backend
from mookao.service.changes import change_games
from mookao.service.problems import Problem
from mookao.store import games, players
from mookao.store.errors import StoreFull
from mookao.store.game_commit import Draft


def moves_after(backend: Backend, game: Game, after: int, limit: int) -> list[Json]:
    moves = games.read_moves(backend.db, game.id, after + 1, min(game.moves, after + limit))
    return show_moves(game, moves, after + 1)


def events_of(backend: Backend, wanted: list[tuple[Game, int, int, Container[int]]]) -> list[list[Json]]:
    """For each game, first seq, last seq and the seats whose cards the viewer may see: those events."""
    spans = [(game.id, first, min(last, game.version)) for game, first, last, _ in wanted]
    logs = games.read_events(backend.db, spans)
    names = players.names(backend.db, (player_id for log in logs for player_id in players_named_in(log)))
    return [
        show_events(game, log, first, seen, names)
        for (game, first, _, seen), log in zip(wanted, logs, strict=True)
    ]


def record_of(backend: Backend, game: Game) -> Json:
    if not game.is_over:
        raise not_over("Its record would show every hand.")
    [events] = games.read_events(backend.db, [(game.id, 1, game.version)])
    moves = games.read_moves(backend.db, game.id, 1, game.moves)
    return make_record(game, moves, events, players.names(backend.db, players_named_in(events)))


def with_digest(backend: Backend, game: Game) -> Game:
    """A digest needs the whole record, so it is worked out when first asked for, not in the last move."""
    if game.is_over and game.digest is None:
        game.digest = record_of(backend, game)["digest"]

        def remember(draft: Draft) -> None:
            draft.game.digest, draft.edited = game.digest, draft.game.digest is None

        with suppress(StoreFull):
            change_games(backend, [game.id], remember)
    return game


def not_over(why_it_matters: str) -> Problem:
    return Problem(409, "game_not_over", f"This game isn't over. {why_it_matters}")
