"""Creates, shows and aborts games."""

import secrets
from typing import Any

from mookao.clock import now_ms
from mookao.json_values import Json, quote
from mookao.rules.draft import Draft
from mookao.rules.game import Game, Seat, new_game
from mookao.service import limits, membership
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games import challenges
from mookao.service.games.house_bots import answer_inline, check_bot_name
from mookao.service.games.live import live_game_ids
from mookao.service.games.lookup import change_game, load_game, not_playing
from mookao.service.games.records import find_digests
from mookao.service.games.showing import show, show_with, who_is_online
from mookao.service.problems import forbidden, invalid, not_found, refusing_invalid_input
from mookao.store import players
from mookao.store.games.notices import ids_of, people_of, topics_of
from mookao.store.ids import make_game_id
from mookao.store.keys import LISTED
from mookao.store.news import Notice, send_notices
from mookao.store.players import Player


def secret_seed() -> str:
    return secrets.token_hex(32)


def game_id_for(backend: Backend, dedup_id: str) -> str:
    return make_game_id(dedup_id, len(backend.db.partitions))


def seat_for(player: Player, moo_ms: int = 0) -> Seat:
    return Seat(player.id, owner_id=player.owner_id, moo_ms=moo_ms)


def create(
    backend: Backend,
    caller: Caller,
    dedup_id: str,
    *,
    ruleset: str,
    seats: list[str],
    turn_seconds: float,
    moo_ms: int = 0,
    seed: str | None = None,
    club_id: str | None = None,
    **settings: Any,
) -> Json:
    """`settings` are the other fields of the request, which `new_game` knows by the same names."""
    creator = caller.player
    named = _players_named(backend, creator, seats)
    seated = {n: one for n, one in named.items() if one is creator or caller.has_rights_of(one.owner_id)}
    kept = {n: one for n, one in named.items() if n not in seated}
    filled = [
        seat_for(seated[n], moo_ms) if n in seated else _read_seat(text) for n, text in enumerate(seats)
    ]
    if club_id is not None:
        membership.check_may_play(backend, club_id, [creator.id, *(player.id for player in named.values())])
    with refusing_invalid_input():
        game = new_game(
            game_id_for(backend, dedup_id),
            ruleset,
            len(seats),
            secret_seed() if seed is None else seed,
            now_ms(),
            fixed_deal=seed is not None,
            creator_id=creator.id,
            creator_owner_id=creator.owner_id,
            turn_ms=round(turn_seconds * 1000),
            club_id=club_id,
            kept_seats={n: one.id for n, one in kept.items()},
            kept_seat_owners={n: one.owner_id for n, one in kept.items() if one.owner_id},
            **settings,
        )
    limits.allow_new_game(backend, creator)
    for managed in {player.id: player for player in seated.values() if player is not creator}.values():
        limits.check_live_games(backend, managed)
    challenges.allow(backend, creator, kept.values())
    draft = Draft.new(game)
    for number, seat in enumerate(filled):
        if seat:
            draft.seat(number, seat)
    answer_inline(draft)
    if backend.games.add([draft]):
        return show(backend, load_game(backend, game.id))
    if club_id:
        return show(backend, game)
    find_digests(backend, [game])
    names, kinds = {p.id: p.name for p in seated.values()}, {p.id: p.kind for p in seated.values()}
    return show_with(game, names, kinds, who_is_online(backend, [game], kinds))


def abort(backend: Backend, caller: Caller, game_id: str) -> None:
    def change(draft: Draft) -> None:
        game = draft.game
        is_overseer = _oversees(backend, caller, game)
        if not is_overseer and caller.id != game.settings.creator_id:
            raise forbidden("Only a game's creator, an admin of its club or the operator can abort it.")
        if game.status == "aborted":
            return
        if game.is_over:
            raise not_playing(game)
        has_others = any(seat.player_id not in (None, caller.id) for seat in game.seats)
        if not is_overseer and game.status == "playing" and has_others:
            raise forbidden("Other players are in this game, so it can't be aborted. You can resign.")
        draft.abort()

    if backend.games.change_many([game_id], change, allow_when_full=True):
        return
    if not backend.games.is_damaged(game_id):
        raise not_found("game", game_id)
    if not caller.is_operator and game_id not in live_game_ids(backend, caller.id):
        raise forbidden("Only its creator, its players or the operator can abort a damaged game.")
    backend.games.delete(game_id)


def update(backend: Backend, caller: Caller, game_id: str, listed: bool | None) -> Json:
    def change(draft: Draft) -> tuple[Game, bool]:
        settings = draft.game.settings
        if caller.id != settings.creator_id and not _oversees(backend, caller, draft.game):
            raise forbidden("Only a game's creator, an admin of its club or the operator can unlist it.")
        if is_being_unlisted(settings.listed, listed):
            settings.listed = False
            draft.relist()
        return draft.game, draft.is_changed

    game, was_unlisted = change_game(backend, game_id, change, allow_when_full=True)
    if was_unlisted:
        creator = people_of(game)[:1]
        told = ids_of(creator), [LISTED, *topics_of(creator)]
        send_notices(
            backend.db,
            [Notice("game.unlisted", {"game_id": game.id}, now_ms(), f"{game.id}:unlisted", *told)],
        )
    return show(backend, game)


def is_being_unlisted(is_listed: bool, wanted: bool | None) -> bool:
    """Refuses to list anything again, since its maker could otherwise undo what the operator did."""
    if wanted and not is_listed:
        raise invalid("listed: What isn't listed can't be listed later.")
    return is_listed and wanted is False


def _oversees(backend: Backend, caller: Caller, game: Game) -> bool:
    return caller.is_operator or membership.is_admin(backend, game.settings.club_id, caller)


def _players_named(backend: Backend, creator: Player, seats: list[str]) -> dict[int, Player]:
    """Returns, by seat, the players that `me` and `player:<id>` name."""
    named: dict[int, Player] = {}
    for number, text in enumerate(seats):
        if text in ("me", "player:me", f"player:{creator.id}"):
            named[number] = creator
        elif text.startswith("player:"):
            player = players.load(backend.db, player_id := text.removeprefix("player:"))
            if player is None or player.banned:
                raise invalid(f"seats: There is no player {quote(player_id)}, or it is banned.")
            named[number] = player
    return named


def _read_seat(text: str) -> Seat | None:
    """Returns a house bot's Seat, or None for a seat that is open or kept for a player."""
    if text.startswith("bot:"):
        return Seat(bot=check_bot_name(text.removeprefix("bot:")))
    if text != "open" and not text.startswith("player:"):
        raise invalid(f"A seat is me, open, bot:<name> or player:<id>, not {quote(text)}.")
    return None
