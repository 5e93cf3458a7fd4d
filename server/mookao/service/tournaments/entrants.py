"""Enters players who exist and house bots; checks in, withdraws, reinstates and renames an entrant."""

from collections.abc import Sequence
from itertools import count

from msgspec.structs import replace

from mookao.competition.tally import Tally
from mookao.json_values import Json, quote
from mookao.names import name_key
from mookao.pacing import paced
from mookao.rules.draft import as_member
from mookao.rules.times import write_time
from mookao.service import membership, ratings
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.house_bots import check_bot_name
from mookao.service.players import accounts
from mookao.service.problems import Problem, forbidden, invalid, not_found
from mookao.service.tournaments import admission, names, ranking, rating, tables
from mookao.service.tournaments.changes import (
    change,
    check_open,
    check_organiser,
    entrant_id_for,
    is_organiser,
    load,
    load_as_organiser,
    point_now,
    take_out,
)
from mookao.service.tournaments.views import people_of, show_entrant
from mookao.store import players
from mookao.store.clubs import queries as clubs
from mookao.store.players import Player
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Absence, Entrant, Tournament

MAX_ABSENCES = 100


def enter(
    backend: Backend,
    caller: Caller,
    tournament_id: str,
    player_id: str = "me",
    recoverable: bool | None = None,
) -> tuple[Json, bool]:
    """Enters the caller, or the organiser's choice of player. Returns the entrant, and whether it is new.

    Whoever enters itself during check-in has shown that it is there, and so is checked in.
    """
    tournament = load(backend, tournament_id)
    by_organiser, player = is_organiser(backend, tournament, caller), caller.player
    if player_id not in ("me", caller.id):
        check_organiser(backend, tournament, caller)
        player = accounts.find(backend, caller, player_id)
        if not tournament.club_id and player.owner_id != caller.id:
            raise forbidden("An organiser enters only its own managed players, or the members of its club.")
    if recoverable is not None:
        accounts.check_may_allow_recovery(caller)
        if tournament.club_id:
            raise invalid("recoverable: A club's member says that on joining the club.")
    [new] = _as_entrants(backend, tournament, [player])

    def edit(draft: TournamentDraft) -> tuple[Entrant, bool]:
        entrant, is_new = admit(draft)
        if player.id == caller.id and draft.tournament.is_check_in_open(draft.now):
            entrant.checked_in_at = entrant.checked_in_at or draft.now
        return entrant, is_new

    def admit(draft: TournamentDraft) -> tuple[Entrant, bool]:
        entrant = draft.entrants([new.id]).get(new.id)
        if entrant and entrant.left is None:
            return entrant, False
        if entrant and entrant.status == "no_show":
            _let_in_late(backend, draft, entrant, by_organiser)
            return entrant, True
        if draft.tournament.options.entry != "open" and not by_organiser:
            raise forbidden("This tournament is by invitation: its organiser enters the entrants.")
        admission.check_not_too_late(draft.tournament, by_organiser)
        _refuse_if_barred(draft, [new])
        if entrant is None:
            admission.add(draft, [entrant := replace(new)])
        elif draft.tournament.started_at:
            detail = f"This entrant is {entrant.status}. After the start, the organiser must reinstate it."
            raise Problem(409, "tournament_started", detail)
        entrant.status, entrant.left = "active", None
        return entrant, True

    admission.allow(backend, caller, tournament, 1)
    entrant, is_new = change(backend, tournament_id, edit)
    if recoverable is not None:
        accounts.allow_recovery(backend, player, tournament.id, recoverable)
    return show_entrant(entrant, {player.id: player}), is_new


def enter_all_members(backend: Backend, caller: Caller, tournament_id: str) -> list[Json]:
    """Enters the club's members, except admins, who usually only organise, and any who may not play."""
    tournament = load_as_organiser(backend, caller, tournament_id)
    if tournament.club_id is None:
        raise invalid("all_members: This tournament belongs to no club.")
    members = clubs.all_members(backend.db, tournament.club_id)
    chosen = [member.player_id for member in members if member.role == "member" and member.may_play]
    unwelcome = rating.of_wrong_kind(backend, tournament, chosen)
    return enter_members(backend, caller, tournament, [one for one in chosen if one not in unwelcome])


def enter_members(
    backend: Backend, admin: Caller, tournament: Tournament, player_ids: Sequence[str], dedup_id: str = ""
) -> list[Json]:
    """Enters these members and returns them, except any who is banned or was entered by another request."""
    people = players.load_many(backend.db, player_ids)
    wanted = _as_entrants(
        backend, tournament, [p for i in player_ids if (p := people.get(i)) and not p.banned]
    )

    def edit(draft: TournamentDraft) -> list[Entrant]:
        admission.check_not_too_late(draft.tournament)
        there = draft.entrants(entrant.id for entrant in wanted)
        new = [replace(entrant, dedup_id=dedup_id) for entrant in wanted if entrant.id not in there]
        _refuse_if_barred(draft, new)
        admission.add(draft, new)
        return [entrant for entrant in there.values() if dedup_id and entrant.dedup_id == dedup_id] + new

    admission.allow(backend, admin, tournament, len(wanted))
    return [show_entrant(entrant, people) for entrant in paced(change(backend, tournament.id, edit))]


def add_bot(
    backend: Backend, caller: Caller, tournament_id: str, dedup_id: str, bot: str, name: str | None
) -> Json:
    def edit(draft: TournamentDraft) -> Entrant:
        entrant_id = entrant_id_for(draft.tournament, dedup_id)
        if repeated := draft.entrants([entrant_id]):
            return repeated[entrant_id]
        admission.check_not_too_late(draft.tournament)
        taken = set(map(name_key, paced(admission.names_taken(backend, tournament_id, dedup_id))))
        if name and name_key(name) in taken:
            raise admission.name_taken(name)
        numbered = (bot if number == 1 else f"{bot} {number}" for number in count(1))
        label = name or next(free for free in numbered if name_key(free) not in taken)
        entrant = Entrant(entrant_id, 0, dedup_id, bot=bot, label=label)
        admission.add(draft, [entrant])
        return entrant

    tournament = load_as_organiser(backend, caller, tournament_id)
    check_bot_name(bot)
    admission.allow(backend, caller, tournament, 1)
    return show_entrant(change(backend, tournament_id, edit), {})


def carried_over(
    backend: Backend, original: Tournament, new: Tournament, with_players: bool = True
) -> list[Entrant]:
    """Returns afresh the entrants who didn't withdraw, and whom the new tournament's organiser may enter."""
    entered = [one for one in queries.all_entrants(backend.db, original.id) if one.status != "withdrawn"]
    player_ids = {one.player_id for one in entered if with_players}
    people = admission.in_good_standing(backend, player_ids - rating.of_wrong_kind(backend, new, player_ids))
    members = clubs.members(backend.db, new.club_id, people) if new.club_id else {}
    staying = []
    for old in paced(entered):
        player, member = people.get(old.player_id or ""), members.get(old.player_id or "")
        entrant = Entrant(entrant_id_for(new, old.player_id or old.id), 0, "", old.player_id, old.owner_id)
        if old.bot:
            staying.append(replace(entrant, bot=old.bot, label=old.label))
        elif member and member.may_play:
            staying.append(replace(entrant, name=member.name, external_id=member.external_id))
        elif player and not new.club_id and new.organiser_id in (*player.with_owner, player.organiser_id):
            name = old.name or player.name
            staying.append(replace(entrant, name=name, external_id=old.external_id, behind=old.behind))
    return staying


def add_carried_over(draft: TournamentDraft, staying: Sequence[Entrant]) -> None:
    _refuse_if_barred(draft, staying)
    admission.add(draft, [replace(entrant) for entrant in staying])


def check_in(backend: Backend, caller: Caller, tournament_id: str, entrant_id: str) -> Json:
    def edit(draft: TournamentDraft) -> Entrant:
        tournament, entrant = draft.tournament, _find(draft, caller, entrant_id)
        by_organiser = is_organiser(backend, tournament, caller)
        if not (by_organiser or _is_own(caller, entrant)):
            raise forbidden("Only the entrant, its owner or the organiser can check it in.")
        check_open(tournament)
        if entrant.status == "no_show":
            _let_in_late(backend, draft, entrant, by_organiser)
        elif entrant.left:
            detail = f"This entrant is {entrant.status}, so it must first be entered again or reinstated."
            raise Problem(409, "not_entered", detail)
        elif not entrant.checked_in_at:
            _check_check_in_is_open(tournament, draft.now)
            entrant.checked_in_at = draft.now
        return entrant

    tournament = load(backend, tournament_id)
    entrant = change(backend, tournament.id, edit, allow_when_full=tournament.status == "registering")
    return show_entrant(entrant, people_of(backend, [entrant]))


def withdraw(backend: Backend, caller: Caller, tournament_id: str, entrant_id: str) -> None:
    def edit(draft: TournamentDraft) -> None:
        entrant = _find(draft, caller, entrant_id)
        is_own = _is_own(caller, entrant)
        if not (is_own or caller.is_operator or is_organiser(backend, draft.tournament, caller)):
            raise forbidden("Only the entrant, its owner or the organiser can withdraw it.")
        check_open(draft.tournament)
        if entrant.status == "active":
            take_out(draft, entrant, "withdrawn")
            entrant.keeps_place = _has_nearly_finished(draft, entrant)
        elif entrant.status == "no_show":  # it then can't come late by itself
            entrant.status = "withdrawn"
        if not draft.tournament.started_at:
            entrant.checked_in_at = None
        entrant.keeps_place &= is_own  # an organiser who takes somebody out may mean to disqualify

    change(backend, tournament_id, edit, allow_when_full=True)


def reinstate(backend: Backend, caller: Caller, tournament_id: str, entrant_id: str) -> Json:
    def edit(draft: TournamentDraft) -> Entrant:
        tournament = draft.tournament
        check_organiser(backend, tournament, caller)
        entrant = _find(draft, caller, entrant_id)
        if entrant.status == "active" and tournament.is_open:
            return entrant
        if entrant.status == "no_show":
            _let_in_late(backend, draft, entrant, by_organiser=True)
            return entrant
        is_back_at_once = _has_left_last_round(tournament, entrant)
        if not is_back_at_once:
            admission.check_not_too_late(tournament)
        assert entrant.left is not None  # only a knockout eliminates
        if len(entrant.absences) >= MAX_ABSENCES:
            raise Problem(409, "too_many_absences", f"An entrant is reinstated at most {MAX_ABSENCES} times.")
        _make_room_again(backend, draft, entrant)
        if tournament.round:
            entrant.absences.append(Absence(entrant.status, entrant.left, point_now(draft)))
        entrant.status, entrant.left, entrant.keeps_place = "active", None, False
        entrant.forfeits_in_a_row, entrant.last_forfeit_at = 0, draft.now
        if is_back_at_once:
            tables.reopen_table(draft, entrant.id)
        return entrant

    entrant = change(backend, tournament_id, edit)
    return show_entrant(entrant, people_of(backend, [entrant]))


def rename(backend: Backend, caller: Caller, tournament_id: str, entrant_id: str, name: str) -> Json:
    def edit(draft: TournamentDraft) -> Entrant:
        if not caller.is_operator:
            check_organiser(backend, draft.tournament, caller)
        entrant = _find(draft, caller, entrant_id)
        if entrant.player_id:
            accounts.find(backend, None, entrant.player_id)  # an erased player gets no name again
            draft.refuse_if_barred(entrant.player_id)
        if name_key(name) != name_key(entrant.name or entrant.label or "") and names.is_taken_in(draft, name):
            raise admission.name_taken(name)
        names.rename(draft, entrant, name, caller)
        return entrant

    entrant = change(backend, tournament_id, edit, allow_when_full=True)
    return show_entrant(entrant, people_of(backend, [entrant]))


def _is_own(caller: Caller, entrant: Entrant) -> bool:
    return caller.id == entrant.player_id or caller.has_rights_of(entrant.owner_id)


def _check_check_in_is_open(tournament: Tournament, now: int) -> None:
    """After the start, an entrant who is playing anyway may still say that it is there."""
    opens_at, has_check_in = tournament.check_in_opens_at, tournament.options.check_in_minutes > 0
    if not (tournament.is_check_in_open(now) or (has_check_in and tournament.started_at)):
        why = f"It opens at {write_time(opens_at)}." if opens_at else "Everybody who is entered plays."
        raise Problem(409, "check_in_not_open", f"This tournament has no check-in now. {why}")


def _let_in_late(backend: Backend, draft: TournamentDraft, no_show: Entrant, by_organiser: bool) -> None:
    """One who missed check-in comes on the same terms as anybody who enters late."""
    admission.check_not_too_late(draft.tournament, by_organiser)
    _make_room_again(backend, draft, no_show)
    no_show.status, no_show.left, no_show.checked_in_at = "active", None, draft.now
    no_show.joined = point_now(draft) if draft.tournament.round else None


def _make_room_again(backend: Backend, draft: TournamentDraft, entrant: Entrant) -> None:
    """Plans for an entrant's return, unless its player may no longer play in the tournament."""
    if entrant.player_id:
        _as_entrants(backend, draft.tournament, [accounts.find(backend, None, entrant.player_id)])
        _refuse_if_barred(draft, [entrant])
    draft.tournament.tables_ahead = admission.plan_with(draft.db, draft.tournament, 1)


def _has_left_last_round(tournament: Tournament, entrant: Entrant) -> bool:
    """Says whether an entrant left in the last round, of a tournament where missed games count as lost."""
    has_left = entrant.left is not None and entrant.left.round == tournament.options.rounds
    return has_left and tournament.is_open and tournament.absent_are_last


def _has_nearly_finished(draft: TournamentDraft, entrant: Entrant) -> bool:
    """Says whether an entrant withdrew in the last round, after most of its games, and owes no replay."""
    tournament, tally = draft.tournament, Tally(entrant.counts)
    return (
        _has_left_last_round(tournament, entrant)
        and 2 * (tally.games + tally.walkovers) > tournament.round * tournament.options.games_per_table
        and entrant.id not in ranking.owing_replays(draft.db, tournament)
    )


def _find(draft: TournamentDraft, caller: Caller, entrant_id: str) -> Entrant:
    wanted = entrant_id_for(draft.tournament, caller.id) if entrant_id == "me" else entrant_id
    entrant = draft.entrants([wanted]).get(wanted)
    if entrant is None:
        raise not_found("entrant", entrant_id)
    return entrant


def _as_entrants(backend: Backend, tournament: Tournament, people: Sequence[Player]) -> list[Entrant]:
    """Makes an entrant for each player, and refuses any who may not play in the tournament."""
    club_id, entrants = tournament.club_id, []
    members = membership.check_may_play(backend, club_id, (one.id for one in people)) if club_id else {}
    rating.check_kinds(backend, tournament, people)
    for player in paced(people):
        if player.banned:
            raise forbidden(f"The operator has banned the player {quote(player.id)}.")
        entrant = Entrant(entrant_id_for(tournament, player.id), 0, "", player.id, player.owner_id)
        if member := members.get(player.id):  # members are rated whoever is behind them
            entrant.name, entrant.external_id = member.name, member.external_id
        else:
            entrant.name = player.name
            entrant.behind = list(filter(None, ratings.contender(backend, player).behind))
        entrants.append(entrant)
    return entrants


def _refuse_if_barred(draft: TournamentDraft, entrants: Sequence[Entrant]) -> None:
    club_id = draft.tournament.club_id
    for entrant in entrants:
        member = club_id and as_member(club_id, entrant.player_id or "")
        draft.refuse_if_barred(entrant.player_id, entrant.owner_id, member)
