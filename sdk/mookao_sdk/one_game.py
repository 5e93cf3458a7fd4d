"""Playing one game to its end."""

from collections import defaultdict

from mookao_sdk.bots.code import BotCode, OnlineBot
from mookao_sdk.bots.faults import TURN_MOVES, did_nothing
from mookao_sdk.bots.python.calling import check_bot
from mookao_sdk.errors import Conflict, IllegalMove
from mookao_sdk.routes.api import Api
from mookao_sdk.types import Event, Game, Hand, LoggedMove, Table

WAIT_SECONDS = 20


def is_over(hand: Hand) -> bool:
    return hand["status"] not in ("waiting", "playing")


def play_game(client: Api, game_id: str, code: BotCode, events: str | None) -> Game:
    history = _History(client, game_id, check_bot(code, events))
    bots: dict[int, OnlineBot] = defaultdict(lambda: OnlineBot(code))
    hand = client.get_hand(game_id)
    while not is_over(hand):
        if hand["table"] and _is_stood_in_for(hand["table"], hand["seat"]):
            try:
                hand = client.return_to_seat(game_id)
            except Conflict:  # the stand-in has finished the game
                hand = client.get_hand(game_id)
        elif hand["turn_token"]:
            hand = _take_turn(client, bots[hand["seat"]], history.added_to(hand))
        else:
            hand = client.get_hand(game_id, wait=WAIT_SECONDS)
    game = client.get_game(game_id)
    if isinstance(code, type):
        for seat in (seat["seat"] for seat in game["seats"] if seat["player_id"] == hand["player_id"]):
            bots[seat].finished(history.added_to(client.get_hand(game_id, seat)))
    return game


def _is_stood_in_for(table: Table, seat: int) -> bool:
    return "standing_in" in table and table["standing_in"][seat]


def _take_turn(client: Api, bot: OnlineBot, hand: Hand) -> Hand:
    # Read first: the Hand is the bot's to change.
    game_id, token, version = hand["game_id"], hand["turn_token"], hand["version"]
    move = bot.play(hand)
    try:
        hand = client.make_move(game_id, move, token)["hand"]
    except Conflict:  # the turn timed out, or the game has ended
        return client.get_hand(game_id)
    except IllegalMove:
        hand = client.get_hand(game_id)
        if hand["version"] == version:  # else somebody's call, catch or resignation came first
            raise
    if hand["version"] == version:
        raise IllegalMove(did_nothing(move))
    return hand


class _History:
    """Gives a Hand the events that /v1/turns would."""

    def __init__(self, client: Api, game_id: str, wanted: str) -> None:
        self._client, self._game_id, self._wanted = client, game_id, wanted
        self._events: list[Event] = []
        self._moves: list[LoggedMove] = []

    def added_to(self, hand: Hand) -> Hand:
        if self._wanted == "none":
            return hand
        self._events += self._client.list_events(self._game_id, after=len(self._events))
        events = self._events[: hand["version"]]
        if self._wanted == "new":
            events = self._since_own_move(events, hand["seat"])
        hand["events"] = [_as_seen_by(hand["seat"], event) for event in events]
        return hand

    def _since_own_move(self, events: list[Event], seat: int) -> list[Event]:
        self._moves += self._client.list_moves(self._game_id, after=len(self._moves))
        known = self._moves[: max((event.get("number", 0) for event in events), default=0)]
        chosen = (made for made in known if made["seat"] == seat and not made["auto"])
        own = [made["number"] for made in chosen if made["move"]["type"] in TURN_MOVES]
        first = next((at for at, event in enumerate(events) if own and event.get("number") == own[-1]), 0)
        return events[first:]


def _as_seen_by(seat: int, event: Event) -> Event:
    """A player who holds several seats is sent the cards of them all."""
    event = event.copy()
    if event["type"] in ("drew", "swapped") and event["seat"] != seat:
        event.pop("cards", None)
    return event
