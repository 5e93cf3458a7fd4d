"""Makes the next tournament of a series, once the one before it has started or has been called off."""

from mookao.clock import now_ms
from mookao.service import limits
from mookao.service.backend import Backend
from mookao.service.games.lifecycle import secret_seed
from mookao.service.problems import Problem
from mookao.service.tournaments import admission, entrants, rating, settings
from mookao.service.tournaments.changes import change, save
from mookao.service.tournaments.steps import NotYet
from mookao.store.clubs import queries as clubs
from mookao.store.errors import PlayerBarred
from mookao.store.ids import TOURNAMENT, make_id_beside
from mookao.store.players import Player
from mookao.store.redis.commit import Stored
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Tournament

MAX_WEEKS_UNHELD = 52


class _SeriesEnds(Exception):
    """Its message says why."""


def make_next(backend: Backend, stored: Stored[Tournament]) -> None:
    """One commit writes both tournaments, so the next is made exactly once."""
    last = stored.value
    try:
        organiser = _organiser(backend, last)
        new = _successor(last, organiser)
        staying = entrants.carried_over(backend, last, new, with_players=last.options.entry == "invite")
        _allow(backend, organiser, len(staying))
    except _SeriesEnds as why:
        _end(backend, last.id, str(why))
        return

    def edit(draft: TournamentDraft) -> None:
        if not draft.tournament.owes_next:  # another worker was quicker
            return
        made = draft.beside(_successor(draft.tournament, organiser, new.seed))
        made.refuse_if_barred(organiser.id, organiser.owner_id, last.club_id)
        rating.leave_pool_unless_fitting(backend, made.tournament, made.tournament.options.starts_at)
        settings.introduce(backend, made)
        entrants.add_carried_over(made, staying)
        save(backend, made)
        draft.tournament.next_id, draft.tournament.owes_next = new.id, False

    try:
        change(backend, last.id, edit)
    except PlayerBarred:  # Somebody is just being banned or erased, which the next try will see.
        raise NotYet from None


def _end(backend: Backend, tournament_id: str, why: str) -> None:
    def edit(draft: TournamentDraft) -> None:
        if draft.tournament.owes_next:
            draft.tournament.owes_next = False
            draft.tournament.warnings["series_ended"] = f"It won't be repeated. {why}"

    change(backend, tournament_id, edit, allow_when_full=True)


def _organiser(backend: Backend, last: Tournament) -> Player:
    """A club's series belongs to its admins, so it passes to another when its organiser is one no more."""
    ids = [last.organiser_id]
    if last.club_id:
        club = clubs.load(backend.db, last.club_id)
        ids = sorted(club.value.admin_ids if club else (), key=lambda one: one != last.organiser_id)
    able = admission.in_good_standing(backend, ids)
    if not able:
        raise _SeriesEnds("Nobody is left who may organise it.")
    return next(able[player_id] for player_id in ids if player_id in able)


def _successor(last: Tournament, organiser: Player, seed: str | None = None) -> Tournament:
    weeks_unheld = 0 if last.started_at else last.weeks_unheld + (last.cancel_reason == "too_few_entrants")
    if weeks_unheld >= MAX_WEEKS_UNHELD:
        raise _SeriesEnds(f"It had too few entrants {MAX_WEEKS_UNHELD} times in a row.")
    new_id, now = make_id_beside(last.id, TOURNAMENT, f"{last.seed}:next"), now_ms()
    new = Tournament(
        new_id, last.name, organiser.id, last.options.next_after(now), seed or secret_seed(), now
    )
    new.club_id, new.was_unlisted, new.has_timeouts = last.club_id, last.was_unlisted, True
    new.series_id, new.previous_id, new.weeks_unheld = last.series_id, last.id, weeks_unheld
    return new


def _allow(backend: Backend, organiser: Player, entrant_count: int) -> None:
    """A series has limits of its own, so that what its organiser does by hand in that hour can't end it.

    They leave room for each of the most tournaments that one may have to be followed by its next.
    """
    most, who = 2 * backend.config.max_live_tournaments, organiser.answerable_id
    try:
        limits.check_quota(
            backend, "live tournaments", most, lambda: queries.count_organised(backend.db, organiser.id)
        )
        limits.spend(backend, "repeated tournaments", who, most)
        limits.spend(backend, "repeated entrants", who, admission.ENTRANTS_PER_HOUR, entrant_count)
    except Problem as refusal:
        raise _SeriesEnds(refusal.detail) from None
