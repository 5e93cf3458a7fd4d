"""No game is written twice, and a cached copy that is out of date is never believed."""

import secrets

import pytest

from mookao.config import Config
from mookao.rules.draft import Draft
from mookao.rules.errors import IllegalMove
from mookao.rules.game import Seat, new_game
from mookao.rules.move import DRAW, RESIGN
from mookao.store.games.cache import GameCache
from mookao.store.games.repository import GameRepository
from mookao.store.games.writer import GameWriter
from mookao.store.ids import make_game_id
from mookao.store.redis.commit import NEW

GAME_ID = make_game_id("a", 1)


def repository(db, cache_size=100):
    """Each stands for another process."""
    return GameRepository(db, Config(), cache_size, on_commit=lambda drafts: None)


def seated(game_id, seats=2, revision=NEW):
    draft = Draft(new_game(game_id, "makao", seats, "seed", 0, first_seat=0), revision, 0)
    for number in range(seats):
        draft.seat(number, Seat(secrets.token_hex(4), owner_id=secrets.token_hex(4)))
    return draft


def test_of_two_drafts_of_one_game_in_a_commit_only_the_first_is_written(db):
    game_id = make_game_id("a", 1)
    first, second, other = seated(game_id), seated(game_id), seated(make_game_id("b", 1))
    assert GameWriter(db, Config(), GameCache(0)).commit([first, second, other]) == {second: None}
    assert repository(db).load(game_id) == first.game
    assert repository(db).read_events([(game_id, 1, 100)]) == [first.events]


def test_more_games_and_players_than_one_script_could_name_are_all_written(db):
    drafts = [seated(make_game_id(str(number), 1), 32) for number in range(300)]
    assert GameWriter(db, Config(), GameCache(0)).commit(drafts) == {}
    loaded = repository(db).change_many(
        [draft.game.id for draft in drafts], lambda now: (now.game, now.revision)
    )
    assert list(loaded.values()) == [(draft.game, draft.revision) for draft in drafts]


def draw(draft):
    draft.move(0, DRAW)
    return draft.game.moves


@pytest.mark.parametrize(("cache_size", "sent"), [(100, ["EVALSHA"]), (0, ["MGET", "EVALSHA"])])
def test_a_game_that_this_process_wrote_last_is_changed_without_being_read(db, monkeypatch, cache_size, sent):
    games, seen, exchange = repository(db, cache_size), [], db._exchange
    games.add([seated(GAME_ID)])
    monkeypatch.setattr(db, "_exchange", lambda commands: seen.append(commands[0][0]) or exchange(commands))
    assert games.change_many([GAME_ID], draw) == {GAME_ID: 1}
    assert seen == sent


def count_moves(draft):
    return draft.game.moves


def refuse_at_first(draft):
    if not draft.game.moves:
        draft.abort()  # half done, and never to be written
        raise IllegalMove("cannot_pass", "Not yet.")
    return draft.game.moves


def resign(draft):
    draft.move(1, RESIGN)
    return draft.game.moves


@pytest.mark.parametrize(("judge", "moves"), [(count_moves, 1), (refuse_at_first, 1), (resign, 2)])
def test_a_verdict_on_a_copy_that_is_out_of_date_is_reached_again(db, judge, moves):
    here, elsewhere = repository(db), repository(db)
    here.add([seated(GAME_ID, 3)])
    elsewhere.change_many([GAME_ID], draw)
    assert here.change_many([GAME_ID], judge) == {GAME_ID: moves}
    game = elsewhere.load(GAME_ID)
    assert (game.status, game.moves, len(here.read_moves(GAME_ID, 1, 9))) == ("playing", moves, moves)


def test_a_refusal_that_still_stands_is_raised_and_spoils_no_copy(db):
    games = repository(db)
    games.add([seated(GAME_ID)])
    with pytest.raises(IllegalMove):
        games.change_many([GAME_ID], refuse_at_first)
    games.load(GAME_ID).status = "changed by its reader"
    assert games.change_many([GAME_ID], draw) == {GAME_ID: 1}
    assert games.load(GAME_ID).status == "playing"


def test_a_cached_game_that_has_gone_from_redis_is_not_brought_back(db):
    games = repository(db)
    games.add([seated(GAME_ID)])
    db.call("DEL", db.keys.game(GAME_ID))
    assert (games.change_many([GAME_ID], draw), games.load(GAME_ID)) == ({}, None)
