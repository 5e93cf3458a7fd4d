"""From a tournament's last game to its deletion, one `Stage` at a time."""

from mookao.service import webhooks
from mookao.service.backend import Backend, now_ms
from mookao.service.games import set_expiry
from mookao.service.tournaments import archive
from mookao.service.tournaments.organising import call_off
from mookao.store import players, tournaments
from mookao.store.commit import Commit, Stored
from mookao.store.lists import LISTED
from mookao.store.tournament_commit import Ledger
from mookao.store.tournament_state import Stage, Tournament

_AT_ONCE = 100


def wind_up(backend: Backend, ledger: Ledger) -> None:
    tournament = ledger.tournament
    if tournament.is_open:  # left unstarted or paused until it expired
        expires_at = None if tournament.started_at else tournament.expires_at
        call_off(ledger)
        tournament.expires_at = expires_at
    elif tournament.stage < Stage.NOTED:
        _note_interventions(backend, ledger)
        tournament.stage = Stage.NOTED
    elif tournament.stage == Stage.NOTED:
        tournament.digest = archive.digest(backend, tournament)
        tournament.expires_at = tournament.expires_at or now_ms() + backend.config.keep_ms
        tournament.stage = Stage.SEALED
    elif tournament.stage == Stage.SEALED:
        _release(backend, tournament)
        tournament.status, tournament.stage = archive.outcome(tournament), Stage.PUBLISHED
    else:
        _announce(backend, tournament)
        tournament.stage = Stage.ANNOUNCED


def delete(backend: Backend, stored: Stored[Tournament]) -> None:
    """Its games expire by themselves. Players who were made for it, and never came, go with it."""
    db, tournament = backend.db, stored.value
    followers = _players(backend, tournament)
    for player in players.load_many(db, followers).values():
        if player.organiser_id == tournament.organiser_id and player.last_seen_at is None:
            players.erase(db, player.id)
    commit = Commit(db)
    Ledger(db, commit, *stored, now_ms()).delete([LISTED, *followers])
    commit.send()


def _note_interventions(backend: Backend, ledger: Ledger) -> None:
    entrants = tournaments.all_entrants(backend.db, ledger.tournament.id)
    people = players.load_many(backend.db, (entrant.player_id for entrant in entrants))
    for entrant in entrants:
        if (player := people.get(entrant.player_id or "")) and player.interventions:
            entrant.interventions = player.interventions
            ledger.put_entrant(entrant)


def _release(backend: Backend, tournament: Tournament) -> None:
    assert tournament.expires_at is not None
    game_ids = [fixture.game_id for fixture in tournaments.all_fixtures(backend.db, tournament.id)]
    for start in range(0, len(game_ids), _AT_ONCE):
        set_expiry(backend, game_ids[start : start + _AT_ONCE], tournament.expires_at)
    for player_id in _players(backend, tournament):
        players.untie(backend.db, player_id, "tournaments", tournament.id)


def _announce(backend: Backend, tournament: Tournament) -> None:
    data: dict[str, object] = {
        "tournament_id": tournament.id,
        "name": tournament.name,
        "ruleset": tournament.options.ruleset,
        "status": tournament.status,
        "digest": tournament.digest,
    }
    event_id = f"{tournament.id}:{tournament.status}"
    webhooks.announce(
        backend, event_id, f"tournament.{tournament.status}", data, _players(backend, tournament)
    )


def _players(backend: Backend, tournament: Tournament) -> set[str]:
    entrants = tournaments.all_entrants(backend.db, tournament.id)
    return {tournament.organiser_id, *(entrant.player_id for entrant in entrants if entrant.player_id)}
