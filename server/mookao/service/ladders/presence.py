"""Finds which of a ladder's entrants could take a seat now."""

from collections.abc import Sequence
from typing import NamedTuple

from mookao.clock import now_ms
from mookao.service import hosting
from mookao.service.backend import Backend
from mookao.store import players
from mookao.store.clubs import queries as clubs
from mookao.store.keys import managed_by
from mookao.store.ladders.state import Ladder, LadderEntrant

_ONLINE_FOR_MS = 3000  # after it last asked for turns. Looking at a page doesn't count.


class Presence(NamedTuple):
    max_games: int
    seen_at: int


def who_is_online(backend: Backend, ladder: Ladder, entrants: Sequence[LadderEntrant]) -> dict[int, Presence]:
    """Returns those who can be seated: not suspended or banned, and self-run only where that is allowed."""
    db, now, host = backend.db, now_ms(), hosting.online_host(backend, ladder.club_id)
    ready, club = host.ready if host else {}, clubs.load(db, ladder.club_id)
    seen = backend.online.last_seen([name for one in entrants for name in _asked_for_by(one)])
    seen_at = {one.number: max(map(seen.__getitem__, _asked_for_by(one)), default=now) for one in entrants}
    there = [
        one
        for one in entrants
        if one.player_id
        and abs(now - seen_at[one.number]) < _ONLINE_FOR_MS
        and (one.version.submission_id in ready if one.version.submission_id else not ladder.hosted_only)
    ]
    members = clubs.members(db, ladder.club_id, (one.key for one in there))
    people = players.load_many(db, (who for one in there for who in (one.player_id, one.owner_id)))
    banned = {player.id for player in people.values() if player.banned}
    found = {
        one.number: Presence(ladder.parallel_tables * ladder.table_size, now) for one in entrants if one.bot
    }
    for one in there:
        member, player, submission_id = members.get(one.key), people.get(one.key), one.version.submission_id
        may_play = member and member.may_play and banned.isdisjoint((one.player_id, one.owner_id))
        if not (club and member and player and may_play and member.submission_id == submission_id):
            continue
        if submission_id or not club.value.is_closed_to(member, now):
            most = ready[submission_id] if submission_id else player.max_games or 1
            found[one.number] = Presence(most, seen_at[one.number])
    return found


def _asked_for_by(entrant: LadderEntrant) -> list[str]:
    """Returns who may ask for an entrant's turns: nobody, if it is a house bot or is hosted."""
    if entrant.player_id is None or entrant.version.submission_id:
        return []
    return [entrant.player_id, managed_by(entrant.owner_id)] if entrant.owner_id else [entrant.player_id]
