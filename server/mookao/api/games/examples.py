"""Examples for the OpenAPI document. The rules make them, so they can't go out of date."""

from mookao.rules.game import Seat, new_game
from mookao.rules.referee import Referee
from mookao.rules.times import read_time
from mookao.rules.views import show_events, show_game, show_hand, show_moves

GAME_ID = "g0_mfrggzdfmztwq2lknnwg"
PLAYER_ID = "u_obqxg5djnzxw6ylemfzq"

_NOW = read_time("2026-12-01T16:00:00Z")
_NAMES = {PLAYER_ID: "Gosia"}
_SETUP = {"hands": [["3H", "QS", "9D"], ["7H", "5C", "KD", "AS"]], "top": "9H"}

_referee = Referee(new_game(GAME_ID, "makao", 2, "example", _NOW, setup=_SETUP, first_seat=1), _NOW)
_referee.seat(0, Seat(PLAYER_ID))
_referee.seat(1, Seat(bot="greedy"))
_referee.move(1, _referee.game.rules.read_move({"type": "play", "cards": ["7H"]}))

GAME = show_game(_referee.game, _NAMES)
HAND = show_hand(_referee.game, 0, _NOW + 1800)
EVENTS = show_events(_referee.game, _referee.events, 1, [0], _NAMES)
MOVES = show_moves(_referee.game, _referee.moves, 1)
SENT_MOVE = {"turn_token": HAND["turn_token"], "move": HAND["legal_moves"][0]}
