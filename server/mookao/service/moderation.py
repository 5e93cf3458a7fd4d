"""Renaming, erasing and banning a player, which reach into every other feature.

The last two first bar the player in every partition, and then look at what it is part of. So a seat or an
entry that it asked for at the same moment is either refused, or there to be seen.
"""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial

from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.draft import Draft
from mookao.rules.move import RESIGN
from mookao.service import hosting, membership, ratings
from mookao.service.backend import Backend
from mookao.service.games.live import live_game_ids
from mookao.service.players import accounts
from mookao.service.problems import Problem, forbidden
from mookao.service.tournaments import changes, entrants, names, organising
from mookao.service.webhooks import subscriptions
from mookao.store import players
from mookao.store.clubs import queries as clubs
from mookao.store.clubs.draft import ClubDraft, change_club
from mookao.store.clubs.state import Member
from mookao.store.errors import StoreError
from mookao.store.ladders import queries as ladders
from mookao.store.ladders.draft import LadderDraft, change_ladder
from mookao.store.players import OPERATOR, Player
from mookao.store.redis.commit import even_if_full
from mookao.store.redis.retries import one_at_a_time
from mookao.store.tournaments import queries
from mookao.store.tournaments.state import Stage, Tournament

_IN_WORDS = {
    "games": "live games",
    "tournaments": "tournaments that aren't over",
    "managed_players": "managed players",
    "clubs": "clubs with no other admin",
}
_MOST_NAMED = 100
_MOST_IN_A_SENTENCE = 5


def update(
    backend: Backend,
    caller: Player,
    player_id: str,
    name: str | None = None,
    banned: bool | None = None,
    max_games: int | None = None,
) -> Json:
    """Renames a player, and bans it or lifts its ban. A ban that is sent again finishes what it began."""
    if banned is not None and caller is not OPERATOR:
        raise forbidden("Only the operator can ban a player.")
    player = accounts.find_own(backend, caller, player_id)
    with nullcontext() if banned is None else even_if_full():
        if name is not None:
            names.before_player_is_renamed(backend, caller, player, name)
            _rename_in_clubs(backend, caller, player, name)
        player = accounts.update(backend, caller, player_id, name, banned, max_games)
        if banned:
            players.bar(backend.db, player.id)
            take_out(backend, {player.id, *players.managed_ids(backend.db, player.id)})
        elif banned is False:
            players.unbar(backend.db, player.id)
    return accounts.profile(backend, player)


def erase(backend: Backend, caller: Player, player_id: str) -> None:
    db, player = backend.db, accounts.find_own(backend, caller, player_id)
    _refuse_if_in_use(backend, caller, player)  # so that an erasure which is sure to be refused bars nobody
    with even_if_full(), one_at_a_time(db.keys.bar(0, player.id)):
        try:
            players.bar(db, player.id)
            _refuse_if_in_use(backend, caller, player)
        except (Problem, StoreError):
            with suppress(StoreError):
                if not player.banned:
                    players.unbar(db, player.id)
            raise
        # The player goes last, so that after a crash the request can be repeated.
        ratings.forget_player(backend, player.id)
        subscriptions.forget_player(backend, player.id)
        names.forget_player(backend, player.id)
        _change_memberships(backend, player.id, ClubDraft.remove)
        for club_id in clubs.ids_joined_by(db, player.id):
            hosting.forget_author(backend, club_id, player.id)
            _forget_versions(backend, club_id, player.id)
        if player.owner_id:
            players.remove_managed(db, player.owner_id, player.id)
        players.erase(db, player.id)


def _forget_versions(backend: Backend, club_id: str, player_id: str) -> None:
    """Their names are its own text. Their figures stay, since others' ratings rest on them."""

    def edit(draft: LadderDraft) -> None:
        if entrant := ladders.entrant(backend.db, draft.ladder.id, player_id):
            entrant.has_left, entrant.version.label = True, ""
            draft.put_entrant(entrant)
            draft.put_versions(player_id, [])

    club = clubs.load(backend.db, club_id)
    for ladder_id in club.value.ladder_ids if club else ():
        change_ladder(backend.db, ladder_id, edit)


def _rename_in_clubs(backend: Backend, caller: Player, player: Player, name: str) -> None:
    """Only in those that the caller runs, as with tournaments."""

    def rename(draft: ClubDraft, member: Member) -> None:
        if membership.may_manage(draft.club, caller) and member.name != name:
            member.name = name
            draft.put(member, member.external_id)

    _change_memberships(backend, player.id, rename)


def _change_memberships(backend: Backend, player_id: str, edit: Callable[[ClubDraft, Member], None]) -> None:
    def edit_member(draft: ClubDraft) -> None:
        if member := clubs.member(backend.db, draft.club.id, player_id):
            edit(draft, member)

    for club_id in paced(clubs.ids_joined_by(backend.db, player_id)):
        change_club(backend.db, club_id, edit_member)


def _refuse_if_in_use(backend: Backend, caller: Player, player: Player) -> None:
    tournaments = [
        one for one in queries.all_followed_by(backend.db, player.id) if _needs(backend, one, player)
    ]
    in_the_way = {
        "games": live_game_ids(backend, player.id),
        "tournaments": [tournament.id for tournament in tournaments],
        "managed_players": players.managed_ids(backend.db, player.id),
    }
    if alone := [
        club.id for club, _ in clubs.memberships(backend.db, player.id) if club.admin_ids == [player.id]
    ]:
        in_the_way["clubs"] = alone
    if not any(in_the_way.values()):
        return
    named = {kind: ids[:_MOST_NAMED] for kind, ids in in_the_way.items()}
    if not accounts.may_see_games_of(caller, player):  # its maker: an id is the right to watch
        own = [one.id for one in tournaments if changes.is_organiser(backend, one, caller)]
        named = {kind: [] for kind in named} | {"tournaments": own[:_MOST_NAMED]}
    causes = "; ".join(
        _describe(_IN_WORDS[kind], len(ids), named[kind]) for kind, ids in in_the_way.items() if ids
    )
    raise Problem(
        409, "player_in_use", f"This player can't be erased while it has {causes}.", in_the_way=named
    )


def _describe(what: str, count: int, ids: list[str]) -> str:
    some = ids[:_MOST_IN_A_SENTENCE]
    return f"{what} ({count})" + (f": {', '.join(some)}{' and more' * (count > len(some))}" if some else "")


def _needs(backend: Backend, tournament: Tournament, player: Player) -> bool:
    """Until its archive is published, it needs its organiser, and all who were there at its start."""
    if tournament.stage >= Stage.PUBLISHED:
        return False
    if tournament.organiser_id == player.id:
        return True
    entrant = changes.entrant_of(backend, tournament, player.id)
    if entrant is None or entrant.left is None:
        return entrant is not None
    return tournament.started_at is not None and entrant.left.at >= tournament.started_at


def take_out(backend: Backend, banned: set[str], club_id: str | None = None) -> None:
    """Out of all their tournaments and games, or those of one club. They must be barred first."""
    # Tournaments first, or they would seat these players again.
    for player_id in paced(banned):
        for tournament in queries.all_followed_by(backend.db, player_id):
            if tournament.is_open and club_id in (None, tournament.club_id):
                with suppress(Problem):  # it has ended meanwhile
                    _leave_tournament(backend, tournament, player_id)
    for player_id in paced(banned):
        backend.games.change_many(
            live_game_ids(backend, player_id), partial(_leave_game, banned, club_id), live_only=True
        )


def _leave_tournament(backend: Backend, tournament: Tournament, player_id: str) -> None:
    if tournament.organiser_id == player_id and not tournament.club_id:  # a club's belongs to its admins
        organising.cancel(backend, OPERATOR, tournament.id, wait=False)
    elif (entrant := changes.entrant_of(backend, tournament, player_id)) and entrant.status == "active":
        entrants.withdraw(backend, OPERATOR, tournament.id, entrant.id)
        # Its games that are arranged already must be made before they can be resigned.
        then = changes.load(backend, tournament.id)
        changes.wait_for_worker(backend, then.id, lambda now: now.tasks_done >= then.tasks_done + then.tasks)


def _leave_game(banned: set[str], club_id: str | None, draft: Draft) -> None:
    game = draft.game
    held = [number for number, seat in enumerate(game.seats) if seat.player_id in banned]
    has_others = any(seat.player_id and seat.player_id not in banned for seat in game.seats)
    if game.is_over or club_id not in (None, game.settings.club_id):
        return
    if game.settings.creator_id in banned and (game.status == "waiting" or not has_others):
        draft.abort()
        return
    for number in held:
        if game.status == "waiting":
            draft.unseat(number)
        elif game.position and not game.is_over and game.position.exits[number] is None:
            draft.move(number, RESIGN)
