"""The one path by which a game changes: load it, ask the rules, commit if nobody else has meanwhile."""

from collections.abc import Callable, Collection
from typing import TypeVar

from mookao.bots.house import bot_to_move
from mookao.rules.game import Game
from mookao.service.backend import Backend, now_ms
from mookao.service.problems import not_found
from mookao.store import due, games
from mookao.store.commit import MAX_RACES, NEW
from mookao.store.errors import StoreAway
from mookao.store.game_commit import Draft

T = TypeVar("T")


def load_game(backend: Backend, game_id: str) -> Game:
    game = games.load(backend.db, game_id)
    if game is None:
        raise not_found("game", game_id)
    return game


def change_games(
    backend: Backend, game_ids: Collection[str], change: Callable[[Draft], T], try_at_hand: bool = False
) -> dict[str, T]:
    """What `change` returned for each game that exists. After a lost race it gets a fresh draft.

    With `try_at_hand` it first gets any copy at hand, which may be out of date: so it returns its refusals.
    """
    results: dict[str, T] = {}
    copies = {c.value.id: c for c in map(backend.at_hand.take, game_ids) if c} if try_at_hand else {}
    for _ in range(MAX_RACES):
        loaded = games.load_many(backend.db, [game_id for game_id in game_ids if game_id not in copies])
        now = now_ms()
        drafts = [Draft(game, trail, now) for game, trail in (copies | loaded).values()]
        for draft in drafts:
            results[draft.game.id] = change(draft)
        # Only a commit proves that a copy was current.
        unproven = [draft for draft in drafts if draft.game.id in copies and not _is_changed(draft)]
        game_ids, copies = [draft.game.id for draft in _commit(backend, drafts) + unproven], {}
        if not game_ids:
            return results
        for game_id in game_ids:
            del results[game_id]
    raise StoreAway("Too many writers are changing the same game.")


def change_game(backend: Backend, game_id: str, change: Callable[[Draft], T]) -> T:
    results = change_games(backend, [game_id], change)
    if not results:
        raise not_found("game", game_id)
    return results[game_id]


def draft_new(game: Game) -> Draft:
    return Draft(game, NEW, game.created_at)


def save_new(backend: Backend, drafts: list[Draft]) -> set[str]:
    """Store games from `draft_new`. Returns the ids of any that were there already, and are left alone."""
    for draft in drafts:
        draft.edited = True
    return {draft.game.id for draft in _commit(backend, drafts)}


def bot_due_at(game: Game) -> int:
    return game.clock_started_at + game.settings.pace_ms


def _is_changed(draft: Draft) -> bool:
    return bool(draft.events) or draft.edited


def _commit(backend: Backend, drafts: list[Draft]) -> list[Draft]:
    changed = list(filter(_is_changed, drafts))
    for draft in changed:
        _schedule(backend, draft)
    lost = backend.writer.commit(changed)
    _count(backend, [draft for draft in changed if draft not in lost] if lost else changed)
    return lost


def _schedule(backend: Backend, draft: Draft) -> None:
    game, config = draft.game, backend.config
    if game.status == "playing":
        game.expires_at = None
        bot = bot_to_move(game)
        draft.due_at = bot_due_at(game) if bot else game.deadline
        draft.due_in = due.SLOW if bot and bot.slow else due.QUICK
    elif game.status == "waiting":
        draft.due_at = game.expires_at = game.expires_at or game.created_at + config.start_within_ms
    elif draft.events:
        # A tournament's games are given their expiry when it ends.
        game.expires_at = None if game.settings.tournament_id else draft.now + config.keep_ms


def _count(backend: Backend, drafts: list[Draft]) -> None:
    moves = {"player": 0, "house_bot": 0, "timeout": 0}
    for draft in drafts:
        game = draft.game
        for move in draft.moves:
            moves[move.auto or ("house_bot" if game.seats[move.seat].bot else "player")] += 1
        if game.ended_at is not None and draft.events:
            backend.meter.count("games_ended", game.status)
    for by, count in moves.items():
        if count:
            backend.meter.count("moves", by, count)
