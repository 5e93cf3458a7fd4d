"""Erasing and banning a player, which reach into every other feature.

Both first bar the player in every partition, and then look at what it is part of. So a seat or an entry that
it asked for at the same moment is either refused, or there to be seen.
"""

from contextlib import suppress
from functools import partial

from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.draft import Draft
from mookao.rules.move import RESIGN
from mookao.service import ratings
from mookao.service.backend import Backend
from mookao.service.games.live import live_game_ids
from mookao.service.players import accounts
from mookao.service.problems import Problem
from mookao.service.tournaments import changes, entrants, organising
from mookao.service.webhooks import subscriptions
from mookao.store import players
from mookao.store.errors import StoreError
from mookao.store.players import OPERATOR, Player
from mookao.store.redis.commit import even_if_full
from mookao.store.redis.retries import one_at_a_time
from mookao.store.tournaments import queries
from mookao.store.tournaments.state import Stage, Tournament

_IN_WORDS = {
    "games": "live games",
    "tournaments": "tournaments that aren't over",
    "managed_players": "managed players",
}
_MOST_NAMED = 100
_MOST_IN_A_SENTENCE = 5


def update(backend: Backend, caller: Player, player_id: str, name: str | None, banned: bool | None) -> Json:
    """Renames a player, and bans it or lifts its ban. A ban that is sent again finishes what it began."""
    if banned is None:
        return accounts.profile(backend, accounts.update(backend, caller, player_id, name, None))
    with even_if_full():
        player = accounts.update(backend, caller, player_id, name, banned)
        if banned:
            players.bar(backend.db, player.id)
            _take_out(backend, {player.id, *players.managed_ids(backend.db, player.id)})
        else:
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
        if player.owner_id:
            players.remove_managed(db, player.owner_id, player.id)
        players.erase(db, player.id)


def _refuse_if_in_use(backend: Backend, caller: Player, player: Player) -> None:
    tournaments = [
        one for one in queries.all_followed_by(backend.db, player.id) if _needs(backend, one, player)
    ]
    in_the_way = {
        "games": live_game_ids(backend, player.id),
        "tournaments": [tournament.id for tournament in tournaments],
        "managed_players": players.managed_ids(backend.db, player.id),
    }
    if not any(in_the_way.values()):
        return
    named = {kind: ids[:_MOST_NAMED] for kind, ids in in_the_way.items()}
    if not accounts.may_see_games_of(caller, player):  # its organiser: an id is the right to watch
        own = [tournament.id for tournament in tournaments if tournament.organiser_id == caller.id]
        named = {"games": [], "tournaments": own[:_MOST_NAMED], "managed_players": []}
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
    entrant = entrants.entrant_of(backend, tournament, player.id)
    if entrant is None or entrant.left is None:
        return entrant is not None
    return tournament.started_at is not None and entrant.left.at >= tournament.started_at


def _take_out(backend: Backend, banned: set[str]) -> None:
    # Tournaments first, or they would seat these players again.
    for player_id in paced(banned):
        for tournament in queries.all_followed_by(backend.db, player_id):
            if tournament.is_open:
                with suppress(Problem):  # it has ended meanwhile
                    _leave_tournament(backend, tournament, player_id)
    for player_id in paced(banned):
        backend.games.change_many(
            live_game_ids(backend, player_id), partial(_leave_game, banned), live_only=True
        )


def _leave_tournament(backend: Backend, tournament: Tournament, player_id: str) -> None:
    if tournament.organiser_id == player_id:
        organising.cancel(backend, OPERATOR, tournament.id, wait=False)
    elif (entrant := entrants.entrant_of(backend, tournament, player_id)) and entrant.status == "active":
        entrants.withdraw(backend, OPERATOR, tournament.id, entrant.id)
        # Its games that are arranged already must be made before they can be resigned.
        then = changes.load(backend, tournament.id)
        changes.wait_for_worker(backend, then.id, lambda now: now.tasks_done >= then.tasks_done + then.tasks)


def _leave_game(banned: set[str], draft: Draft) -> None:
    game = draft.game
    held = [number for number, seat in enumerate(game.seats) if seat.player_id in banned]
    has_others = any(seat.player_id and seat.player_id not in banned for seat in game.seats)
    if game.is_over:
        return
    if game.settings.creator_id in banned and (game.status == "waiting" or not has_others):
        draft.abort()
        return
    for number in held:
        if game.status == "waiting":
            draft.unseat(number)
        elif game.position and not game.is_over and game.position.exits[number] is None:
            draft.move(number, RESIGN)
