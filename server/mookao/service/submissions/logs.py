"""Stores and reads what a hosted bot printed in each game, and its faults there."""

import zlib
from collections.abc import Sequence

from mookao.json_values import Json
from mookao.service import hosting, membership
from mookao.service.backend import Backend, need_database
from mookao.service.caller import Caller
from mookao.service.games.hands import own_seat, seat_at
from mookao.service.games.lookup import load_game, not_over
from mookao.service.problems import Problem, forbidden
from mookao.store.clubs import queries
from mookao.store.files import StoredFile

LOGS_KEPT = 5000  # of each member


def store(backend: Backend, host: Caller, club_id: str, logs: Sequence[Json]) -> Json:
    """Stores only the logs of games that are over, so that an admin sees no cards in one."""
    hosting.check_host(host, club_id)
    games = backend.games.load_many({log["game_id"] for log in logs})
    authors = {
        (game.id, number): seat.player_id or ""
        for game in games.values()
        for number, seat in enumerate(game.seats)
        if game.is_over and seat.host_id == host.id
    }
    members, kept, refused = queries.members(backend.db, club_id, authors.values()), [], []
    for log in logs:
        if (author := authors.get((log["game_id"], log["seat"]), "")) in members:
            kept.append(
                StoredFile(log["game_id"], "game-log", author, club_id, zlib.compress(log["text"].encode()))
            )
        else:
            refused.append(log["game_id"])
    need_database(backend).files.add(kept, keep=LOGS_KEPT)
    return {"refused": refused}


def read(backend: Backend, caller: Caller, game_id: str, number: int | None) -> Json:
    files, game = need_database(backend).files, load_game(backend, game_id)
    number = own_seat(game, caller) if number is None else number
    seat = seat_at(game, number)
    if seat.player_id != caller.id and not membership.is_admin(backend, game.settings.club_id, caller):
        raise forbidden("A bot's log is only for its author and the club's admins.")
    if seat.submission_id is None:
        raise Problem(404, "not_found", f"No host played seat {number}, so the server has no log of it.")
    if not game.is_over:
        raise not_over("Its bots' logs come at its end.")
    packed = files.read("game-log", [game.id], seat.player_id).get(game.id)
    text = zlib.decompress(packed).decode() if packed else ""
    return {"game_id": game.id, "seat": number, "submission_id": seat.submission_id, "text": text}
