"""Players take and leave seats here, and start rematches."""

import hmac

from msgspec.structs import replace

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.pacing import pause
from mookao.rules.draft import Draft
from mookao.rules.game import Game, Seat
from mookao.rules.views import players_named_in, show_hand
from mookao.service import limits, membership
from mookao.service.backend import Backend
from mookao.service.caller import Caller, CallerKind
from mookao.service.games import challenges, lifecycle
from mookao.service.games.hands import own_seat, seat_at
from mookao.service.games.house_bots import answer_inline, check_bot_name
from mookao.service.games.lookup import change_game, load_game, not_over, refuse_unless_waiting
from mookao.service.games.showing import show
from mookao.service.problems import Problem, forbidden
from mookao.store import players
from mookao.store.clubs import queries as clubs
from mookao.store.games.notices import Person, ids_of, people_of, topics_of
from mookao.store.ids import new_dedup_id
from mookao.store.news import Notice, send_notices
from mookao.store.players import Player

_NOT_RATED = {"code": "not_rated", "detail": "A rematch is not rated, since its players chose each other."}


def join(
    backend: Backend, caller: Caller, game_id: str, moo_ms: int, join_code: str | None
) -> tuple[Json, bool]:
    """Seats the caller. Returns its Hand, and whether the seat is new."""

    def change(draft: Draft) -> tuple[Game, bool]:
        game = draft.game
        if game.seats_of(caller.id):
            return game, False
        _refuse_if_arranged(game)
        if game.settings.club_id:
            membership.check_may_play(backend, game.settings.club_id, [caller.id])
        numbers = _kept_for(game, caller.id)
        if not numbers:
            _check_join_code(game, join_code)
            numbers = [first_open_seat(game)]
        refuse_unless_waiting(game)
        limits.check_live_games(backend, caller.player)
        for number in numbers:
            draft.seat(number, lifecycle.seat_for(caller.player, moo_ms))
        answer_inline(draft)
        return game, True

    game, is_new = change_game(backend, game_id, change)
    if caller.id in game.settings.kept_seats.values():
        challenges.note_accepted(backend, game, caller.player)
    return show_hand(game, own_seat(game, caller), now_ms()), is_new


def add_bot(backend: Backend, caller: Caller, game_id: str, dedup_id: str, bot: str) -> Json:
    check_bot_name(bot)

    def change(draft: Draft) -> Game:
        game = draft.game
        _refuse_if_arranged(game)
        if not may_arrange(caller, game):
            raise forbidden("Only a game's creator, and not by a play token, can give a seat to a house bot.")
        if all(seat.dedup_id != dedup_id for seat in game.seats):
            draft.seat(first_open_seat(game), Seat(bot=bot, dedup_id=dedup_id))
            answer_inline(draft)
        return game

    return show(backend, change_game(backend, game_id, change))


def leave(backend: Backend, caller: Caller, game_id: str, number: int | None) -> None:
    """Frees the caller's seat. A game's creator may also free a house bot's, or release a kept one."""

    def change(draft: Draft) -> tuple[Game, Person | None]:
        game = draft.game
        if number is not None and may_arrange(caller, game):
            seat = seat_at(game, number)
            if seat.bot or (seat.is_open and number in game.settings.kept_seats):
                refuse_unless_waiting(game)
                if seat.is_open:
                    return game, challenges.release(draft, number)
                draft.unseat(number)
                return game, None
        leaving = own_seat(game, caller, number)
        refuse_unless_waiting(game)
        draft.unseat(leaving)
        if _is_deserted(backend, draft):
            draft.abort()
        return game, None

    game, released = change_game(backend, game_id, change)
    if released and number is not None:
        challenges.announce_release(backend, game, number, released)


def may_arrange(caller: Caller, game: Game) -> bool:
    """Says whether the caller made the game, and has a token that is for more than playing it."""
    return caller.id == game.settings.creator_id and caller.kind is not CallerKind.PLAY_TOKEN


def rematch(backend: Backend, caller: Caller, game_id: str, moo_ms: int) -> tuple[Json, bool]:
    """Seats the caller in the next game, in the same club. Returns its Hand, and whether the seat is new."""
    old = load_game(backend, game_id)
    own_seat(old, caller)
    if not old.is_over:
        raise not_over("A rematch comes after it.")
    if old.settings.club_id:
        membership.check_may_play(backend, old.settings.club_id, [caller.id])
    last = _last_called_off(backend, old)
    if last.next_game_id is None:
        limits.allow_new_game(backend, caller.player)
        others = players.load_many(backend.db, {seat.player_id for seat in old.seats} - {caller.id})
        challenges.allow(backend, caller.player, others.values())

    def name_the_next(draft: Draft) -> str:
        if draft.game.next_game_id is None:
            draft.game.next_game_id = lifecycle.game_id_for(backend, new_dedup_id())
            draft.touch()
        return draft.game.next_game_id

    def skip_those_called_off(draft: Draft) -> None:
        if draft.game.next_game_id == old.next_game_id:
            draft.game.next_game_id = next_id
            draft.touch()

    def sit_down(draft: Draft) -> tuple[Game, bool]:
        game = draft.game
        if is_new := not game.seats_of(caller.id):
            refuse_unless_waiting(game)
            for number in _kept_for(game, caller.id) or [first_open_seat(game)]:
                draft.seat(number, lifecycle.seat_for(caller.player, moo_ms))
            answer_inline(draft)
        return game, is_new

    # The old game names the new one first. Whoever comes next makes it, should this request die here.
    next_id = change_game(backend, last.id, name_the_next)
    if last is not old:
        change_game(backend, game_id, skip_those_called_off)
    draft = _next_game(backend, old, next_id, caller.player)
    game, is_new = sit_down(draft)
    if backend.games.add([draft]):
        game, is_new = change_game(backend, next_id, sit_down)
        challenges.note_accepted(backend, game, caller.player)
    people, data = people_of(old), {"game_id": game_id, "next_game_id": next_id}
    send_notices(
        backend.db,
        [Notice("rematch.offered", data, now_ms(), f"{next_id}:offered", ids_of(people), topics_of(people))],
    )
    warnings = [_NOT_RATED] if old.settings.rated or old.settings.club_id else []
    return show_hand(game, own_seat(game, caller), now_ms()) | {"warnings": warnings}, is_new


def first_open_seat(game: Game) -> int:
    refuse_unless_waiting(game)
    for number, seat in enumerate(game.seats):
        if seat.is_open and number not in game.settings.kept_seats:
            return number
    raise Problem(403, "seat_kept", "The seats that are still empty are kept for other players.")


def _kept_for(game: Game, player_id: str) -> list[int]:
    return [number for number, kept_for in game.settings.kept_seats.items() if kept_for == player_id]


def _is_deserted(backend: Backend, draft: Draft) -> bool:
    """Says whether the game's creator has sat in it and left, and no other player is left to wait for it."""
    game, creator_id = draft.game, draft.game.settings.creator_id
    if creator_id is None or any(seat.player_id for seat in game.seats):
        return False
    [log] = backend.games.read_events([(game.id, 1, game.version - len(draft.events))])
    return creator_id in players_named_in(log)


def _last_called_off(backend: Backend, game: Game) -> Game:
    """Follows a game's rematches that were aborted before they began. Returns the last, or the game."""
    while (after := game.next_game_id and backend.games.load(game.next_game_id)) and _never_began(after):
        game = after
        pause()
    return game


def _never_began(game: Game) -> bool:
    return game.status == "aborted" and game.started_at is None


def _check_join_code(game: Game, join_code: str | None) -> None:
    wanted = game.settings.join_code
    if wanted is not None and not hmac.compare_digest(wanted.encode(), (join_code or "").encode()):
        raise Problem(403, "wrong_join_code", "To join this game, send the join_code that its creator chose.")


def _next_game(backend: Backend, old: Game, game_id: str, creator: Player) -> Draft:
    """Each seat is kept for its player, or is open if that player can no longer come."""
    held = old.settings.kept_seats | {n: seat.player_id for n, seat in enumerate(old.seats) if seat.player_id}
    welcome = {
        key: one for key, one in players.load_many(backend.db, held.values()).items() if not one.banned
    }
    if old.settings.club_id:
        members = clubs.members(backend.db, old.settings.club_id, welcome)
        welcome = {key: welcome[key] for key, member in members.items() if member.may_play}
    kept = {number: welcome[who] for number, who in held.items() if who in welcome}
    settings = replace(
        old.settings,
        seed=lifecycle.secret_seed(),
        fixed_deal=False,
        setup=None,
        rated=False,
        matchmade=False,
        pool_id=None,
        released=[],
        tournament_id=None,
        kept_seats={number: player.id for number, player in kept.items()},
        kept_seat_owners={number: player.owner_id for number, player in kept.items() if player.owner_id},
        ladder_id=None,
        game_ms=None,
        metadata={} if old.settings.ladder_id else old.settings.metadata,
        creator_id=creator.id,
        creator_owner_id=creator.owner_id,
    )
    draft = Draft.new(Game(game_id, settings, [Seat() for _ in old.seats], now_ms()))
    for number, seat in enumerate(old.seats):
        if seat.bot:
            draft.seat(number, Seat(bot=seat.bot, label=seat.label))
    return draft


def _refuse_if_arranged(game: Game) -> None:
    if game.is_arranged or game.settings.matchmade:
        raise forbidden("Seats in a tournament, ladder or matchmaking game can't be taken by hand.")
