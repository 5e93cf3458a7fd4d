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
from mookao.service.caller import Caller
from mookao.service.games import lifecycle
from mookao.service.games.hands import own_seat, seat_at
from mookao.service.games.house_bots import answer_inline, check_bot_name
from mookao.service.games.lookup import change_game, load_game, not_over
from mookao.service.problems import Problem, forbidden
from mookao.store import players
from mookao.store.games.notices import ids_of, people_of, topics_of
from mookao.store.ids import new_dedup_id
from mookao.store.news import Notice, send_notices
from mookao.store.players import Player

_NOT_RATED = {"code": "not_rated", "detail": "A rematch is not rated, since its players chose each other."}


def join(
    backend: Backend, caller: Caller, game_id: str, moo_ms: int, join_code: str | None
) -> tuple[Json, bool]:
    """Seats the caller. Returns its Hand, and whether the seat is new."""

    def change(draft: Draft) -> tuple[Json, bool]:
        game = draft.game
        if game.seats_of(caller.id):
            return show_hand(game, own_seat(game, caller), draft.now), False
        _refuse_if_arranged(game)
        if game.settings.club_id:
            membership.check_may_play(backend, game.settings.club_id, [caller.id])
        numbers = [number for number, kept_for in game.settings.kept_seats.items() if kept_for == caller.id]
        if not numbers:
            _check_join_code(game, join_code)
            numbers = [first_open_seat(game)]
        _refuse_unless_waiting(game)
        limits.check_live_games(backend, caller.player)
        for number in numbers:
            draft.seat(number, lifecycle.seat_for(caller.player, moo_ms))
        answer_inline(draft)
        return show_hand(game, own_seat(game, caller), draft.now), True

    return change_game(backend, game_id, change)


def add_bot(backend: Backend, caller: Caller, game_id: str, dedup_id: str, bot: str) -> Json:
    check_bot_name(bot)

    def change(draft: Draft) -> Game:
        game = draft.game
        _refuse_if_arranged(game)
        if caller.id != game.settings.creator_id:
            raise forbidden("Only a game's creator can give a seat to a house bot.")
        if all(seat.dedup_id != dedup_id for seat in game.seats):
            draft.seat(first_open_seat(game), Seat(bot=bot, dedup_id=dedup_id))
            answer_inline(draft)
        return game

    return lifecycle.show(backend, change_game(backend, game_id, change))


def leave(backend: Backend, caller: Caller, game_id: str, number: int | None) -> None:
    def change(draft: Draft) -> None:
        game = draft.game
        is_own_bot = (
            number is not None and caller.id == game.settings.creator_id and seat_at(game, number).bot
        )
        leaving = number if is_own_bot and number is not None else own_seat(game, caller, number)
        _refuse_unless_waiting(game)
        draft.unseat(leaving)
        if not is_own_bot and _is_deserted(backend, draft):
            draft.abort()

    change_game(backend, game_id, change)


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

    def name_the_next(draft: Draft) -> str:
        if draft.game.next_game_id is None:
            draft.game.next_game_id = lifecycle.game_id_for(backend, new_dedup_id())
            draft.touch()
        return draft.game.next_game_id

    def skip_those_called_off(draft: Draft) -> None:
        if draft.game.next_game_id == old.next_game_id:
            draft.game.next_game_id = next_id
            draft.touch()

    def sit_down(draft: Draft) -> tuple[Json, bool]:
        game = draft.game
        if is_new := not game.seats_of(caller.id):
            _refuse_unless_waiting(game)
            for number in old.seats_of(caller.id):
                if not game.seats[number].is_open:
                    raise Problem(409, "seat_taken", f"Somebody else has seat {number} in the next game.")
                draft.seat(number, lifecycle.seat_for(caller.player, moo_ms))
            answer_inline(draft)
        warnings = [_NOT_RATED] if old.settings.rated or old.settings.club_id else []
        return show_hand(game, own_seat(game, caller), draft.now) | {"warnings": warnings}, is_new

    # The old game names the new one first. Whoever comes next makes it, should this request die here.
    next_id = change_game(backend, last.id, name_the_next)
    if last is not old:
        change_game(backend, game_id, skip_those_called_off)
    draft = _next_game(backend, old, next_id, caller.player)
    seated = sit_down(draft)
    if backend.games.add([draft]):
        seated = change_game(backend, next_id, sit_down)
    people, data = people_of(old), {"game_id": game_id, "next_game_id": next_id}
    send_notices(
        backend.db,
        [Notice("rematch.offered", data, now_ms(), f"{next_id}:offered", ids_of(people), topics_of(people))],
    )
    return seated


def first_open_seat(game: Game) -> int:
    _refuse_unless_waiting(game)
    for number, seat in enumerate(game.seats):
        if seat.is_open and number not in game.settings.kept_seats:
            return number
    raise Problem(403, "seat_kept", "The seats that are still empty are kept for other players.")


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
    kept = old.settings.kept_seats
    still_here = players.load_many(backend.db, kept.values())
    settings = replace(
        old.settings,
        seed=lifecycle.secret_seed(),
        fixed_deal=False,
        setup=None,
        rated=False,
        matchmade=False,
        pool_id=None,
        tournament_id=None,
        kept_seats={number: who for number, who in kept.items() if who in still_here},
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


def _refuse_unless_waiting(game: Game) -> None:
    if game.status != "waiting":
        state = "has started" if game.status == "playing" else f"was {game.status}"
        raise Problem(409, "game_not_waiting", f"This game {state}, so its seats can't change.")
