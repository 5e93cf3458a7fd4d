"""A game's history: its moves, its events and, once it is over, its record. A long one is read in pieces."""

from collections.abc import Container, Iterator, Sized
from contextlib import suppress

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.pacing import paced, pause
from mookao.rules.draft import Draft
from mookao.rules.game import Game
from mookao.rules.record import digest_of, make_record, record_head, recorded_event, recorded_move
from mookao.rules.views import players_named_in, show_events, show_moves
from mookao.service.backend import Backend
from mookao.service.games.lookup import not_over
from mookao.service.streaming import Streamed
from mookao.store import players
from mookao.store.errors import DamagedGame, StoreFull

AT_ONCE = 300  # events or moves: a few milliseconds of work


def read_moves(backend: Backend, game: Game, first: int, last: int) -> Iterator[Json]:
    for start, end in _pieces(first, min(last, game.moves)):
        moves = backend.games.read_moves(game.id, start, end)
        _check_whole(backend, game, moves, end - start + 1)
        yield from show_moves(game, moves, start)


def read_events(backend: Backend, game: Game, first: int, last: int, seen: Container[int]) -> Iterator[Json]:
    """`seen` holds the seats whose cards the viewer may see."""
    for start, end in _pieces(first, min(last, game.version)):
        [events] = events_of(backend, [(game, start, end, seen)])
        _check_whole(backend, game, events, end - start + 1)
        yield from events


def events_of(backend: Backend, wanted: list[tuple[Game, int, int, Container[int]]]) -> list[list[Json]]:
    """Like `read_events`, for a few events of each of several games in one go. A damaged log gives none."""
    spans = [(game.id, first, min(last, game.version)) for game, first, last, _ in wanted]
    logs = backend.games.read_events(spans)
    names = players.names(backend.db, (player_id for log in logs for player_id in players_named_in(log)))
    return [
        show_events(game, log, first, seen, names)
        for (game, first, _, seen), log in zip(wanted, logs, strict=True)
    ]


def record_of(backend: Backend, game: Game) -> Json:
    """A long game's is `Streamed`, and can be read only once."""
    if not game.is_over:
        raise not_over("Its record would show every hand.")
    if game.version > AT_ONCE:
        _find_digest(backend, game)
        return Streamed(_in_pieces(backend, game), digest=game.digest)
    [events] = backend.games.read_events([(game.id, 1, game.version)])
    moves = backend.games.read_moves(game.id, 1, game.moves)
    _check_whole(backend, game, [*events, *moves], game.version + game.moves)
    return make_record(game, moves, events, players.names(backend.db, players_named_in(events)))


def with_digest(backend: Backend, game: Game) -> Game:
    """A digest needs the whole record, so it is worked out when first asked for, not in the last move."""
    if game.is_over:
        with suppress(DamagedGame):  # it has no record, but can still be listed
            _find_digest(backend, game)
    return game


def _find_digest(backend: Backend, game: Game) -> None:
    def remember(draft: Draft) -> None:
        if draft.game.digest is None:
            draft.game.digest = game.digest
            draft.touch()

    if game.digest is None:
        is_long = game.version > AT_ONCE
        game.digest = digest_of(_in_pieces(backend, game)) if is_long else record_of(backend, game)["digest"]
        with suppress(StoreFull):
            backend.games.change_many([game.id], remember)


def _in_pieces(backend: Backend, game: Game) -> Json:
    """Its record, but for the digest, with iterators for its two lists."""
    names = players.names(backend.db, (seat.player_id for seat in game.seats))
    return record_head(game, names) | {
        "moves": map(recorded_move, read_moves(backend, game, 1, game.moves)),
        "events": map(recorded_event, read_events(backend, game, 1, game.version, range(len(game.seats)))),
    }


def _pieces(first: int, last: int) -> Iterator[tuple[int, int]]:
    if last - first >= AT_ONCE:
        pause()  # or many that begin together would each take a slice before their first pause
    for start in paced(range(first, last + 1, AT_ONCE)):
        yield start, min(last, start + AT_ONCE - 1)


def _check_whole(backend: Backend, game: Game, found: Sized, expected: int) -> None:
    if len(found) != expected:
        if not (game.is_over and game.expires_at and game.expires_at <= now_ms()):  # or it has just expired
            backend.games.note_damage(game.id, "Part of its history is missing.")
        raise DamagedGame(game.id)
