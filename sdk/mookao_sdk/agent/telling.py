"""A table, what has happened at it, and its result, in a few lines."""

import json
from collections.abc import Sequence

from mookao_sdk.agent.choices import choices_in
from mookao_sdk.agent.words import SUITS
from mookao_sdk.errors import printable
from mookao_sdk.one_game import is_over
from mookao_sdk.types import Event, Game, Hand, Pending, Seat, Table

_MOST_NEWS = 12
_PLAIN_NEWS = {
    "passed": "passed",
    "skipped": "lost a turn",
    "called": "called",
    "timed_out": "ran out of time",
    "resigned": "resigned",
    "went_out": "went out",
    "stand_in_started": "got a stand-in",
    "stand_in_ended": "came back",
}
_WHY_DRAWN = {"turn": "", "no_call": " for not calling with the last card"}
_ENDS = {
    "move_limit": " It reached its limit of moves, so the fewest cards win.",
    "stalemate": " It is a stalemate: no card moved for two rounds, so the fewest cards win.",
}


def quoted(name: str | None) -> str:
    """A name is quoted, so that it never reads as a line of ours."""
    return "an erased player" if name is None else printable(json.dumps(name, ensure_ascii=False))


def is_stood_in(table: Table | None, seat: int) -> bool:
    if table is None or table["to_move"] is None or "standing_in" not in table:
        return False
    return table["standing_in"][seat] and table["active"][seat]


def tell_table(game: Game, hand: Hand, events: Sequence[Event]) -> str:
    """`game` only names the seats."""
    lines = [f"Game {hand['game_id']} ({hand['ruleset']}). You are seat {hand['seat']}."]
    table = hand["table"]
    if news := [text for event in events if (text := _tell_event(event, hand["seat"]))]:
        lines.append(f"Lately: {'; '.join(news[-_MOST_NEWS:])}.")
    if is_over(hand):
        return "\n".join([*lines, tell_result(game, hand["player_id"])])
    if table is None:
        return "\n".join([*lines, f"{tell_result(game, None)} Others join with its id. Call wait_for_turn."])
    lines += [
        f"Seats: {'; '.join(_tell_seat(seat, table, hand['seat']) for seat in game['seats'])}.",
        f"Top card: {table['top']}.{_tell_pending(table['pending'])} Draw pile: {table['draw_pile_size']}.",
        f"Your cards: {' '.join(hand['cards']) or 'none'}."
        + (f" You have just drawn {hand['drawn']}." if hand["drawn"] else ""),
    ]
    moves = [f"{number}. {choice}" for number, choice in enumerate(choices_in(hand), 1)]
    if hand["turn_token"]:
        lines.append(f"Your turn, with {hand['seconds_left']:.0f} s left. Moves:")
    else:
        lines.append(
            f"Seat {table['to_move']} is to move. Call wait_for_turn{', or first:' if moves else '.'}"
        )
    return "\n".join(lines + moves)


def tell_result(game: Game, player_id: str | None) -> str:
    result = game["result"]
    if game["status"] == "waiting":
        empty = sum(not (seat["player_id"] or seat["bot"]) for seat in game["seats"])
        return f"It waits for {empty} more to join."
    if game.get("declined_by"):
        return "Game over: the challenge was declined."
    if result is None:
        return "It is still being played." if game["status"] == "playing" else "Game over: it was aborted."
    rows, won, put_last = [], None, result.get("put_last")
    for seat in sorted(game["seats"], key=lambda seat: result["places"][seat["seat"]]):
        place, way_out = result["places"][seat["seat"]], result["exits"][seat["seat"]]
        is_mine = player_id is not None and seat["player_id"] == player_id
        won = (won or place == 1) if is_mine else won
        rows.append(
            f"place {place}: {'you' if is_mine else _name(seat)}"
            + (f" ({way_out.replace('_', ' ')})" if way_out else "")
            + (" (counts as last, since its stand-in played)" if put_last and put_last[seat["seat"]] else "")
        )
    verdict = "" if won is None else " You won!" if won else " You lost."
    return f"Game over.{_ENDS.get(result['reason'], '')}{verdict} Result: {'; '.join(rows)}."


def tell_game(game: Game, player_id: str) -> str:
    """Describes a game in one line, for a list."""
    names = ["you" if seat["player_id"] == player_id else _name(seat) for seat in game["seats"]]
    to_move = game["table"]["to_move"] if game["table"] else None
    is_due = to_move is not None and game["seats"][to_move]["player_id"] == player_id
    return f"{game['id']}: {game['ruleset']}, {'your turn' if is_due else game['status']}; {', '.join(names)}"


def _name(seat: Seat) -> str:
    if seat["bot"]:
        return f"the house bot {seat['bot']}"
    return quoted(seat["name"]) if seat["player_id"] else "an empty seat"


def _tell_seat(seat: Seat, table: Table, mine: int) -> str:
    number = seat["seat"]
    held, waits = table["hand_sizes"][number], table["waits"][number]
    state = f"{held} card{'s' * (held != 1)}" if table["active"][number] else "out"
    return (
        f"{number} is {'you' if number == mine else _name(seat)}, {state}"
        + f", turns to lose: {waits}" * bool(waits)
        + ", played by a stand-in" * is_stood_in(table, number)
    )


def _tell_pending(pending: Pending | None) -> str:
    if pending is None:
        return ""
    kind, count, value = pending["type"], pending.get("count"), pending.get("value", "")
    return {
        "draw": f" Penalty: draw {count}, unless defended.",
        "wait": f" Penalty: turns to lose: {count}, unless defended.",
        "one_card": " Only one card may be played.",
    }.get(kind, f" Demanded {kind}: {SUITS.get(value, value)}.")


def _tell_event(event: Event, mine: int) -> str | None:
    def who(seat: int | None) -> str:
        return "you" if seat == mine else f"seat {seat}"

    kind, actor = event["type"], who(event.get("seat"))
    if kind == "played":
        demand = f" and demanded {SUITS.get(value, value)}" if (value := event.get("demand")) else ""
        return f"{actor} played {' '.join(event['cards'])}{demand}{' and mooed' * bool(event.get('effect'))}"
    if kind == "drew" and event["reason"] != "deal":
        cards = " ".join(event.get("cards") or ()) or event["count"]
        return f"{actor} drew {cards}{_WHY_DRAWN.get(event['reason'], ' as a penalty')}"
    if kind == "swapped" and event["seat"] < event["with"]:
        return f"{actor} and {who(event['with'])} swapped hands"
    if kind == "caught":
        return f"{who(event['by'])} caught {actor}"
    return f"{actor} {_PLAIN_NEWS[kind]}" if kind in _PLAIN_NEWS else None
