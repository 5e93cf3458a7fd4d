"""Released keys, stored fields and tags. Code may be renamed; these may only be added to."""

from typing import get_args

import pytest

from mookao.competition.options import Options
from mookao.rules.events import EVENT_NAMES, Event
from mookao.store.clubs.state import Club, Member
from mookao.store.idempotency import IdempotentRequest
from mookao.store.keys import TOURNAMENT_PARTS, Audience, Keys, Schedule, Stream, default_pool_id, managed_by
from mookao.store.ladders.state import LadderEntrant, LadderTable
from mookao.store.players import Player
from mookao.store.tournaments import state
from mookao.store.webhooks.endpoints import Webhook
from mookao.store.webhooks.outbox import Delivery

GAME, TOURNAMENT, CLUB = "g3_" + "a" * 20, "t5_" + "b" * 20, "c2_" + "c" * 20
FIELDS = {
    Player: "id name kind created_at token_hash owner_id organiser_id last_seen_at banned interventions "
    "club_id token_replaced_at max_games followed_closely_until",
    Club: "id name creator_id invite_code created_at admin_ids members joinings is_deleted ladder_ids "
    "submissions_close_at submissions submitted_bytes host_token_hash host_token_by",
    Member: "player_id name external_id role suspended has_left number joined_at dedup_id submission_id",
    LadderEntrant: "number version player_id owner_id bot has_left former_member",
    LadderTable: "arranged_at entrants versions",
    IdempotentRequest: "fingerprint ticket expires_at status body location",
    Webhook: "id player_id partition url events key created_at disabled_reason",
    Delivery: "id type at game_id seq data status attempts next_attempt_at",
    Options: "format ruleset rules table_size rounds advance games_per_table parallel_games turn_ms "
    "max_timeouts entry auto_advance drop_after_forfeits listed rated late_entry",
    state.Tournament: "id name organiser_id options seed created_at status stage started_at ended_at "
    "expires_at digest entrants round may_pair tables_ahead games_unstarted games_arranged games_live "
    "games_counted games_voided ready chores chores_done postponed club_id clock_orders has_timeouts",
    state.Entrant: "id number ticket player_id owner_id behind bot label status left counts round_counts "
    "forfeits_in_a_row last_played_at interventions name external_id joined absences last_forfeit_at",
    state.Absence: "status left returned",
    state.Table: "entrants started live replays",
    state.Fixture: "game_id index table number entrants replaces is_live ended_at places forfeits void",
    state.Point: "at round games",
    state.Void: "reason at replay",
}


@pytest.mark.parametrize(("struct", "names"), FIELDS.items())
def test_a_struct_that_is_stored_by_name_keeps_its_names(struct, names):
    assert set(names.split()) <= set(struct.__struct_encode_fields__)


def test_events_keep_their_tags_and_names():
    names = "joined left started turn played drew swapped passed skipped called timed_out resigned caught "
    names += "reshuffled went_out finished aborted clock_stopped clock_resumed"
    tagged = {kind.__struct_config__.tag: EVENT_NAMES[kind] for kind in get_args(Event)}
    assert dict(enumerate(names.split(), 1)).items() <= tagged.items()


def test_keys_keep_their_names():
    keys = Keys("m")
    released = {
        "m:{meta}:store": keys.meta,
        "m:{meta}:totals": keys.metric_totals,
        "m:{meta}:waiters": keys.waiter_counts,
        "m:{meta}:listeners-copied": keys.listeners_copied,
        "m:bell:web": keys.channel(Audience.WEB),
        "m:bell:web:topic": keys.channel(Audience.WEB, "topic"),
        "m:bell:workers": keys.channel(Audience.WORKERS, "topic"),
        "m:{p1}:due": keys.schedule(1, Schedule.GAMES),
        "m:{p1}:slow": keys.schedule(1, Schedule.SLOW_BOTS),
        "m:{p1}:tournament-games": keys.schedule(1, Schedule.TOURNAMENT_GAMES),
        "m:{p1}:tournament-jobs": keys.schedule(1, Schedule.TOURNAMENT_JOBS),
        "m:{p1}:outboxes": keys.schedule(1, Schedule.OUTBOXES),
        "m:{p1}:slow-outboxes": keys.schedule(1, Schedule.SLOW_OUTBOXES),
        "m:{p1}:results": keys.stream(1, Stream.RESULTS),
        "m:{p1}:notices": keys.stream(1, Stream.NOTICES),
        f"m:{{p3}}:{GAME}": keys.game(GAME),
        f"m:{{p3}}:{GAME}:moves": keys.game_log(GAME, "moves"),
        "m:{p1}:turns:u_a+": keys.turns(1, managed_by("u_a")),
        "m:{p1}:live:u_a": keys.live_games(1, "u_a"),
        "m:{p1}:ended:u_a": keys.ended_games(1, "u_a"),
        "m:{u_a}:player": keys.player("u_a"),
        "m:{u_a}:managed": keys.managed_players("u_a"),
        "m:{u_a}:receipt:30468d84e8dab277614181b87c853800": keys.idempotent_request("u_a", "/v1/games", "k"),
        "m:{91c677571574a0b9e86aa371}:rate:new-games": keys.rate_counter("u_a", "new-games"),
        "m:{ratings-makao}:u_a": keys.rating("makao", "u_a"),
        f"m:{{ratings-makao}}:{GAME}": keys.rated_mark("makao", GAME),
        "m:{ratings-makao}:leaderboard": keys.leaderboard("makao"),
        "m:{pool-makao-4}:tables": keys.queue("makao", 4),
        "m:{pool-makao-4}:abc": keys.queue_choice("makao", 4, "abc"),
        f"m:{{p5}}:{TOURNAMENT}": keys.tournament(TOURNAMENT),
        f"m:{{p5}}:{TOURNAMENT}:chores": keys.tournament_part(TOURNAMENT, "chores"),
        "m:{p1}:tournaments:u_a": keys.followed_tournaments(1, "u_a"),
        "m:{p1}:organises:u_a": keys.open_tournaments(1, "u_a"),
        f"m:{{p2}}:{CLUB}": keys.club(CLUB),
        f"m:{{p2}}:{CLUB}:members": keys.club_part(CLUB, "members"),
        f"m:{{ratings-makao-{CLUB}}}:u_a": keys.rating(default_pool_id("makao", CLUB), "u_a"),
        "m:{u_a}:clubs": keys.joined_clubs("u_a"),
        "m:{u_a}:webhooks": keys.webhooks("u_a"),
        "m:{p1}:listeners": keys.listeners(1),
    }
    assert list(released.values()) == list(released)
    outbox = ("state", "deliveries", "order", "waiting", "settled")
    assert keys.outbox(1, "w_a") == [f"m:{{p1}}:w_a:{part}" for part in outbox]
    parts = {"entrants", "rounds", "tables", "fixtures", "order", "live", "voided", "ready", "chores"}
    assert parts <= set(TOURNAMENT_PARTS)
