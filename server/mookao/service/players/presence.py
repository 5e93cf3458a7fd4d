"""Finds whether a player who waits `while_present` is still there. Any request shows that it is."""

from mookao.clock import now_ms
from mookao.rules.draft import Draft
from mookao.service.backend import Backend
from mookao.service.players.auth import SEEN_CLOSELY_EVERY_MS
from mookao.store import players
from mookao.store.players import Player

# Half a minute, and what `last_seen_at` may lag. No long poll is as long, so one that is open counts.
ABSENT_AFTER_MS = 30_000 + SEEN_CLOSELY_EVERY_MS


def follow_closely(backend: Backend, player_id: str) -> None:
    def edit(player: Player) -> None:
        player.last_seen_at = now = now_ms()
        player.followed_closely_until = now + backend.config.start_within_ms

    players.change(backend.db, player_id, edit)


def unseat_the_absent(backend: Backend, draft: Draft) -> None:
    """Frees the seats of a waiting game whose `while_present` players have gone quiet."""
    due = {n: seat for n, seat in enumerate(draft.game.seats) if 0 < (seat.present_until or 0) <= draft.now}
    people = players.load_many(backend.db, (seat.player_id for seat in due.values()))
    for number, seat in due.items():
        player = people.get(seat.player_id or "")
        seat.present_until = ((player.last_seen_at or 0) if player else 0) + ABSENT_AFTER_MS
        if seat.present_until <= draft.now:
            draft.unseat(number)
