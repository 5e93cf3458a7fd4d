"""Gives a seat back to its holder, after the game's stand-in has played for it."""

from collections.abc import Collection
from contextlib import suppress

from mookao.bots.house import HOUSE_BOTS, bot_to_move
from mookao.json_values import Json
from mookao.rules.draft import Draft
from mookao.rules.views import show_hand
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.hands import holds, own_seat
from mookao.service.games.house_bots import answer_inline, play_safely
from mookao.service.games.lookup import change_game, not_playing
from mookao.service.players import play_tokens
from mookao.store.errors import StoreFull
from mookao.store.games import lists


def return_to_seat(backend: Backend, caller: Caller, game_id: str, number: int | None) -> Json:
    """Gives back that seat, or with None all the caller's. Returns its Hand."""

    def come_back(draft: Draft) -> Json:
        game = draft.game
        own_seat(game, caller, number)
        for each, seat in enumerate(game.seats):
            if seat.standing_in and number in (None, each) and holds(caller, seat):
                if game.is_over:
                    raise not_playing(game)
                give_back(draft, each)
        return show_hand(game, own_seat(game, caller, number), draft.now)

    return change_game(backend, game_id, come_back)


def return_by_asking(backend: Backend, caller: Caller, managed: bool, game_ids: Collection[str]) -> bool:
    """Gives back the seats of whoever is asking for turns, so that a bot needs no code to come back.

    A site's page or backend may go on asking for a person who has walked away, so that doesn't count.
    Says whether any game has changed.
    """

    def come_back(draft: Draft) -> bool:
        for number, seat in enumerate(draft.game.seats):
            if seat.standing_in and holds(caller, seat, managed and seat.is_managed_bot):
                give_back(draft, number)
        return draft.is_changed

    if caller.play_token and caller.player.kind != "bot":
        return False
    covered = [game_id for game_id in game_ids if play_tokens.covers(backend, caller.play_token, game_id)]
    with suppress(StoreFull):  # it is tried again at the next asking
        changed = backend.games.change_many(covered, come_back, live_only=True)
        lists.drop_turns(backend.db, lists.holders_for(caller.id, managed), list({*covered} - changed.keys()))
        return any(changed.values())
    return False


def give_back(draft: Draft, number: int) -> None:
    """Ends the standing in for a seat, unless the game is over.

    A turn whose time is up is made first, by a quick bot. Otherwise its holder could stop the game for good,
    by coming back each time before a slow stand-in had finished thinking.
    """
    game = draft.game
    while game.to_move == number and game.deadline <= draft.now and (bot := bot_to_move(game)):
        play_safely(draft, HOUSE_BOTS["greedy"] if bot.slow else bot)
    if not game.is_over:
        draft.end_stand_in(number)
        answer_inline(draft)
