"""A lost game as the rows of a table: what the student's bot saw before each move, and what followed."""

from mookao.json_values import Json
from mookao.rules.replay import positions
from mookao.rules.views import show_events, show_result, show_table

MOST_ROWS = 80  # of a longer game, the first and the last half of this many are shown


def told(lost: Json) -> Json:
    """Nothing of the record is passed on but the seat's own view, so no seed and no other hand is."""
    seat, record = lost["seat"], lost["record"]
    moves, rows = record["moves"], list[Json]()
    row_of: dict[int, Json] = {}  # by the number of a move
    for referee in positions(record):
        game = referee.game
        assert game.position is not None
        if game.moves == len(moves) or game.position.exits[seat]:
            continue
        move = moves[game.moves]
        if move["seat"] == seat or not rows:
            rows.append(
                {
                    "number": move["number"],
                    "table": show_table(game),
                    "hand": game.rules.write_cards(bytes(sorted(game.position.hands[seat]))),
                    "is_fallback": bool(move["auto"]),
                    "events": [],
                }
            )
        row_of[move["number"]] = rows[-1]
    for event in show_events(game, referee.events, 1, (seat,), {}):
        if row := row_of.get(event.get("number", 0)):
            row["events"].append(event)
    left_out = max(0, len(rows) - MOST_ROWS)
    del rows[MOST_ROWS // 2 : MOST_ROWS // 2 + left_out]
    return {
        "number": lost["number"],
        "seat": seat,
        "opponent": lost["opponent"],
        "seats": len(game.seats),
        "result": show_result(game),
        "rows": rows,
        "left_out": left_out,
        "gap_after": MOST_ROWS // 2,
    }
