"""Reads a game's moves, its events and, once it is over, its record. A long log is read in pieces."""

from collections.abc import Container, Iterator, Sequence, Sized
from contextlib import suppress

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.pacing import paced, paced_chunks, pause
from mookao.rules.draft import Draft
from mookao.rules.game import Game
from mookao.rules.record import digest_of, make_record, record_head, recorded_event, recorded_move
from mookao.rules.views import players_named_in, show_events, show_moves
from mookao.service.backend import Backend
from mookao.service.games.lookup import not_over
from mookao.service.games.names import TableNames, names_of_seats
from mookao.service.streaming import Streamed
from mookao.store.errors import DamagedGame, HistoryUnavailable, StoreFull

AT_ONCE = 300  # events or moves: a few milliseconds of work
_GAMES_AT_ONCE = 20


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
    """Reads a few events of each of several games in one go. A damaged log gives none."""
    spans = [(game.id, first, min(last, game.version)) for game, first, last, _ in wanted]
    logs = backend.games.read_events(spans)
    names = TableNames(backend, zip((game for game, *_ in wanted), map(players_named_in, logs), strict=True))
    return [
        show_events(game, log, first, seen, names.at(game))
        for (game, first, _, seen), log in zip(wanted, logs, strict=True)
    ]


def record_of(backend: Backend, game: Game) -> Json:
    """Returns an ended game's record. A long one is `Streamed`, and can be read only once."""
    if not game.is_over:
        raise not_over("Its record would show every hand.")
    [record] = records_of(backend, [game])
    if record is None:
        raise DamagedGame(game.id)
    return record


def records_of(backend: Backend, ended: Sequence[Game]) -> Iterator[Json | None]:
    """Yields each game's record, or None for a damaged one, with few round trips."""
    for some in paced_chunks(ended, _GAMES_AT_ONCE):
        short = [game for game in some if game.version <= AT_ONCE]
        all_events = backend.games.read_events([(game.id, 1, game.version) for game in short])
        all_moves = backend.games.read_many_moves([(game.id, 1, game.moves) for game in short])
        names = TableNames(backend, zip(short, map(players_named_in, all_events), strict=True))
        logs = zip(all_moves, all_events, strict=True)
        for game in paced(some):
            record = None
            with suppress(DamagedGame):
                if game.version > AT_ONCE:
                    record = _long_record(backend, game)
                else:
                    moves, events = next(logs)
                    _check_whole(backend, game, [*events, *moves], game.version + game.moves)
                    record = make_record(game, moves, events, names.at(game))
            yield record


def find_digests(backend: Backend, games: Sequence[Game]) -> None:
    """Fills in ended games' digests. Each needs a whole record, so it is made when first asked for.

    A game that is damaged gets none, and can still be listed.
    """
    lacking = [game for game in games if game.is_over and game.digest is None]
    for game, record in zip(lacking, records_of(backend, lacking), strict=True):
        game.digest = record["digest"] if record else None
    _remember_digests(backend, [game for game in lacking if game.version <= AT_ONCE])


def _long_record(backend: Backend, game: Game) -> Json:
    if game.digest is None:
        game.digest = digest_of(_in_pieces(backend, game))
        _remember_digests(backend, [game])
    return Streamed(_in_pieces(backend, game), digest=game.digest)


def _remember_digests(backend: Backend, games: Sequence[Game]) -> None:
    def remember(draft: Draft) -> None:
        if draft.game.digest is None:
            draft.game.digest = digests[draft.game.id]
            draft.touch()

    if digests := {game.id: game.digest for game in games if game.digest}:
        with suppress(StoreFull, HistoryUnavailable):
            backend.games.change_many(digests, remember)


def _in_pieces(backend: Backend, game: Game) -> Json:
    """Returns a game's record without its digest, and with iterators for its moves and events."""
    names = names_of_seats(backend, [game]).at(game)
    return record_head(game, names) | {
        "moves": map(recorded_move, read_moves(backend, game, 1, game.moves)),
        "events": map(recorded_event, read_events(backend, game, 1, game.version, range(len(game.seats)))),
    }


def _pieces(first: int, last: int) -> Iterator[tuple[int, int]]:
    if last - first >= AT_ONCE:
        pause()  # otherwise many readers that begin together would each do a piece before any pause
    for start in paced(range(first, last + 1, AT_ONCE)):
        yield start, min(last, start + AT_ONCE - 1)


def _check_whole(backend: Backend, game: Game, found: Sized, expected: int) -> None:
    if len(found) != expected:
        if not (game.is_over and game.expires_at and game.expires_at <= now_ms()):  # or it has just expired
            backend.games.note_damage(game.id, "Part of its history is missing.")
        raise DamagedGame(game.id)
