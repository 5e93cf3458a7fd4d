"""Writes a whole tournament as one file, a game at a time, so that its size costs no memory."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from mookao.competition.archive import archived_settings, archived_standing, settings_of_format_3
from mookao.competition.archive_format import FORMAT
from mookao.competition.tally import Tally
from mookao.json_values import Json
from mookao.pacing import paced, paced_chunks
from mookao.rules.dice import commitment
from mookao.rules.record import digest_of
from mookao.rules.record_format import format_of, has_later_rules
from mookao.rules.registry import stored_options
from mookao.rules.times import write_optional_time, write_time
from mookao.service import limits
from mookao.service.backend import Backend
from mookao.service.games.records import records_of
from mookao.service.problems import Problem
from mookao.service.streaming import Streamed, stream_json
from mookao.service.tournaments import ranking, views
from mookao.service.tournaments.changes import load, wait_for_worker
from mookao.store.errors import DamagedGame
from mookao.store.tournaments import queries
from mookao.store.tournaments.state import Entrant, Fixture, Point, Stage, TableId, Tournament

ARCHIVED_GAMES_PER_HOUR = 500_000
_AT_ONCE = 100


def outcome(tournament: Tournament) -> str:
    return "cancelled" if tournament.status == "cancelled" else "finished"


def format_needed(backend: Backend, tournament: Tournament) -> int:
    """Returns the first format that can hold all its entrants and records, and that ranks them as it did."""
    options = tournament.options
    rules = stored_options(options.ruleset, options.rules)
    if has_later_rules(options.ruleset, rules) or settings_of_format_3(options):
        return 3
    entrants = queries.all_entrants(backend.db, tournament.id)
    if tournament.absent_are_last and any(_needs_format_3(tournament, entrant) for entrant in entrants):
        return 3
    if any(entrant.is_latecomer for entrant in entrants):
        return 2
    for some in paced_chunks(queries.all_fixtures(backend.db, tournament.id), _AT_ONCE):
        games = backend.games.load_many(fixture.game_id for fixture in some)
        if any(format_of(game) > 1 for game in games.values()):
            return 2
    return 1


def _needs_format_3(tournament: Tournament, entrant: Entrant) -> bool:
    """Formats 1 and 2 rank an entrant the same, unless somebody stayed away or a lot was drawn."""
    is_back_in_last_round = any(away.returned.round == tournament.options.rounds for away in entrant.absences)
    return (
        Tally(entrant.counts).has_absences
        or entrant.keeps_place
        or entrant.drew_lots
        or is_back_in_last_round
    )


def digest(backend: Backend, tournament: Tournament) -> str:
    archive = _archive(backend, tournament, with_names=False)
    return digest_of(archive | {"games": map(_held_whole, archive["games"])})


def download(backend: Backend, tournament_id: str, who: str) -> Iterator[bytes]:
    """Refuses at once, or else returns the JSON in pieces, one game to a line."""
    if load(backend, tournament_id).is_open:
        raise Problem(409, "tournament_not_over", "This tournament isn't over, so it has no archive yet.")
    tournament = wait_for_worker(backend, tournament_id, lambda now: now.stage >= Stage.PUBLISHED)
    if tournament.stage < Stage.PUBLISHED:
        raise Problem(503, "unavailable", "The archive is being sealed. Try again soon.", retry_after=5)
    if backend.history:
        backend.history.database.refuse_if_away()  # now, while a refusal can still be sent
    limits.spend(backend, "archived games", who, ARCHIVED_GAMES_PER_HOUR, tournament.games_arranged + 1)
    return stream_json(Streamed(_archive(backend, tournament, with_names=True), digest=tournament.digest))


def _archive(backend: Backend, tournament: Tournament, with_names: bool) -> Json:
    """Returns the fields that `archive_format` fixes, with iterators for the lists."""
    entrants = queries.all_entrants(backend.db, tournament.id)
    fixtures = queries.all_fixtures(backend.db, tournament.id)
    people = views.people_of(backend, entrants) if with_names else {}
    played = defaultdict(list)
    for fixture in paced(fixtures):
        played[fixture.table].append(fixture.game_id)
    names = {entrant.id: views.name_of(entrant, people) for entrant in entrants}
    return {
        "format": FORMAT,
        "format_version": tournament.archive_format,
        "tournament_id": tournament.id,
        "name": tournament.name,
        "status": outcome(tournament),
        "organiser_id": tournament.organiser_id,
        "settings": archived_settings(tournament.options),
        "seed": tournament.seed,
        "commitment": commitment(tournament.seed),
        "created_at": write_time(tournament.created_at),
        "started_at": write_optional_time(tournament.started_at),
        "ended_at": write_optional_time(tournament.ended_at),
        "standings": (
            archived_standing(row, tournament.archive_format) | {"name": names[row.entrant_id]}
            for row in ranking.rank(backend, tournament, entrants)
        ),
        "entrants": (_entrant(entrant, people) for entrant in entrants),
        "rounds": (_round(backend, tournament, number, played) for number in range(1, tournament.round + 1)),
        "games": _games(backend, fixtures),
    }


def _round(
    backend: Backend, tournament: Tournament, number: int, played: Mapping[TableId, list[str]]
) -> Json:
    [paired] = queries.rounds(backend.db, tournament.id, number, number)
    tables = [
        {"entrants": list(table), "games": played[number, n]} for n, table in enumerate(paired.tables, 1)
    ]
    return {"round": number, "tables": tables, "sits_out": paired.sits_out}


def _entrant(entrant: Entrant, people: views.People) -> Json:
    absences = [
        {"status": away.status, "left": _point(away.left), "returned": _point(away.returned)}
        for away in entrant.absences
    ]
    if_any = {"joined": _point(entrant.joined), "absences": absences, "keeps_place": entrant.keeps_place}
    return {
        "id": entrant.id,
        "name": views.name_of(entrant, people),
        "player_id": entrant.player_id,
        "bot": entrant.bot,
        "status": entrant.status,
        "left": _point(entrant.left),
        "interventions": [{"at": write_time(at), "type": what} for at, what in entrant.interventions],
    } | {name: value for name, value in if_any.items() if value}


def _point(point: Point | None) -> Json | None:
    if point is None:
        return None
    return {"at": write_time(point.at), "after_rounds": point.round, "after_games": point.games}


def _games(backend: Backend, fixtures: list[Fixture]) -> Iterator[Json]:
    for some in paced_chunks(fixtures, _AT_ONCE):
        games = backend.games.load_many(fixture.game_id for fixture in some)
        records = records_of(backend, [game for f in some if (game := games.get(f.game_id)) and game.is_over])
        for fixture in some:
            is_there = fixture.game_id in games and games[fixture.game_id].is_over
            why = fixture.void
            yield Streamed(
                round=fixture.table[0],
                table=fixture.table[1],
                number=fixture.number,
                entrants=fixture.entrants,
                replaces=fixture.replaces,
                void=why and {"reason": why.reason, "replay": why.replay, "at": write_time(why.at)},
                record=next(records) if is_there else None,  # None only if it was lost or damaged
            )


def _held_whole(game: Json) -> Json:
    """Turns the iterators in a long game's record into lists."""
    record = game["record"]
    if not isinstance(record, Streamed):
        return game
    with suppress(DamagedGame):
        return game | {"record": record | {log: list(record[log]) for log in ("moves", "events")}}
    return game | {"record": None}
