"""One step of a ladder counts the games that have ended, and starts as many as it can.

A game is first arranged in the ladder, and only then made. One that a crash left unmade is forgotten.
"""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from mookao.clock import now_ms
from mookao.competition.ladder_seating import Candidate, LadderSeating, Progress
from mookao.rules.draft import Draft
from mookao.rules.game import Seat, new_game
from mookao.rules.registry import stored_options
from mookao.service import hosting
from mookao.service.backend import Backend
from mookao.service.capacity import Capacity, PlayerTaken
from mookao.service.games.house_bots import answer_inline
from mookao.service.games.lifecycle import secret_seed
from mookao.service.ladders.presence import Presence, who_is_online
from mookao.service.server_clock import LEAST_JUMP_MS
from mookao.store.errors import PlayerBarred
from mookao.store.games import lists
from mookao.store.ids import GAME, make_id_beside, new_dedup_id
from mookao.store.keys import host_of
from mookao.store.ladders import queries
from mookao.store.ladders.draft import LadderDraft, change_ladder
from mookao.store.ladders.state import Ladder, LadderEntrant, LadderTable

MADE_WITHIN_MS = 5000
_AT_ONCE = 64
_luck = random.Random()


class _Step(NamedTuple):
    games: list[Draft]
    is_quiet: bool


def step(backend: Backend, ladder_id: str) -> bool:
    """Does one step, and returns whether the ladder has nothing to do until a request changes it."""
    with suppress(PlayerTaken, PlayerBarred):
        done = change_ladder(backend.db, ladder_id, partial(_arrange, backend), by_worker=True)
        backend.games.add([game for one in done for game in one.games])
        return any(one.is_quiet for one in done)
    return False


def _arrange(backend: Backend, draft: LadderDraft) -> _Step:
    ladder, entrants = draft.ladder, queries.entrants(draft.db, draft.ladder.id)
    at_tables = (version for table in ladder.tables.values() for version in table.versions)
    progress = queries.progress(draft.db, ladder.id, {*at_tables, *(one.version.number for one in entrants)})
    for version in set(_count_ended(backend, ladder, progress)):
        draft.put_progress(version, progress[version])
    playing = Counter(version for table in ladder.tables.values() for version in table.versions)
    versions = (one.version.number for one in entrants if one.player_id)
    is_wanted = ladder.status_at(draft.now) == "running" and any(
        progress[version].games + playing[version] < ladder.games_per_version for version in versions
    )
    has_room = len(ladder.tables) < _most_tables(backend, ladder) and not backend.memory.check_nearly_full()
    games = _fill_tables(backend, draft, entrants, progress) if is_wanted and has_room else []
    return _Step(games, is_quiet=not (is_wanted or ladder.tables))


def _count_ended(backend: Backend, ladder: Ladder, progress: dict[int, Progress]) -> Iterator[int]:
    """Frees the tables of ended games, and yields the versions whose progress has changed.

    A game that is in a database which is away keeps its table, until it can be told how it ended.
    """
    found, unavailable = backend.games.load_available(ladder.tables.keys())
    for game_id, table in [pair for pair in ladder.tables.items() if pair[0] not in unavailable]:
        game = found.get(game_id)
        is_lost = game is None and abs(now_ms() - table.arranged_at) > MADE_WITHIN_MS
        if is_lost or (game and game.is_over):
            del ladder.tables[game_id]
        if game and game.ended_at and game.status == "finished":
            ladder.games_finished += 1
            for seat, version in zip(game.seats, table.versions, strict=True):
                _note_end(progress[version], seat, game.created_at, game.ended_at)
                yield version


def _note_end(progress: Progress, seat: Seat, began_at: int, ended_at: int) -> None:
    progress.games += 1
    progress.last_ended_at, progress.last_took_ms = ended_at, ended_at - began_at
    if seat.timeouts_in_a_row:
        progress.timed_out_at = ended_at


def _fill_tables(
    backend: Backend, draft: LadderDraft, entrants: list[LadderEntrant], progress: dict[int, Progress]
) -> list[Draft]:
    ladder, online = draft.ladder, who_is_online(backend, draft.ladder, entrants)
    by_number = {one.number: one for one in entrants if one.number in online}
    candidates = list(_candidates(ladder, by_number, online, progress))
    wanted = ladder.table_size, ladder.games_per_version
    seating = LadderSeating(candidates, *wanted, _host_room(backend, ladder, by_number), draft.now, _luck)
    own = {n: one.key for n, one in by_number.items() if one.player_id and not one.version.submission_id}
    capacity = Capacity(backend, ladder.id, {own[number]: online[number].max_games for number in own})
    games: list[Draft] = []
    room = min(_AT_ONCE, _most_tables(backend, ladder) - len(ladder.tables))
    while len(games) < room and (table := seating.next_table()):
        game_id, seated = (
            make_id_beside(ladder.id, GAME, new_dedup_id()),
            [by_number[c.entrant] for c in table],
        )
        if not capacity.take((one.player_id for one in seated), game_id):
            for busy in (one for one in table if not capacity.has_room(own.get(one.entrant))):
                busy.room = 0  # it plays in another ladder, or a tournament
            continue
        seating.begin(table)
        versions = [one.version.number for one in seated]
        ladder.tables[game_id] = LadderTable(draft.now, [one.number for one in seated], versions)
        for version in versions:
            draft.put_progress(version, progress[version])
        games.append(_deal(ladder, game_id, seated))
    capacity.save()
    return games


def _candidates(
    ladder: Ladder,
    entrants: dict[int, LadderEntrant],
    online: dict[int, Presence],
    progress: dict[int, Progress],
) -> Iterator[Candidate]:
    seated = Counter(number for table in ladder.tables.values() for number in table.entrants)
    playing = Counter(version for table in ladder.tables.values() for version in table.versions)
    for number, entrant in entrants.items():
        version, presence = entrant.version, online[number]
        # After a time-out it must be heard from again, however lately it was seen.
        if not presence.seen_at < progress[version.number].timed_out_at <= now_ms() + LEAST_JUMP_MS:
            yield Candidate(
                number,
                progress[version.number],
                playing[version.number],
                presence.max_games - seated[number],
                is_house=bool(entrant.bot),
                is_hosted=bool(version.submission_id),
            )


def _host_room(backend: Backend, ladder: Ladder, entrants: dict[int, LadderEntrant]) -> int:
    """Returns how many more games the club's host can take. A ladder with none always gets one."""
    host = hosting.online_host(backend, ladder.club_id)
    if host is None:
        return 0
    hosted = {number for number, one in entrants.items() if one.version.submission_id}
    has_one = any(hosted.intersection(table.entrants) for table in ladder.tables.values())
    return max(host.max_games - lists.count_live(backend.db, host_of(ladder.club_id)), not has_one)


def _most_tables(backend: Backend, ladder: Ladder) -> int:
    return min(ladder.parallel_tables, backend.config.max_live_games)


def _deal(ladder: Ladder, game_id: str, seated: list[LadderEntrant]) -> Draft:
    # A record has no field for these, and its metadata lets anyone count the standings again.
    versions = {f"version_{number}": one.version.label for number, one in enumerate(seated)}
    game = new_game(
        game_id,
        ladder.ruleset,
        len(seated),
        secret_seed(),
        now_ms(),
        rules=stored_options(ladder.ruleset, ladder.rules),
        turn_ms=ladder.turn_ms,
        game_ms=ladder.game_ms,
        first_seat=0,  # the seats rotate, so everyone starts as often
        club_id=ladder.club_id,
        ladder_id=ladder.id,
        metadata={"ladder_id": ladder.id, **versions},
    )
    draft = Draft.new(game)
    for number, one in enumerate(seated):
        seat = Seat(one.player_id, owner_id=one.owner_id, bot=one.bot, version=one.version.number)
        if one.player_id and not one.version.submission_id:  # the host times its bots itself
            seat.ms_left = ladder.game_ms
        draft.seat(number, hosting.with_host(seat, ladder.club_id, one.version.submission_id))
    answer_inline(draft)
    return draft
