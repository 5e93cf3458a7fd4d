"""These steps lead from a tournament's last game to its deletion, in order."""

from mookao.clock import now_ms
from mookao.pacing import paced_chunks
from mookao.service import announcing
from mookao.service.backend import Backend
from mookao.service.tournaments import archive, rating
from mookao.service.tournaments.changes import change
from mookao.service.tournaments.organising import mark_cancelled
from mookao.store import players
from mookao.store.redis.commit import Stored
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft, delete_tournament, notice_of
from mookao.store.tournaments.state import Stage, Tournament

_AT_ONCE = 100


def cancel_idle(backend: Backend, draft: TournamentDraft) -> None:
    """Cancels a tournament that was left unstarted or paused. One that never started is then deleted."""
    tournament = draft.tournament
    expires_at = None if tournament.started_at else tournament.expires_at
    mark_cancelled(draft, "idle")
    tournament.expires_at = expires_at


def note_interventions(backend: Backend, draft: TournamentDraft) -> None:
    """Copies what the organiser did to each entrant's player, after which the archive can't change."""
    entrants = queries.all_entrants(backend.db, draft.tournament.id)
    people = players.load_many(backend.db, (entrant.player_id for entrant in entrants))
    for entrant in entrants:
        if (player := people.get(entrant.player_id or "")) and player.interventions:
            # A club's player may have some from before.
            recent = (one for one in player.interventions if one[0] >= draft.tournament.created_at)
            entrant.interventions = sorted([*entrant.interventions, *recent])
            draft.put_entrant(entrant)
    draft.tournament.stage = Stage.NOTED


def seal(backend: Backend, draft: TournamentDraft) -> None:
    tournament = draft.tournament
    tournament.archive_format = archive.format_needed(backend, tournament)
    tournament.digest = archive.digest(backend, tournament)
    if not tournament.club_id:  # a club's tournament is kept as long as the club
        tournament.expires_at = tournament.expires_at or now_ms() + backend.config.keep_ms
    tournament.stage = Stage.SEALED


def publish(backend: Backend, draft: TournamentDraft) -> None:
    """Shows a tournament's digest, after rating its games if it is a club's, or else setting their expiry.

    Its players can be erased from then on.
    """
    tournament = draft.tournament
    if tournament.club_id:
        rating.rate_in_club(backend, tournament)
    else:
        assert tournament.expires_at is not None
        tournament.expires_at = _longer_expiry(backend, tournament) or tournament.expires_at
        _keep_games_until(backend, tournament, tournament.expires_at)
    tournament.status, tournament.stage = archive.outcome(tournament), Stage.PUBLISHED


def announce(backend: Backend, draft: TournamentDraft) -> None:
    """Tells all whom it concerns that the tournament is over."""
    tournament = draft.tournament
    notice = notice_of(tournament, f"tournament.{tournament.status}", draft.now)
    notice.id = f"{tournament.id}:{tournament.status}"
    announcing.Audiences(backend).address(notice)  # now, since one that never started is deleted next
    draft.tell(notice)
    tournament.stage = Stage.ANNOUNCED


def delete(backend: Backend, stored: Stored[Tournament]) -> None:
    """Deletes a tournament, and the players made for it who never came. Its games expire by themselves."""
    db, tournament = backend.db, stored.value
    if keep_longer(backend, tournament.id):
        return
    followers = _players(backend, tournament)
    for player in players.load_many(db, followers).values():
        has_never_come = player.organiser_id == tournament.organiser_id and player.last_seen_at is None
        # A copy, or a later one of its series, may have it too.
        if has_never_come and len(queries.followed_by(db, player.id, None, 2)) < 2:
            players.erase(db, player.id)
    delete_tournament(db, tournament.id, stored, followers)


def keep_longer(backend: Backend, tournament_id: str) -> bool:
    """Puts off the expiry of a published tournament and its games, if KEEP_DAYS has been raised since."""
    stored = queries.load(backend.db, tournament_id)
    is_published = stored is not None and stored.value.stage >= Stage.PUBLISHED
    if not (stored and is_published and (until := _longer_expiry(backend, stored.value))):
        return False

    def edit(draft: TournamentDraft) -> None:
        draft.tournament.expires_at = max(until, draft.tournament.expires_at or 0)

    _keep_games_until(backend, stored.value, until)  # first, so that after a crash it is done again
    change(backend, tournament_id, edit)
    return True


def _longer_expiry(backend: Backend, tournament: Tournament) -> int | None:
    ended_at, expires_at = tournament.ended_at or 0, tournament.expires_at or 0
    until = ended_at + backend.config.keep_ms
    # One that expires by its end was never started, and is meant to go at once.
    return until if backend.history and not tournament.club_id and ended_at < expires_at < until else None


def _keep_games_until(backend: Backend, tournament: Tournament, expires_at: int) -> None:
    game_ids = [fixture.game_id for fixture in queries.all_fixtures(backend.db, tournament.id)]
    for some in paced_chunks(game_ids, _AT_ONCE):
        backend.games.change_many(some, lambda game: game.keep_until(expires_at))


def _players(backend: Backend, tournament: Tournament) -> set[str]:
    entrants = queries.all_entrants(backend.db, tournament.id)
    return {tournament.organiser_id, *(entrant.player_id for entrant in entrants if entrant.player_id)}
