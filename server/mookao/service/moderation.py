"""Renaming, erasing and banning a player reach into every other feature.

The last two first bar the player in every partition, and then look at what it is part of. So a seat or an
entry that it asked for at the same moment is either refused, or there to be seen.
"""

from contextlib import suppress

from mookao.json_values import Json
from mookao.pacing import paced
from mookao.service import membership, ratings
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.live import live_game_ids
from mookao.service.ladders import members as ladder_members
from mookao.service.out_of_play import call_off_challenges, take_out
from mookao.service.players import accounts
from mookao.service.problems import Problem, forbidden
from mookao.service.tournaments import changes, names
from mookao.service.webhooks import subscriptions
from mookao.store import players
from mookao.store.clubs import queries as clubs
from mookao.store.clubs.draft import ClubDraft, change_club
from mookao.store.clubs.state import Member
from mookao.store.errors import Damaged, StoreError
from mookao.store.players import Player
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
    caller: Caller,
    player_id: str,
    name: str | None = None,
    banned: bool | None = None,
    max_games: int | None = None,
) -> Json:
    """Renames a player, and bans it or lifts its ban. A ban that is sent again finishes what it began."""

    def edit(player: Player) -> None:
        player.name = name or player.name
        if banned is not None:
            player.banned = banned
        if max_games is not None:
            player.max_games = max_games or None

    if banned is not None and not caller.is_operator:
        raise forbidden("Only the operator can ban a player.")
    player = accounts.find_own(backend, caller, player_id)
    if name is not None:
        names.before_player_is_renamed(backend, caller, player, name)
        _rename_in_clubs(backend, caller, player, name)
    player = accounts.change(backend, caller, player_id, edit)
    if banned:
        players.bar(backend.db, player.id)
        take_out(backend, {player.id, *players.managed_ids(backend.db, player.id)})
    elif banned is False:
        players.unbar(backend.db, player.id)
    return accounts.profile(backend, player)


def erase(backend: Backend, caller: Caller, player_id: str) -> None:
    db, player = backend.db, _find_even_if_damaged(backend, caller, player_id)
    _refuse_if_in_use(backend, caller, player)  # so that an erasure which is sure to be refused bars nobody
    with one_at_a_time(db.keys.bar(0, player.id)):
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
        call_off_challenges(backend, player.id)
        for club_id in clubs.ids_joined_by(db, player.id):
            _forget_member(backend, club_id, player.id)
        if player.owner_id:
            players.remove_managed(db, player.owner_id, player.id)
        players.erase(db, player.id)


def _find_even_if_damaged(backend: Backend, caller: Caller, player_id: str) -> Player:
    """Finds the player to erase. If its data is damaged, only the operator has the right."""
    try:
        return accounts.find_own(backend, caller, player_id)
    except Damaged:
        if not caller.is_operator:
            raise
        return Player(player_id, "", "", 0, b"")


def _forget_member(backend: Backend, club_id: str, player_id: str) -> None:
    """Removes from one club a player who is being erased, and who may have left the club before."""

    def edit(draft: ClubDraft) -> None:
        if member := clubs.member(backend.db, club_id, player_id):
            draft.remove(member)
        draft.delete_files("player", player_id)

    if stored := clubs.load(backend.db, club_id):
        if member := clubs.member(backend.db, club_id, player_id):
            ladder_members.on_leaving(backend, stored.value, member)
        ladder_members.on_erasure(backend, stored.value, player_id)
        change_club(backend.db, club_id, edit, allow_when_full=True)


def _rename_in_clubs(backend: Backend, caller: Caller, player: Player, name: str) -> None:
    """Renames a player's member in the clubs that the caller runs, as is done in tournaments."""

    def rename(draft: ClubDraft) -> Member | None:
        if member := clubs.member(backend.db, draft.club.id, player.id):
            member.name = name
            draft.put(member, member.external_id)
        return member

    for club, _ in paced(clubs.memberships(backend.db, player.id)):
        if membership.may_manage(club, caller):
            for member in filter(None, change_club(backend.db, club.id, rename, allow_when_full=True)):
                ladder_members.on_renaming(backend, club, member)


def _refuse_if_in_use(backend: Backend, caller: Caller, player: Player) -> None:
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
    if not accounts.answers_for(caller, player):  # its maker gets no ids, which would let it watch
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
    """Until its archive is published, a tournament needs its organiser and all who were at its start."""
    if tournament.stage >= Stage.PUBLISHED:
        return False
    if tournament.organiser_id == player.id:
        return True
    entrant = changes.entrant_of(backend, tournament, player.id)
    if entrant is None or entrant.left is None:
        return entrant is not None
    started_at = tournament.started_at
    return entrant.status != "no_show" and started_at is not None and entrant.left.at >= started_at
