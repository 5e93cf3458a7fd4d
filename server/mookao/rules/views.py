"""All that anybody is shown of a game.

Every field is named here, so nothing is visible by default. Hidden cards pass through `_if_seen` alone.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any

from mookao.json_values import Json
from mookao.rules import events as e
from mookao.rules.counting import counted_result
from mookao.rules.dice import commitment
from mookao.rules.engine import legal_moves
from mookao.rules.game import Game, LoggedEvent, LoggedMove, Seat
from mookao.rules.position import Pending, Position
from mookao.rules.ruleset import Rules
from mookao.rules.times import write_optional_time, write_time
from mookao.rules.tokens import turn_token

Names = Mapping[str, str]  # by `name_key_of` a seat; an erased player is missing

write_once = lru_cache(maxsize=16_384)(Rules.write_move)  # Callers share a result, so none may change it.


_SECRET = (e.Drew, e.Swapped)  # the events that `_if_seen` takes


def show_game(game: Game, names: Names, now: int = 0) -> Json:
    """`now` matters only while the clock is stopped."""
    settings = game.settings
    return {
        "id": game.id,
        "ruleset": settings.ruleset,
        "rules": dict(game.rules.options),
        "status": game.status,
        "seats": [
            _show_seat(number, seat, names)
            | {"kept_for": settings.kept_seats.get(number), "hosted": bool(seat.host_id)}
            | {"standing_in": seat.standing_in}
            for number, seat in enumerate(game.seats)
        ],
        "version": game.version,
        "table": show_table(game, now),
        "result": show_result(game),
        "commitment": None if settings.fixed_deal else commitment(settings.seed),
        "fixed_deal": settings.fixed_deal,
        "rated": settings.rated,
        "tournament_id": settings.tournament_id,
        "club_id": settings.club_id,
        "ladder_id": settings.ladder_id,
        "pool_id": settings.pool_id,
        "stand_in": settings.stand_in,
        "declined_by": game.declined_by,
        "metadata": dict(settings.metadata),
        "creator_id": settings.creator_id,
        "turn_seconds": settings.turn_ms / 1000,
        "game_seconds": settings.game_seconds,
        "max_timeouts": settings.max_timeouts,
        "pace_ms": settings.pace_ms,
        "listed": settings.listed,
        "first_seat": settings.first_seat,
        "needs_join_code": settings.join_code is not None,
        "created_at": write_time(game.created_at),
        "started_at": write_optional_time(game.started_at),
        "ended_at": write_optional_time(game.ended_at),
        "expires_at": write_optional_time(game.expires_at),
        "next_game_id": game.next_game_id,
        "digest": game.digest,
    }


def show_table(game: Game, now: int = 0) -> Json | None:
    position = game.position
    if position is None:
        return None
    table = show_position(game.rules, position)
    table["deadline"] = None if position.end else write_time(game.deadline_as_of(now))
    table["clock_stopped"] = bool(game.clock_stopped_at) and not position.end
    if game.settings.stand_in:
        table["standing_in"] = [seat.standing_in for seat in game.seats]
    return table


def show_position(rules: Rules, position: Position) -> Json:
    """A Table without its clock and its stand-ins."""
    discards = rules.write_cards(position.pile)
    table: Json = {
        "top": discards.pop(),
        "discards": discards,
        "draw_pile_size": len(position.draw_pile),
        "hand_sizes": list(map(len, position.hands)),
        "active": [way_out is None for way_out in position.exits],
        "waits": position.waits[:],
        "to_move": None if position.end else position.to_move,
        "has_drawn": position.drawn is not None,
        "catchable": position.catchable,
        "pending": _show_pending(position.pending),
    }
    if position.idle_moves:
        table["idle_moves"] = list(position.idle_moves)
    if "went_out" in position.exits and not position.end:
        gone = (seat for seat, way_out in enumerate(position.exits) if way_out == "went_out")
        table["went_out"] = sorted(gone, key=position.places.__getitem__)
    return table


def show_result(game: Game) -> Json | None:
    position = game.position
    if position is None or game.status != "finished":
        return None
    result: Json = {"places": position.places[:], "exits": position.exits[:], "reason": position.end}
    if game.settings.stand_in:
        result["counted_places"], _, result["put_last"] = counted_result(game)
        result["stand_in_moves"] = [seat.stand_in_moves for seat in game.seats]
    return result


def show_hand(game: Game, seat: int, now: int, read_only: bool = False) -> Json:
    """A `read_only` Hand, for one that is only sent, shares its rules and listed moves, which saves 5 µs."""
    rules, position, settings = game.rules, game.position, game.settings
    moves = legal_moves(rules, position, seat) if position else []
    is_to_move = game.to_move == seat
    drawn = position.drawn if position and is_to_move else None
    return {
        "game_id": game.id,
        "ruleset": settings.ruleset,
        "rules": rules.options if read_only else dict(rules.options),
        "status": game.status,
        "version": game.version,
        "seat": seat,
        "player_id": game.seats[seat].player_id,
        "tournament_id": settings.tournament_id,
        "club_id": settings.club_id,
        "ladder_id": settings.ladder_id,
        "metadata": dict(settings.metadata),
        "cards": rules.write_cards(position.hands[seat]) if position else [],
        "drawn": None if drawn is None else rules.card_names[drawn],
        "table": show_table(game, now),
        "result": show_result(game),
        "turn_token": turn_token(game, game.turn, seat) if is_to_move else None,
        "seconds_left": max(0, game.deadline - (game.clock_stopped_at or now)) / 1000 if is_to_move else None,
        "legal_moves": list(map(write_once, repeat(rules), moves)) if read_only else rules.write_moves(moves),
    }


def show_moves(game: Game, moves: Iterable[LoggedMove], first_number: int) -> list[Json]:
    write_move = game.rules.write_move
    return [
        {"number": number, "seat": m.seat, "move": write_move(m.move), "auto": m.auto, "at": write_time(m.at)}
        for number, m in enumerate(moves, first_number)
    ]


def show_events(
    game: Game, events: Iterable[LoggedEvent], first_seq: int, seen: Container[int], names: Names
) -> list[Json]:
    """`seen` holds the seats whose cards the viewer may see."""
    shown = []
    for seq, logged in enumerate(events, first_seq):
        event = {"seq": seq, **_show_event(game, logged, seen, names), "at": write_time(logged.at)}
        if logged.number is not None:
            event["number"] = logged.number
        shown.append(event)
    return shown


def show_hand_events(
    game: Game, latest: Sequence[LoggedEvent], seat: int, wanted: str, names: Names
) -> list[Json]:
    """A Hand's "new" or "all" events, as far as the game's `latest` reach back."""
    before = game.version - len(latest)
    skipped = max(0, game.seats[seat].last_move_seq - 1 - before) if wanted == "new" else 0
    return show_events(game, latest[skipped:], before + skipped + 1, (seat,), names)


def players_named_in(events: Iterable[LoggedEvent]) -> set[str | None]:
    """None stands for a house bot."""
    return {logged.event.player_id for logged in events if isinstance(logged.event, e.Joined | e.Left)}


def seats_with_secrets(events: Iterable[LoggedEvent]) -> set[int]:
    """The seats that see more of these events than a spectator does."""
    return {logged.event.seat for logged in events if isinstance(logged.event, _SECRET)}


def name_key_of(seat: int, player_id: str | None) -> str:
    """A player's id, or the seat of a house bot, which a tournament may rename after the game was dealt."""
    return player_id or f"seat {seat}"


def _show_event(game: Game, logged: LoggedEvent, seen: Container[int], names: Names) -> Json:
    match event := logged.event:
        case e.Turn():
            return {
                "type": "turn",
                "seat": event.seat,
                "deadline": write_time(logged.at + event.ms_left),
                "pending": _show_pending(event.pending),
                "waits": event.waits[:],
                "catchable": event.catchable,
                "has_drawn": event.has_drawn,
            }
        case e.Played():
            cards = game.rules.write_cards(event.cards)
            declared = {"demand": event.demand, "effect": event.effect, "target": event.target}
            return {"type": "played", "seat": event.seat, "cards": cards, **declared}
        case e.Drew():
            return {"type": "drew", "seat": event.seat, "reason": event.reason, **_if_seen(game, event, seen)}
        case e.Swapped():
            return {"type": "swapped", "seat": event.seat, "with": event.other, **_if_seen(game, event, seen)}
        case e.Joined() | e.Left():
            return {"type": e.EVENT_NAMES[type(event)], **_show_seat(event.seat, event, names)}
        case e.Started():
            *discards, top = game.rules.write_cards(event.pile)
            return {
                "type": "started",
                "top": top,
                "discards": discards,
                "draw_pile_size": event.draw_pile_size,
            }
        case e.Caught():
            return {"type": "caught", "seat": event.seat, "by": event.by}
        case e.Reshuffled():
            return {"type": "reshuffled", "count": event.count}
        case e.WentOut():
            return {"type": "went_out", "seat": event.seat, "place": event.place, "cheered": event.cheered}
        case e.Finished() | e.Aborted():
            return {"type": game.status, "result": show_result(game), "table": show_table(game)}
        case _:
            return {"type": e.EVENT_NAMES[type(event)], "seat": event.seat}


def _if_seen(game: Game, event: e.Drew | e.Swapped, seen: Container[int]) -> dict[str, Any]:
    if event.seat in seen:
        return {"count": len(event.cards), "cards": game.rules.write_cards(event.cards)}
    return {"count": len(event.cards)}


def _show_seat(number: int, seat: Seat | e.Joined | e.Left, names: Names) -> Json:
    name = names.get(name_key_of(number, seat.player_id)) or seat.label or seat.bot
    return {"seat": number, "name": name, "player_id": seat.player_id, "bot": seat.bot}


def _show_pending(pending: Pending | None) -> Json | None:
    if pending is None:
        return None
    shown: Json = {"type": pending.type}
    if pending.count:
        shown["count"] = pending.count
    if pending.value:
        shown["value"] = pending.value
    if pending.by is not None:
        shown["by"] = pending.by
    return shown
