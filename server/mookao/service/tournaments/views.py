"""All that anybody is shown of a tournament. Names are looked up here, so that one can be erased."""

import json
import re
from collections.abc import Iterable, Mapping

from mookao.competition.archive import show_standing
from mookao.competition.standings import Standing, standings
from mookao.rules.dice import commitment
from mookao.rules.errors import Json
from mookao.rules.times import write_optional_time, write_time
from mookao.service.backend import Backend
from mookao.service.paging import foreign_cursor, offset_of, page
from mookao.service.tournaments.aside import in_thread
from mookao.service.tournaments.ledger import load, tallies_of
from mookao.store import games, players, tournaments
from mookao.store.lists import LISTED
from mookao.store.players import Player
from mookao.store.tournament_state import Entrant, Fixture, Options, Stage, Tournament

People = Mapping[str, Player]

# With a filter that few pass, a page may come back short, and its cursor goes on from there.
_MOST_LOOKED_AT = 1000
_RANKED_INLINE = 300


def show_options(options: Options) -> Json:
    """Published digests cover exactly these fields."""
    return {
        "format": options.format,
        "ruleset": options.ruleset,
        "rules": json.loads(options.rules),
        "table_size": options.table_size,
        "rounds": options.rounds,
        "advance": options.advance,
        "games_per_table": options.games_per_table,
        "parallel_games": options.parallel_games,
        "turn_seconds": options.turn_ms / 1000,
        "max_timeouts": options.max_timeouts,
        "entry": options.entry,
        "auto_advance": options.auto_advance,
        "drop_after_forfeits": options.drop_after_forfeits,
        "listed": options.listed,
        "rated": options.rated,
    }


def show_tournament(tournament: Tournament) -> Json:
    is_published = tournament.stage >= Stage.PUBLISHED
    to_come = tournament.games_unstarted + sum(tournament.tables_ahead) * tournament.options.games_per_table
    return {
        "id": tournament.id,
        "name": tournament.name,
        "status": tournament.status,
        "organiser_id": tournament.organiser_id,
        **show_options(tournament.options),
        "entrant_count": tournament.entrants,
        "progress": {
            "round": tournament.round,
            "rounds_planned": tournament.round + len(tournament.tables_ahead),
            "games_finished": tournament.games_counted,
            "games_playing": tournament.games_live,
            "games_planned": tournament.games_counted + tournament.games_live + to_come,
        },
        "commitment": commitment(tournament.seed),
        "created_at": write_time(tournament.created_at),
        "started_at": write_optional_time(tournament.started_at),
        "ended_at": None if tournament.status == "running" else write_optional_time(tournament.ended_at),
        "expires_at": write_optional_time(tournament.expires_at),
        "digest": tournament.digest if is_published else None,
    }


def list_tournaments(
    backend: Backend,
    player_id: str | None,
    status: str | None,
    ruleset: str | None,
    cursor: str | None,
    limit: int,
) -> Json:
    """One player's, or with no player the listed ones."""
    if cursor is not None and not re.fullmatch(r"[0-9]{13}:\w{1,32}", cursor, re.ASCII):
        raise foreign_cursor()
    most = _MOST_LOOKED_AT if status or ruleset else limit
    found = tournaments.followed_by(backend.db, player_id or LISTED, cursor, most + 1)
    items: list[Json] = []
    for place, tournament in found[:most]:
        if (
            tournament
            and status in (None, tournament.status)
            and ruleset in (None, tournament.options.ruleset)
        ):
            if len(items) == limit:
                return {"items": items, "next_cursor": cursor}
            items.append(show_tournament(tournament))
        cursor = place
    return {"items": items, "next_cursor": cursor if len(found) > most else None}


def people_of(backend: Backend, entrants: Iterable[Entrant]) -> People:
    return players.load_many(backend.db, (entrant.player_id for entrant in entrants))


def name_of(entrant: Entrant, people: People) -> str | None:
    player = people.get(entrant.player_id or "")
    return player.name if player else entrant.label


def identify(entrant: Entrant, people: People) -> Json:
    name = name_of(entrant, people)
    return {"name": name, "player_id": entrant.player_id, "bot": entrant.bot, "status": entrant.status}


def show_entrant(entrant: Entrant, people: People) -> Json:
    player = people.get(entrant.player_id or "")
    last_seen_at = write_optional_time(player.last_seen_at if player else None)
    return {"id": entrant.id, **identify(entrant, people), "last_seen_at": last_seen_at}


def list_entrants(backend: Backend, tournament_id: str, cursor: str | None, limit: int) -> Json:
    start, entrants = offset_of(cursor), tournaments.all_entrants(backend.db, load(backend, tournament_id).id)
    some = entrants[start : start + limit]
    people = people_of(backend, some)
    return page([show_entrant(entrant, people) for entrant in some], start + limit, len(entrants))


def show_void(fixture: Fixture) -> Json:
    assert fixture.void is not None
    why = fixture.void
    return {"game_id": fixture.game_id, "reason": why.reason, "replay": why.replay, "at": write_time(why.at)}


def list_rounds(backend: Backend, tournament_id: str, cursor: str | None, limit: int) -> Json:
    db, start, tournament = backend.db, offset_of(cursor), load(backend, tournament_id)
    span = start + 1, min(tournament.round, start + limit)
    played = tournaments.games_by_table(db, tournament_id, *span)
    # A game is listed once it can be fetched.
    pending = {chore.game_id for chore in tournaments.chores(db, tournament_id, _MOST_LOOKED_AT)}
    unmade = pending - games.load_many(db, pending).keys()
    voided = tournaments.fixtures(db, tournament_id, tournaments.voided_game_ids(db, tournament_id))

    def show_table(number: int, entrants: Iterable[str], game_ids: list[str]) -> Json:
        return {
            "table": number,
            "entrants": list(entrants),
            "games": [game_id for game_id in game_ids if game_id not in unmade],
            "voided": [show_void(voided[game_id]) for game_id in game_ids if game_id in voided],
        }

    items = [
        {
            "round": number,
            "tables": [show_table(n, table, played[number, n]) for n, table in enumerate(paired.tables, 1)],
            "sits_out": paired.sits_out,
        }
        for number, paired in enumerate(tournaments.rounds(db, tournament_id, *span), start + 1)
    ]
    return page(items, start + limit, tournament.round)


def rank(
    backend: Backend, tournament: Tournament, entrants: list[Entrant], aside: bool = False
) -> list[Standing]:
    """Reads no game: each entrant carries its own tally."""
    is_knockout = tournament.options.format == "knockout"
    history = tournaments.rounds(backend.db, tournament.id, 1, tournament.round) if is_knockout else []
    is_round_over = tournament.is_between_rounds and tournament.status != "cancelled"

    def compute() -> list[Standing]:
        tallies, last_round = tallies_of(entrants)
        return standings(
            tournament.settings,
            tallies.keys(),
            tallies,
            unranked=[entrant.id for entrant in entrants if entrant.left],
            history=history,
            last_round=last_round if is_round_over else None,
        )

    return in_thread(compute) if aside else compute()


def list_standings(backend: Backend, tournament_id: str, cursor: str | None, limit: int) -> Json:
    start, tournament = offset_of(cursor), load(backend, tournament_id)
    entrants = {entrant.id: entrant for entrant in tournaments.all_entrants(backend.db, tournament_id)}
    is_large = len(entrants) > _RANKED_INLINE
    rows = rank(backend, tournament, list(entrants.values()), aside=is_large)[start : start + limit]
    people = people_of(backend, (entrants[row.entrant_id] for row in rows))

    def show() -> list[Json]:
        return [show_standing(row) | identify(entrants[row.entrant_id], people) for row in rows]

    return page(in_thread(show) if is_large else show(), start + limit, len(entrants))
