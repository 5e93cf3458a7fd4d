"""Examples for the OpenAPI document, made by the code that makes the real answers."""

from fractions import Fraction

from mookao.api.games.examples import GAME_ID, PLAYER_ID
from mookao.competition.options import Options
from mookao.competition.standings import Standing, show_standing
from mookao.competition.tally import Tally
from mookao.json_values import Json
from mookao.rules.times import read_time
from mookao.service.tournaments import views
from mookao.store.players import Player
from mookao.store.tournaments.state import Entrant, Fixture, Tournament, Void

_NOW = read_time("2026-12-01T16:00:00Z")
_ID = "t0_orxxk4tomfwwk3tuonqw"
_OPTIONS = Options.from_request(
    ruleset="makao", table_size=4, rounds=5, turn_seconds=120, max_timeouts=3, listed=False
)
_PEOPLE = {PLAYER_ID: Player(PLAYER_ID, "Gosia", "human", _NOW, b"")}
_ENTRANT = Entrant("e_mvxhi4tbnz2c233omvza", 1, "", PLAYER_ID)
_TALLY = Tally({"score:1": 9, f"score:{Fraction(2, 3)}": 6, "score:0": 5, "wins": 9})
_TOKEN = f"{PLAYER_ID}.example"
_SEATED = [_ENTRANT.id, "e_mvxhi4tbnz2c25dxn4qa"]

NEW_TOURNAMENT = {"name": "Class 3B", "ruleset": "makao", "table_size": 4, "rounds": 5}
TOURNAMENT = views.show_tournament(Tournament(_ID, "Class 3B", PLAYER_ID, _OPTIONS, "example", _NOW))
ENTRANT = views.show_entrant(_ENTRANT, _PEOPLE)
INVITED = ENTRANT | {
    "is_new_player": True,
    "token": _TOKEN,
    "join_link": f"http://127.0.0.1:8000/?tournament={_ID}#token={_TOKEN}",
}
ROSTER = {"items": [INVITED], "next_cursor": None, "left_out": [], "warnings": []}
STANDING = show_standing(Standing(1, _ENTRANT.id, _TALLY)) | views.identify(_ENTRANT, _PEOPLE)
STANDING["has_games_left"] = True
NEW_VOID = {"reason": "The network was down in room 12.", "replay": True}
VOID: Json = views.show_void(
    Fixture(GAME_ID, 0, (1, 1), 1, _SEATED, void=Void(str(NEW_VOID["reason"]), _NOW, True))
) | {"warnings": []}
ROUND = {
    "round": 1,
    "tables": [{"table": 1, "entrants": _SEATED, "games": [GAME_ID], "voided": []}],
    "sits_out": None,
}


def page(item: object) -> dict[str, object]:
    return {"items": [item], "next_cursor": None}
