"""Working out a ladder's figures from the sums in the database. A worker does, and no request."""

import time

from mookao.clock import now_ms
from mookao.service.backend import Backend, need_database
from mookao.store.ladders import queries
from mookao.store.ladders.draft import save_figures
from mookao.store.ladders.state import Figures

MOST_FITTED = 2000  # versions. Older ones keep the rating that they last had.
_ANCHOR = 1  # the first house bot's version
_REST = 10  # times as long as the last fit took


def refresh(backend: Backend, ladder_id: str) -> int | None:
    """Returns when to try again, if it isn't done."""
    # Imported here, since numpy is slow to load and most servers have no ladder.
    from mookao.competition.bradley_terry import fit_pairs

    db, began = backend.db, time.thread_time()
    next_fit, stored = queries.next_fit(db, ladder_id), queries.load(db, ladder_id)
    if next_fit is None or stored is None:
        return None
    if next_fit.value > now_ms():
        return next_fit.value
    current = {entrant.version.number for entrant in queries.entrants(db, ladder_id)}
    sums = need_database(backend).ladder_sums(ladder_id, current, MOST_FITTED)
    before = queries.figures(db, ladder_id, sums.versions)
    pairs = [(pair.version, pair.opponent, pair.games, pair.points / 2) for pair in sums.pairs]
    ratings = fit_pairs(pairs, stored.value.table_size, _ANCHOR if stored.value.house_bots else None)
    changed = {}
    for number, own in sums.versions.items():
        figures = Figures(*own, before[number].rating, before[number].interval)
        if fitted := ratings.get(number):
            low, high = fitted.interval
            figures.rating, figures.interval = round(fitted.rating, 1), (round(low, 1), round(high, 1))
        if figures != before[number]:
            changed[number] = figures
    rest_ms = round((time.thread_time() - began) * 1000 * _REST)
    return None if save_figures(db, ladder_id, next_fit.revision, changed, now_ms() + rest_ms) else now_ms()
