"""Makes all that anybody is shown of a tournament. An erased player has no name here."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from mookao.clock import now_ms
from mookao.competition.options import show_options
from mookao.competition.standings import show_standing
from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.dice import commitment
from mookao.rules.times import write_optional_time, write_time
from mookao.service import hosting
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.showing import show_why_void
from mookao.service.paging import foreign_cursor, offset_of, page
from mookao.service.tournaments import ranking, results
from mookao.service.tournaments.changes import is_organiser, load
from mookao.store import players
from mookao.store.errors import HistoryUnavailable, StoreFull
from mookao.store.keys import LISTED
from mookao.store.players import Player
from mookao.store.tournaments import queries
from mookao.store.tournaments.state import Entrant, Fixture, Stage, Tournament

People = Mapping[str, Player]

# With a filter that few pass, a page may come back short, and its cursor goes on from there.
_MOST_LOOKED_AT = 1000
_MOST_SEATS_ON_A_PAGE = 20_000  # of rounds, each game counted as one more


def show_tournament(tournament: Tournament) -> Json:
    is_published = tournament.stage >= Stage.PUBLISHED
    to_come = tournament.games_unstarted + sum(tournament.tables_ahead) * tournament.options.games_per_table
    return {
        "id": tournament.id,
        "name": tournament.name,
        "status": tournament.status,
        "organiser_id": tournament.organiser_id,
        "club_id": tournament.club_id,
        **show_options(tournament.options),
        "check_in_opens_at": write_optional_time(tournament.check_in_opens_at),
        "check_in_open": tournament.is_check_in_open(now_ms()),
        "series_id": tournament.series_id,
        "previous_id": tournament.previous_id,
        "next_id": tournament.next_id,
        "cancel_reason": tournament.cancel_reason,
        "clock_stopped": tournament.is_clock_stopped,
        "warnings": warnings_of(tournament)
        + [{"code": code, "detail": detail} for code, detail in tournament.warnings.items()],
        "listed": tournament.is_listed,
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


def show_with_host(backend: Backend, tournament: Tournament) -> Json:
    shown = show_tournament(tournament)
    if tournament.is_open and hosting.is_missed(backend, tournament.club_id):
        detail = (
            "The club's host isn't running, and the games of members who handed a bot in will wait for it."
        )
        shown["warnings"].append({"code": "host_offline", "detail": detail})
    return shown


def warnings_of(tournament: Tournament, with_own_players: bool = False) -> list[Json]:
    """Says where it will do less than its settings seem to promise."""
    options = tournament.options
    is_organisers_own = with_own_players or (options.entry == "invite" and not tournament.club_id)
    if not (options.rated and (tournament.has_unrated_entrants or is_organisers_own)):
        return []
    detail = "A game with a house bot is not rated."
    if not tournament.club_id:
        detail = (
            "A game is not rated if it has a house bot, or two players whom the organiser made or manages, "
            "as from a roster. To rate a class, make it a club, which has its own leaderboard."
        )
    return [{"code": "not_rated", "detail": detail}]


def list_tournaments(
    backend: Backend,
    follower: str | None,
    status: str | None,
    ruleset: str | None,
    cursor: str | None,
    limit: int,
) -> Json:
    """Lists a player's, a club's or a series' tournaments, or with no `follower` the listed ones."""
    if cursor is not None and not re.fullmatch(r"[0-9]{13}:\w{1,32}", cursor, re.ASCII):
        raise foreign_cursor()
    most = _MOST_LOOKED_AT if status or ruleset else limit
    found = queries.followed_by(backend.db, follower or LISTED, cursor, most + 1)
    items: list[Json] = []
    for place, tournament in paced(found[:most]):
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
    return (entrant.name or player.name) if player else entrant.label


def identify(entrant: Entrant, people: People) -> Json:
    name = name_of(entrant, people)
    shown = {"name": name, "player_id": entrant.player_id, "bot": entrant.bot, "status": entrant.status}
    return shown | {"checked_in": entrant.is_checked_in}


def show_entrant(entrant: Entrant, people: People) -> Json:
    player = people.get(entrant.player_id or "")
    last_seen_at = write_optional_time(player.last_seen_at if player else None)
    return {
        "id": entrant.id,
        **identify(entrant, people),
        "last_seen_at": last_seen_at,
        "made_by": (player.organiser_id or player.club_id) if player else None,
        "token_replaced_at": write_optional_time(player.token_replaced_at if player else None),
    }


def list_entrants(
    backend: Backend, viewer: Caller | None, tournament_id: str, cursor: str | None, limit: int
) -> Json:
    def show(entrant: Entrant) -> Json:
        player = people.get(entrant.player_id or "")
        is_recoverable = player is not None and (tournament.club_id or tournament.id) in player.recoverable_by
        more = {"external_id": entrant.external_id, "recoverable": is_recoverable}
        return show_entrant(entrant, people) | (more if for_organiser else {})

    tournament = load(backend, tournament_id)
    for_organiser = shows_external_ids(backend, tournament, viewer)
    start, entrants = offset_of(cursor), ranking.entrants_now(backend, tournament_id)
    some = entrants[start : start + limit]
    people = people_of(backend, some)
    return page(list(map(show, some)), start + limit, len(entrants))


def show_void(fixture: Fixture) -> Json:
    assert fixture.void is not None
    return {"game_id": fixture.game_id, **show_why_void(fixture.void)}


def list_rounds(backend: Backend, tournament_id: str, cursor: str | None, limit: int) -> Json:
    db, start, tournament = backend.db, offset_of(cursor), load(backend, tournament_id)
    size = tournament.entrants + tournament.games_arranged // max(1, tournament.round)
    limit = min(limit, max(1, _MOST_SEATS_ON_A_PAGE // max(1, size)))
    span = start + 1, min(tournament.round, start + limit)
    played = queries.games_by_table(db, tournament_id, *span)
    # A game is listed once it can be fetched.
    pending = {task.game_id for task in queries.tasks(db, tournament_id, _MOST_LOOKED_AT)}
    unmade = pending - backend.games.load_many(pending, live_only=True).keys()
    unmade -= set(backend.games.in_history(unmade))
    voided = queries.fixtures(db, tournament_id, queries.voided_game_ids(db, tournament_id))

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
            "tables": [
                show_table(n, table, played[number, n]) for n, table in paced(enumerate(paired.tables, 1))
            ],
            "sits_out": paired.sits_out,
        }
        for number, paired in paced(enumerate(queries.rounds(db, tournament_id, *span), start + 1))
    ]
    return page(items, start + limit, tournament.round)


def shows_external_ids(backend: Backend, tournament: Tournament, viewer: Caller | None) -> bool:
    return viewer is not None and (viewer.is_operator or is_organiser(backend, tournament, viewer))


def list_standings(
    backend: Backend, tournament: Tournament, cursor: str | None, limit: int, with_external_ids: bool
) -> Json:
    if not tournament.has_timeouts:
        with suppress(StoreFull, HistoryUnavailable):  # the next request tries again
            results.count_old_timeouts(backend, tournament.id)
    start, ranked = offset_of(cursor), ranking.standings_now(backend, tournament.id)
    some, done = ranked[start : start + limit], ranking.done_now(backend, tournament.id)
    people = people_of(backend, (entrant for entrant, _ in some))
    items = [
        show_standing(row)
        | identify(entrant, people)
        | {"has_games_left": tournament.is_open and entrant.status == "active" and entrant.id not in done}
        | ({"external_id": entrant.external_id} if with_external_ids else {})
        for entrant, row in paced(some)
    ]
    return page(items, start + limit, len(ranked))
