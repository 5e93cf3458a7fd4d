"""Cards, tables, moves and events as a person reads them in a terminal. All of it works from JSON views."""

from collections.abc import Iterable, Sequence
from itertools import compress

from rich.text import Text

from mookao.cli.terminal import printable
from mookao.json_values import Json
from mookao.rules.ruleset import Rules

_STYLES = {"blue": "bright_blue"}  # plain blue is too dark on black
_PLAIN_EVENTS = {
    "passed": "passes",
    "skipped": "loses a turn",
    "called": "calls: one card left",
    "timed_out": "runs out of time",
    "stand_in_started": "is away, and a stand-in plays",
    "stand_in_ended": "is back",
    "resigned": "resigns",
}
_WHY_DRAWN = {
    "penalty": " as a penalty",
    "caught": " for not calling",
    "no_call": " for not calling with the last card",
}
_ENDS = {"resigned": " by resignation", "move_limit": " at the move limit", "stalemate": " in a stalemate"}


def seat_labels(names: Iterable[object]) -> list[str]:
    return [f"{printable(name)[:64]} ({seat})" if name else f"Seat {seat}" for seat, name in enumerate(names)]


def cards_text(rules: Rules, cards: Iterable[str]) -> Text:
    def style(card: str) -> str:
        colour = rules.colour_of(card) or ""
        return f"bold {_STYLES.get(colour, colour)}"

    return Text(" ").join(Text(card, style(card)) for card in cards)


def move_text(rules: Rules, move: Json) -> Text:
    """Writes a move in the words that `mookao play` reads."""
    if move["type"] != "play":
        return Text(move["type"])
    text = cards_text(rules, move["cards"])
    if move.get("moo"):
        text.append(" moo")
    for field in ("demand", "target"):
        if field in move:
            text.append(f" {field} {move[field]}")
    return text


def event_lines(rules: Rules, events: Iterable[Json], labels: Sequence[str]) -> list[Text]:
    lines = []
    for event in events:
        if event["type"] == "finished":
            places = sorted(zip(event["result"]["places"], labels, strict=True))
            order = ", ".join(f"{place}. {label}" for place, label in places)
            lines.append(Text(f"The game ends{_ENDS.get(event['result']['reason'], '')}: {order}", "bold"))
            put_last = compress(labels, event["result"].get("put_last", ()))
            lines += (Text(f"{label} counts as last, because of its stand-in's moves.") for label in put_last)
        elif event["type"] == "aborted":
            lines.append(Text("The game is aborted.", "bold"))
        elif event["type"] == "reshuffled":
            lines.append(Text(f"The discards are shuffled into a draw pile of {event['count']}."))
        elif deed := _deed(rules, event, labels):
            lines.append(Text.assemble(labels[event["seat"]], " ", *deed))
    return lines


def table_lines(rules: Rules, table: Json, labels: Sequence[str], hands: dict[int, list[str]]) -> list[Text]:
    """`hands` holds the cards of the seats that are open to the viewer."""
    pending = f"   Pending: {_pending(rules, table['pending'])}" if table["pending"] else ""
    lines = [
        Text.assemble(
            "  Top: ", cards_text(rules, [table["top"]]), f"   Draw pile: {table['draw_pile_size']}{pending}"
        )
    ]
    for seat, size in enumerate(table["hand_sizes"]):
        notes = [_count(size) if table["active"][seat] else "out"]
        if table["waits"][seat]:
            notes.append(f"waits {table['waits'][seat]}")
        if "standing_in" in table and table["standing_in"][seat] and table["active"][seat]:
            notes.append("stand-in")
        if table["catchable"] == seat:
            notes.append("has not called")
        line = Text(f"{'>' if table['to_move'] == seat else ' '} {labels[seat]}: {', '.join(notes)}")
        if hands.get(seat):
            line.append("  ").append(cards_text(rules, sorted(hands[seat])))
        lines.append(line)
    return lines


def _deed(rules: Rules, event: Json, labels: Sequence[str]) -> list[str | Text]:
    kind = event["type"]
    seen: list[str | Text] = [": ", cards_text(rules, event["cards"])] if event.get("cards") else []
    if kind == "played":
        demand = f" and demands {rules.vocabulary.demands[event['demand']]}" if event["demand"] else ""
        return ["plays ", cards_text(rules, event["cards"]), demand, " and moos" if event["effect"] else ""]
    if kind == "drew" and event["reason"] != "deal":
        return [f"draws {_count(event['count'])}{_WHY_DRAWN.get(event['reason'], '')}", *seen]
    if kind == "swapped":
        return [f"gets {_count(event['count'])} from {labels[event['with']]}", *seen]
    if kind == "caught":
        return [f"is caught by {labels[event['by']]}"]
    if kind == "went_out":
        return [f"goes out in place {event['place']}{', cheering' if event['cheered'] else ''}"]
    return [_PLAIN_EVENTS[kind]] if kind in _PLAIN_EVENTS else []


def _pending(rules: Rules, pending: Json) -> str:
    kind = rules.vocabulary.pending_types[pending["type"]]
    if "value" in pending:
        return f"{kind} {rules.vocabulary.demands[pending['value']]}"
    return f"{kind} {pending['count']}" if "count" in pending else kind


def _count(cards: int) -> str:
    return "1 card" if cards == 1 else f"{cards} cards"
