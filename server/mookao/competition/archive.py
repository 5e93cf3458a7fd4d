"""What the writer and the checker of a tournament's archive share. docs/tournaments.md has the format."""

import hashlib
import json
import math
from collections.abc import Iterable

from mookao.competition.standings import Standing
from mookao.rules.errors import Json
from mookao.rules.record import canonical

FORMAT = "mookao-archive"
FORMAT_VERSION = 1

_PLACES = 10_000  # an interval is widened to four decimal places, which every language writes alike


def show_standing(row: Standing) -> Json:
    """Published digests cover exactly these fields, so a new one needs a new format version."""
    tally = row.tally
    low, high = tally.interval
    return {
        "rank": row.rank,
        "entrant_id": row.entrant_id,
        "games": tally.games,
        "wins": tally.wins,
        "forfeits": tally.forfeits,
        "walkovers": tally.walkovers,
        "score": None if tally.score is None else float(tally.score),
        "interval": [math.floor(low * _PLACES) / _PLACES, math.ceil(high * _PLACES) / _PLACES],
    }


def digest_in_parts(head: Json, games: Iterable[Json]) -> str:
    """`digest_of(head | {"games": games})`, with only one game in memory at a time."""
    fields = canonical({field: value for field, value in head.items() if field != "digest"})
    before = _text({field: value for field, value in fields.items() if field < "games"} | {"games": []})
    after = _text({"games": []} | {field: value for field, value in fields.items() if field > "games"})
    digest = hashlib.sha256(before.removesuffix(b"]}"))
    for index, game in enumerate(games):
        digest.update(b"," * bool(index) + _text(canonical(game)))
    digest.update(after.removeprefix(b'{"games":['))
    return digest.hexdigest()


def _text(value: Json) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()
