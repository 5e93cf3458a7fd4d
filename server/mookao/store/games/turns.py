"""Reads a player's turns and ended games with one script for each partition."""

from typing import NamedTuple

from mookao.pacing import paced
from mookao.store.games.lists import MARKS, Bookmarks, entry_order
from mookao.store.redis.connection import Word
from mookao.store.redis.db import Db, Run, Script

_MOST_DOCUMENTS = 256  # from one script
_LEAST_DOCUMENTS = 16

# In an index of turns, this marks a game in which a stand-in plays for the holder. It sorts last.
STOOD_IN = 2**52

_READ = Script(
    """
-- KEYS: for each holder, its index of turns and its list of ended games.
-- ARGV: what a game's key has before its id; the most documents; the last place to read in an index; the most
--   ended games; then for each holder, the ended game to go on from, or nothing to read none.
-- Returns the time, and then four words for each game: the holder's number, which is negative for a turn; the
--   turn's deadline or the ended game's entry; its id; and its document, if that could be had.
local found, documents = redis.call('TIME'), tonumber(ARGV[2])
local function add(holder, place, id)
  -- The game's key isn't among KEYS, and a slot that is being migrated may refuse it.
  local document = documents > 0 and redis.pcall('GET', ARGV[1] .. id)
  local at = #found
  found[at + 1], found[at + 2], found[at + 3] = holder, place, id
  found[at + 4], documents = type(document) == 'string' and document, documents - 1
end
for holder = 1, #KEYS / 2 do
  local turns, from = redis.call('ZRANGE', KEYS[2 * holder - 1], '0', ARGV[3], 'WITHSCORES'), ARGV[4 + holder]
  for i = 1, #turns, 2 do add(-holder, turns[i + 1], turns[i]) end
  if from then
    for _, entry in ipairs(redis.call('XRANGE', KEYS[2 * holder], from, '+', 'COUNT', ARGV[4])) do
      add(holder, entry[1], entry[2][2])
    end
  end
end
return found
"""
)


class EndedEntry(NamedTuple):
    list_name: str  # as in Bookmarks
    entry: str
    game_id: str

    @property
    def is_for_managed(self) -> bool:
        return self.list_name.endswith("+")


class StoredTurns(NamedTuple):
    to_move: list[str]  # games, most urgent first
    stood_in: set[str]  # games in which a stand-in plays for one of the holders
    ended: list[EndedEntry]  # oldest first
    documents: dict[str, bytes]  # by id, for most of these games
    read_at: dict[int, int]  # by partition, as `News.stored_at`


def read_turns(
    db: Db, holders: list[str], bookmarks: Bookmarks | None, most_turns: int, most_ended: int
) -> StoredTurns:
    """Reads the most urgent turns and, if there are bookmarks, the first ended games after them."""
    keys, partitions = db.keys, db.partitions
    # Each partition has about its share of those that will be wanted.
    most_documents = min(_MOST_DOCUMENTS, max(_LEAST_DOCUMENTS, 2 * most_turns // len(partitions)))
    runs: list[Run] = []
    for p in partitions:
        lists = [key for holder in holders for key in (keys.turns(p, holder), keys.ended_games(p, holder))]
        args: list[Word] = [keys.in_partition(p, ""), most_documents, max(0, most_turns - 1), most_ended]
        if bookmarks is not None:
            args += [f"({bookmarks.get(f'{p}{mark}', '0-0')}" for mark in MARKS[: len(holders)]]
        runs.append((_READ, lists, args))
    turns, ended, documents, read_at = [], [], {}, {}
    for partition, words in enumerate(db.runs(runs)):
        read_at[partition] = int(words[0]) * 1_000_000 + int(words[1])
        for at in paced(range(2, len(words), 4)):
            holder, place, game_id, document = words[at : at + 4]
            game_id = game_id.decode()
            if holder < 0:
                turns.append((float(place), game_id))
            else:
                entry = EndedEntry(f"{partition}{MARKS[holder - 1]}", place.decode(), game_id)
                ended.append((entry_order(place), entry))
            if document:
                documents[game_id] = document
    return StoredTurns(
        [game_id for deadline, game_id in sorted(turns)[:most_turns] if deadline != STOOD_IN],
        {game_id for deadline, game_id in turns if deadline == STOOD_IN},
        [entry for _, entry in sorted(ended)[:most_ended]],
        documents,
        read_at,
    )
