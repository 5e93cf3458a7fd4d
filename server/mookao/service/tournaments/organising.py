"""Creating, starting, pausing and cancelling a tournament, and voiding its games."""

from typing import Any

from mookao.competition.pairing import tables_ahead
from mookao.rules.errors import Json, quote
from mookao.rules.registry import settle_options
from mookao.service import limits
from mookao.service.auth import OPERATOR
from mookao.service.backend import Backend, now_ms
from mookao.service.games import secret_seed
from mookao.service.problems import Problem, invalid
from mookao.service.tournaments import results
from mookao.service.tournaments.ledger import (
    change,
    change_once,
    check_open,
    check_organiser,
    check_registering,
    idle_expiry,
    load,
    wait_for_worker,
)
from mookao.service.tournaments.views import show_tournament, show_void
from mookao.store import players, tournaments
from mookao.store.commit import NEW, Stored
from mookao.store.lists import LISTED
from mookao.store.players import Player
from mookao.store.tournament_commit import Ledger
from mookao.store.tournament_state import Chore, Options, Stage, Tournament, Void

MAX_GAMES = 100_000
MAX_VOIDS = 1000


def create(
    backend: Backend,
    organiser: Player,
    ticket: str,
    *,
    name: str,
    turn_seconds: float,
    rules: Json | None = None,
    rounds: int | None = None,
    games_per_table: int | None = None,
    **chosen: Any,
) -> Json:
    """`chosen` are the other fields of the request, which `Options` knows by the same names."""
    db, config, now = backend.db, backend.config, now_ms()
    try:
        options = Options(
            rules=settle_options(chosen["ruleset"], rules or {}, chosen["table_size"]),
            rounds=None if chosen["format"] == "knockout" else rounds,
            games_per_table=games_per_table or chosen["table_size"],
            turn_ms=round(turn_seconds * 1000),
            **chosen,
        )
        new = Tournament(tournaments.make_id(db, ticket), name, organiser.id, options, secret_seed(), now)
        _check_size(new, tables_ahead(new.settings, 2, 0))
    except ValueError as error:
        raise invalid(str(error)) from None

    def introduce(ledger: Ledger) -> None:
        new.expires_at = idle_expiry(backend, now)
        for follower in (organiser.id, LISTED) if options.listed else (organiser.id,):
            ledger.follow(follower)

    if tournaments.load(db, new.id) is None:
        limits.check_room(backend)
        most = config.max_live_tournaments
        limits.check_quota(
            backend, "live tournaments", most, lambda: tournaments.count_organised(db, organiser.id)
        )
        limits.spend(
            backend, "new tournaments", organiser.owner_id or organiser.id, config.tournaments_per_hour
        )
        change_once(backend, Stored(new, NEW), introduce)
    made = load(backend, new.id)
    if made.is_open:
        players.tie(db, organiser.id, "tournaments", made.id)
    return show_tournament(made)


def start(backend: Backend, caller: Player, tournament_id: str) -> Json:
    def check(tournament: Tournament) -> list[int]:
        check_organiser(tournament, caller)
        check_registering(tournament)
        field = sum(entrant.left is None for entrant in tournaments.all_entrants(backend.db, tournament_id))
        if field < 2:
            raise Problem(409, "too_few_entrants", f"A tournament needs two entrants, and this has {field}.")
        ahead = tables_ahead(tournament.settings, field, 0)
        _check_size(tournament, ahead)
        return ahead

    def edit(ledger: Ledger) -> Tournament:
        tournament = ledger.tournament
        tournament.tables_ahead = check(tournament)
        tournament.status, tournament.started_at = "running", ledger.now
        tournament.may_pair, tournament.expires_at = True, None
        return tournament

    before = load(backend, tournament_id)
    games = sum(check(before)) * before.options.games_per_table
    limits.check_room(backend)
    limits.spend(backend, "tournament games", caller.owner_id or caller.id, MAX_GAMES, games)
    started = change(backend, tournament_id, edit)
    wait_for_worker(backend, tournament_id, lambda now: now.chores_done or now.status != "running")
    return show_tournament(started)


def pause(backend: Backend, caller: Player, tournament_id: str) -> Json:
    def edit(ledger: Ledger) -> None:
        if _under_way(ledger, caller).status == "running":
            hold(backend, ledger)

    change(backend, tournament_id, edit)
    return show_tournament(wait_for_worker(backend, tournament_id, lambda now: not now.chores))


def resume(backend: Backend, caller: Player, tournament_id: str) -> Json:
    def edit(ledger: Ledger) -> Tournament:
        tournament = _under_way(ledger, caller)
        if tournament.status == "paused":
            tournament.status, tournament.expires_at = "running", None
            tournament.may_pair = not (tournament.games_live or tournament.games_unstarted)
        return tournament

    return show_tournament(change(backend, tournament_id, edit))


def cancel(backend: Backend, caller: Player, tournament_id: str) -> None:
    def edit(ledger: Ledger) -> None:
        if caller is not OPERATOR:
            check_organiser(ledger.tournament, caller)
        if ledger.tournament.status != "cancelled":
            check_open(ledger.tournament)
            call_off(ledger)

    change(backend, tournament_id, edit)
    wait_for_worker(backend, tournament_id, lambda now: now.stage >= Stage.PUBLISHED)


def void(
    backend: Backend, caller: Player, tournament_id: str, game_id: str, reason: str, replay: bool
) -> Json:
    def edit(ledger: Ledger) -> Json:
        tournament = ledger.tournament
        check_organiser(tournament, caller)
        fixture = ledger.fixtures([game_id]).get(game_id)
        if fixture is None:
            raise Problem(404, "not_found", f"This tournament has no game {quote(game_id)}.")
        if fixture.void and (fixture.void.reason, fixture.void.replay) == (reason, replay):
            return show_void(fixture)
        check_open(tournament)
        if fixture.void:
            raise Problem(409, "game_void", "This game has been voided already.")
        if tournament.options.format == "knockout" and fixture.table[0] < tournament.round:
            raise Problem(409, "round_closed", "This game has decided who is in the knockout's next round.")
        if tournament.games_voided >= MAX_VOIDS:
            raise Problem(409, "too_many_voids", f"A tournament can void at most {MAX_VOIDS:,} games.")
        results.void(ledger, fixture, Void(reason, ledger.now, replay))
        return show_void(fixture)

    voided = change(backend, tournament_id, edit)
    wait_for_worker(backend, tournament_id, lambda now: not now.chores)
    return voided


def hold(backend: Backend, ledger: Ledger) -> None:
    ledger.tournament.status, ledger.tournament.expires_at = "paused", idle_expiry(backend, ledger.now)


def call_off(ledger: Ledger) -> None:
    tournament = ledger.tournament
    tournament.status, tournament.ended_at, tournament.expires_at = "cancelled", ledger.now, None
    tournament.games_unstarted, tournament.tables_ahead = 0, []
    for game_id in tournaments.live_game_ids(ledger.db, tournament.id):
        ledger.add_chore(Chore(game_id, stop=True))


def _under_way(ledger: Ledger, caller: Player) -> Tournament:
    check_organiser(ledger.tournament, caller)
    check_open(ledger.tournament)
    if ledger.tournament.status == "registering":
        raise Problem(409, "tournament_not_started", "This tournament hasn't started.")
    return ledger.tournament


def _check_size(tournament: Tournament, ahead: list[int]) -> None:
    if (games := sum(ahead) * tournament.options.games_per_table) > MAX_GAMES:
        raise invalid(f"A tournament has at most {MAX_GAMES:,} games, and this one would have {games:,}.")
