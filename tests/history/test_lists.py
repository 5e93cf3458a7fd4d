"""`GET /v1/history`: its filters, its pages, and who may see what."""

from datetime import UTC, datetime, timedelta, timezone

import pytest

from mookao.clock import now_ms
from mookao.history import search
from mookao.history.questions import Search
from tests.support.history import DAY, ended_game, exported, history_ids, into_history, leave_redis
from tests.support.tournaments import Event


def when(at, zone=UTC):
    return (datetime.fromtimestamp(0, zone) + timedelta(milliseconds=at)).isoformat()


def test_each_filter_picks_its_games_in_the_list_and_in_the_export(site, ala, olek):
    ewa, start = site.register("Ewa"), now_ms() // DAY * DAY - 10 * DAY
    won, lost, mooed, others = into_history(
        site,
        ended_game(site, [ala, olek], start),
        ended_game(site, [ewa, ala], start + DAY),
        ended_game(site, [ala, ewa, olek], start + 2 * DAY, "mookao"),
        ended_game(site, [olek, ewa], start + 3 * DAY, creator_id=ala.id),
    )
    aborted = ala.create(seats=["me", "open"])
    ala.delete(f"/v1/games/{aborted}")
    leave_redis(site, aborted)
    warsaw = timezone(timedelta(hours=2))
    for query, expected in [
        ({}, [won, lost, mooed, others, aborted]),
        ({"player_id": "me", "ruleset": "mookao"}, [mooed]),
        ({"won": True}, [won, mooed]),
        ({"won": False}, [lost]),
        ({"opponent_id": olek.id}, [won, mooed]),
        ({"opponent_id": ewa.id, "won": True}, [mooed]),
        ({"since": when(start + DAY)[:10], "until": when(start + 3 * DAY)[:10]}, [lost, mooed]),
        ({"since": when(start + 1, warsaw), "until": when(start + DAY + 1, warsaw)}, [lost]),
        ({"since": "0001-01-01", "until": "9999-12-31", "ruleset": "mookao"}, [mooed]),
        ({"managed": True}, []),
    ]:
        assert history_ids(ala, limit=2, **query) == expected[::-1], query
        assert [record["game_id"] for record in exported(ala, **query)] == expected, query
    assert ala.get("/v1/history", won=False)["items"] == [ala.game(lost)]


def test_pages_miss_and_repeat_nothing_while_games_end_in_one_millisecond(site, ala, olek):
    at = now_ms() - DAY
    ids = into_history(site, *(ended_game(site, [ala, olek], at) for _ in range(7)))
    first = ala.get("/v1/history", limit=3)
    into_history(site, ended_game(site, [ala, olek]))
    rest = ala.get("/v1/history", cursor=first["next_cursor"])
    assert sorted(game["id"] for game in first["items"] + rest["items"]) == sorted(ids)


@pytest.mark.parametrize("oldest_first", [False, True])
def test_a_rare_filter_gives_short_pages_and_still_finds_all(site, ala, olek, monkeypatch, oldest_first):
    monkeypatch.setattr(search, "MOST_LOOKED_AT", 3)
    rulesets = ["mookao" if number in (0, 2, 3, 11) else "makao" for number in range(12)]
    drafts = [ended_game(site, [ala, olek], now_ms() - DAY + 9999 * n, r) for n, r in enumerate(rulesets)]
    ids, pages, place = into_history(site, *drafts), [], None
    while place or not pages:
        found, place = site.backend.history.find(Search(ala.id, ruleset="mookao"), place, 10, oldest_first)
        pages.append(found)
    assert [] in pages
    assert [one for page in pages for one in page] == [ids[n] for n in (0, 2, 3, 11)][
        :: 1 if oldest_first else -1
    ]


def test_an_owner_sees_its_users_games_once_each(site, ala, olek):
    kasia, tomek = ala.manage("Kasia"), ala.manage("Tomek")
    both, one, _ = into_history(
        site,
        ended_game(site, [kasia, tomek], now_ms() - DAY),
        ended_game(site, [olek, tomek]),
        ended_game(site, [ala, olek]),
    )
    assert history_ids(ala, managed=True) == [one, both]
    assert history_ids(ala, player_id=kasia.id) == history_ids(kasia) == [both]
    assert history_ids(ala, managed=True, opponent_id=olek.id) == [one]
    kasia.get("/v1/history", 403, player_id=tomek.id)


@pytest.mark.parametrize("path", ["/v1/history", "/v1/history/export"])
def test_a_stranger_gets_no_games_id(site, ala, olek, path):
    [secret] = into_history(site, ended_game(site, [ala, olek]))
    stranger, event = site.register("Stranger"), Event(site, ala)
    own = Event(site, stranger)
    site.anybody.get(path, 401)
    for query, status in [
        ({}, 200),
        ({"opponent_id": ala.id}, 200),
        ({"managed": True, "opponent_id": ala.id}, 200),
        ({"tournament_id": own.id, "player_id": ala.id}, 200),
        ({"player_id": ala.id}, 403),
        ({"tournament_id": event.id}, 403),
        ({"tournament_id": event.id, "player_id": ala.id}, 403),
        ({"tournament_id": ala.id}, 404),
        ({"tournament_id": "*"}, 404),
        ({"tournament_id": own.id, "player_id": "*"}, 404),
    ]:
        assert secret not in stranger.request("GET", path, expect=status, params=query).text


def test_a_live_game_is_in_no_list_even_if_redis_has_lost_its_end(site, duel, ala, olek, redis_server):
    game_id = duel()
    assert history_ids(ala) == exported(ala) == []
    redis, keys = redis_server.client, site.backend.db.keys
    while_live = {key: redis.dump(key) for key in redis.keys(f"*{game_id}*")}
    olek.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})
    leave_redis(site, game_id)
    redis.srem(keys.in_history(game_id), game_id)
    for key, value in while_live.items():
        redis.restore(key, 0, value)
    assert history_ids(ala) == exported(ala) == []
    ala.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})
    leave_redis(site, game_id)
    assert (history_ids(ala, won=False), history_ids(ala, won=True)) == ([game_id], [])
    assert [(one["games"], one["wins"]) for one in ala.get("/v1/players/me/stats")["items"]] == [(1, 0)]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"since": "yesterday"}, "such as 2026-09-01"),
        ({"until": "2026-02-30"}, "such as 2026-09-01"),
        ({"cursor": "9" * 40 + ".1"}, "cursor"),
        ({"ruleset": "uno"}, "ruleset"),
        ({"managed": True, "player_id": "me"}, "not both"),
        ({"opponent_id": "me"}, "another player"),
        ({"winner": "me"}, "winner"),
    ],
)
def test_a_bad_filter_is_refused_by_name(server, query, cause):
    assert cause in server.register().get("/v1/history", 422, **query)["detail"]
