"""A whole tournament in one file. It is written a game at a time, so its size costs no memory."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import msgspec

from mookao.competition.archive import FORMAT, FORMAT_VERSION, digest_in_parts, show_standing
from mookao.rules.dice import commitment
from mookao.rules.errors import Json
from mookao.rules.record import make_record
from mookao.rules.times import write_optional_time, write_time
from mookao.service import limits
from mookao.service.backend import Backend
from mookao.service.problems import Problem
from mookao.service.tournaments import views
from mookao.service.tournaments.ledger import load, wait_for_worker
from mookao.store import games, tournaments
from mookao.store.tournament_state import Entrant, Fixture, Stage, Tournament

ARCHIVED_GAMES_PER_HOUR = 500_000
_AT_ONCE = 8  # a web process serves others in between


def outcome(tournament: Tournament) -> str:
    return "cancelled" if tournament.status == "cancelled" else "finished"


def digest(backend: Backend, tournament: Tournament) -> str:
    entrants = tournaments.all_entrants(backend.db, tournament.id)
    fixtures = tournaments.all_fixtures(backend.db, tournament.id)
    return digest_in_parts(_head(backend, tournament, entrants, fixtures, {}), _games(backend, fixtures, {}))


def download(backend: Backend, tournament_id: str, who: str) -> Iterator[bytes]:
    """Refuses at once, or else returns the JSON in pieces, one game to a line."""
    if load(backend, tournament_id).is_open:
        raise Problem(409, "tournament_not_over", "This tournament isn't over, so it has no archive yet.")
    tournament = wait_for_worker(backend, tournament_id, lambda now: now.stage >= Stage.PUBLISHED)
    if tournament.stage < Stage.PUBLISHED:
        raise Problem(503, "unavailable", "The archive is being sealed. Try again soon.", retry_after=5)
    limits.spend(backend, "archived games", who, ARCHIVED_GAMES_PER_HOUR, tournament.games_arranged + 1)
    entrants = tournaments.all_entrants(backend.db, tournament_id)
    fixtures = tournaments.all_fixtures(backend.db, tournament_id)
    people = views.people_of(backend, entrants)
    head = _head(backend, tournament, entrants, fixtures, people) | {"digest": tournament.digest}

    def pieces() -> Iterator[bytes]:
        yield msgspec.json.encode(head | {"games": []}).removesuffix(b"]}")
        names = {player.id: player.name for player in people.values()}
        for index, game in enumerate(_games(backend, fixtures, names)):
            yield (b",\n" if index else b"\n") + msgspec.json.encode(game)
        yield b"\n]}\n"

    return pieces()


def _head(
    backend: Backend,
    tournament: Tournament,
    entrants: list[Entrant],
    fixtures: list[Fixture],
    people: views.People,
) -> Json:
    """Published digests cover exactly these fields, so a new one needs a new format version."""
    played = defaultdict(list)
    for fixture in fixtures:
        played[fixture.table].append(fixture.game_id)
    names = {entrant.id: views.name_of(entrant, people) for entrant in entrants}
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "tournament_id": tournament.id,
        "name": tournament.name,
        "status": outcome(tournament),
        "organiser_id": tournament.organiser_id,
        "settings": views.show_options(tournament.options),
        "seed": tournament.seed,
        "commitment": commitment(tournament.seed),
        "created_at": write_time(tournament.created_at),
        "started_at": write_optional_time(tournament.started_at),
        "ended_at": write_optional_time(tournament.ended_at),
        "standings": [
            show_standing(row) | {"name": names[row.entrant_id]}
            for row in views.rank(backend, tournament, entrants)
        ],
        "entrants": [_entrant(entrant, people) for entrant in entrants],
        "rounds": [
            {
                "round": number,
                "tables": [
                    {"entrants": list(table), "games": played[number, n]}
                    for n, table in enumerate(paired.tables, 1)
                ],
                "sits_out": paired.sits_out,
            }
            for number, paired in enumerate(
                tournaments.rounds(backend.db, tournament.id, 1, tournament.round), 1
            )
        ],
    }


def _entrant(entrant: Entrant, people: views.People) -> Json:
    left = entrant.left
    return {
        "id": entrant.id,
        "name": views.name_of(entrant, people),
        "player_id": entrant.player_id,
        "bot": entrant.bot,
        "status": entrant.status,
        "left": left and {"at": write_time(left.at), "after_rounds": left.round, "after_games": left.games},
        "interventions": [{"at": write_time(at), "type": what} for at, what in entrant.interventions],
    }


def _games(backend: Backend, fixtures: list[Fixture], names: Mapping[str, str]) -> Iterator[Json]:
    for start in range(0, len(fixtures), _AT_ONCE):
        some = fixtures[start : start + _AT_ONCE]
        records = _records(backend, [fixture.game_id for fixture in some], names)
        for fixture in some:
            why = fixture.void
            yield {
                "round": fixture.table[0],
                "table": fixture.table[1],
                "number": fixture.number,
                "entrants": fixture.entrants,
                "replaces": fixture.replaces,
                "void": why and {"reason": why.reason, "replay": why.replay, "at": write_time(why.at)},
                "record": records.get(fixture.game_id),  # null only if Redis has lost it
            }


def _records(backend: Backend, game_ids: list[str], names: Mapping[str, str]) -> dict[str, Json]:
    found = [stored.value for stored in games.load_many(backend.db, game_ids).values()]
    logs = games.read_events(backend.db, [(game.id, 1, game.version) for game in found])
    return {
        game.id: make_record(game, games.read_moves(backend.db, game.id, 1, game.moves), events, names)
        for game, events in zip(found, logs, strict=True)
    }
