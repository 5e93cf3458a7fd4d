"""A worker works out a ladder's figures from the sums in the database, so that no request has to."""

import time

from msgspec.structs import replace

from mookao.clock import now_ms
from mookao.service.backend import Backend, need_database
from mookao.service.games.live import has_ended_games_in_redis, live_game_ids
from mookao.store.ladders import queries
from mookao.store.ladders.draft import LadderDraft, change_ladder, save_figures
from mookao.store.ladders.state import Ladder

MOST_FITTED = 2000  # versions. Older ones keep the rating that they last had.
_ANCHOR = 1  # the first house bot's version
_REST = 10  # times as long as the last fit took
_LONGEST_REST_MS = 30_000
_LOOK_AGAIN_MS = 500


def bring_up_to_date(backend: Backend, ladder: Ladder) -> int | None:
    """Rates a ladder, and makes a finished one final once it has every game. Returns when it is next due."""

    def make_final(draft: LadderDraft) -> bool:
        if draft.ladder == ladder:  # else it may have run again meanwhile
            draft.ladder.final_at = draft.now
        return draft.ladder.final_at is not None

    if ladder.final_at:
        return None
    if ladder.status_at(now_ms()) != "finished":
        return refresh(backend, ladder.id) or ladder.ends_at
    has_all_games = _has_all_games(backend, ladder)  # first, so that the fit sees them
    if not_before := refresh(backend, ladder.id):
        return not_before
    is_final = has_all_games and any(change_ladder(backend.db, ladder.id, make_final, by_worker=True))
    return None if is_final else now_ms() + _LOOK_AGAIN_MS


def refresh(backend: Backend, ladder_id: str) -> int | None:
    """Fits a ladder's ratings again. Returns when to try again, if that couldn't be done now."""
    # Imported here, since numpy is slow to load and most servers have no ladder.
    from mookao.competition.bradley_terry import fit_pairs

    db, began = backend.db, time.thread_time()
    next_fit, stored = queries.next_fit(db, ladder_id), queries.load(db, ladder_id)
    if next_fit is None or stored is None:
        return None
    if 0 < next_fit.value - now_ms() <= _LONGEST_REST_MS:  # with more, the clock was put back
        return next_fit.value
    current = {entrant.version.number for entrant in queries.entrants(db, ladder_id)}
    sums = need_database(backend).ladder_sums(ladder_id, current, MOST_FITTED)
    before = queries.figures(db, ladder_id, sums.versions)
    pairs = [(pair.version, pair.opponent, pair.games, pair.points / 2) for pair in sums.pairs]
    ratings = fit_pairs(pairs, stored.value.table_size, _ANCHOR if stored.value.house_bots else None)
    changed = {}
    for number, own in sums.versions.items():
        figures = replace(before[number], **own._asdict())
        if fitted := ratings.get(number):
            low, high = fitted.interval
            figures.rating, figures.interval = round(fitted.rating, 1), (round(low, 1), round(high, 1))
        if figures != before[number]:
            changed[number] = figures
    rest_ms = min(_LONGEST_REST_MS, round((time.thread_time() - began) * 1000 * _REST))
    return (
        None if save_figures(db, stored.value, next_fit.revision, changed, now_ms() + rest_ms) else now_ms()
    )


def _has_all_games(backend: Backend, ladder: Ladder) -> bool:
    """Says whether every game of the ladder has ended, and is in the database's sums."""
    if ladder.tables or backend.games.load_many(live_game_ids(backend, ladder.id), live_only=True):
        return False
    return not has_ended_games_in_redis(backend, ladder.id)
