"""Very long games, put straight into a server's store."""

from msgspec.structs import replace

from mookao.clock import now_ms
from mookao.rules.draft import Draft
from mookao.rules.engine import legal_moves
from mookao.rules.game import Seat, new_game
from mookao.service.games.lifecycle import game_id_for
from mookao.store.ids import new_dedup_id
from mookao.store.redis.commit import encode


def long_game(server, player_ids, moves, is_over=True):
    """A draft of a Makao game with a seat for each id, in which nobody goes out."""
    rules = {"max_moves": moves if is_over else 20_000}
    game_id = game_id_for(server.backend, new_dedup_id())
    draft = Draft.new(
        new_game(game_id, "makao", len(player_ids), "0", now_ms(), rules=rules, turn_ms=86_400_000)
    )
    for number, player_id in enumerate(player_ids):
        draft.seat(number, Seat(player_id))
    game = draft.game
    for _ in range(moves):
        seat, held = game.to_move, len(game.position.hands[game.to_move])
        listed = legal_moves(game.rules, game.position, seat)
        draft.move(
            seat, next(move for move in listed if not move.cards or held - len(move.cards) >= 2), game.turn
        )
    return draft


def copy_of(server, model, **changes):
    """A draft of the same game under a new id."""
    draft = Draft.new(replace(model.game, id=game_id_for(server.backend, new_dedup_id()), **changes))
    draft.events, draft.moves = model.events, model.moves
    return draft


def store(server, model, copies=1):
    """Returns their ids. The first is the model itself."""
    drafts = [model, *(copy_of(server, model) for _ in range(copies - 1))]
    for draft in drafts:
        # One script can't push this many, so all but the last event go first.
        events, moves, draft.events, draft.moves = draft.events, draft.moves, draft.events[-1:], []
        for log, items in (("events", events[:-1]), ("moves", moves)):
            key = server.backend.db.keys.game_log(draft.game.id, log)
            server.backend.db.call("RPUSH", key, *map(encode, items))
        server.backend.games.add([draft])
        draft.events, draft.moves = events, moves
    return [draft.game.id for draft in drafts]
