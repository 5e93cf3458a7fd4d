"""Ended games with chosen times and results, and counting stats without the server's code."""

import json
from collections import defaultdict
from statistics import mean

import pytest

from mookao.clock import now_ms
from mookao.rules.draft import Draft
from mookao.rules.game import Seat, new_game
from mookao.service.games.lifecycle import game_id_for
from mookao.store.ids import new_dedup_id
from tests.support.games import send

DAY = 86_400_000


def ended_game(server, players, at=None, ruleset="makao", **settings):
    """A draft. The first player made it and wins it, since the others resign, from the last one on."""
    owners = [
        player.token.partition(".")[0] if "Act-As" in player.session.headers else None for player in players
    ]
    made_by = {"creator_id": players[0].id, "creator_owner_id": owners[0]}
    game_id = game_id_for(server.backend, new_dedup_id())
    draft = Draft.new(new_game(game_id, ruleset, len(players), "0", at or now_ms(), **made_by | settings))
    for number, (player, owner_id) in enumerate(zip(players, owners, strict=True)):
        draft.seat(number, Seat(player.id, owner_id=owner_id))
    for number in reversed(range(1, len(players))):
        send(draft, number, {"type": "resign"})
    return draft


def into_history(server, *drafts):
    """Returns their ids."""
    server.backend.games.add(list(drafts))
    return leave_redis(server, *(draft.game.id for draft in drafts))


def leave_redis(server, *game_ids):
    """Does what a worker would."""
    server.backend.games.move_to_history(list(game_ids))
    server.wait_for_history(*game_ids)
    return list(game_ids)


def history_ids(caller, **query):
    """Of every page."""
    found, cursor = [], None
    while True:
        page = caller.get("/v1/history", cursor=cursor, **query)
        found += [game["id"] for game in page["items"]]
        if (cursor := page["next_cursor"]) is None:
            return found


def exported(caller, **query):
    answer = caller.request("GET", "/v1/history/export", expect=200, params=query)
    return [json.loads(line) for line in answer.content.splitlines()]


def stats_of(caller, player_id="me"):
    return {one.pop("ruleset"): one for one in caller.get(f"/v1/players/{player_id}/stats")["items"]}


def recounted(records, player_id):
    """What `stats_of` must say."""
    games = defaultdict(list)
    for record in records:
        seats = [seat["seat"] for seat in record["seats"] if seat["player_id"] == player_id]
        if seats and record["status"] == "finished":
            places = record["result"]["places"]
            beaten = [
                sum(other > places[seat] for other in places) + (places.count(places[seat]) - 1) / 2
                for seat in seats
            ]
            late = sum(one["type"] == "timed_out" and one["seat"] in seats for one in record["events"])
            won = any(places[seat] == 1 for seat in seats)
            games[record["ruleset"]].append((won, mean(beaten) / (len(places) - 1), late))
    return {
        ruleset: {
            "games": len(some),
            "wins": sum(won for won, _, _ in some),
            "score": pytest.approx(mean(score for _, score, _ in some)),
            "timeouts": sum(late for _, _, late in some),
        }
        for ruleset, some in games.items()
    }
