from mookao.clock import now_ms
from mookao.rules.times import write_time
from mookao.store.games.ended import WholeGame
from tests.support.clubs import Club
from tests.support.history import DAY, ended_game, exported, into_history, recounted, stats_of


def test_stats_count_places_by_ruleset(site, ala, olek):
    ewa = site.register("Ewa")
    assert stats_of(ala) == {}
    tables = ([ala, olek], [olek, ala, ewa], [olek, ewa, ala], [ala, ala])
    into_history(
        site, *(ended_game(site, one) for one in tables), ended_game(site, [olek, ala], None, "mookao")
    )
    assert stats_of(ala) == {
        "makao": {"games": 4, "wins": 2, "score": 0.5, "timeouts": 0},
        "mookao": {"games": 1, "wins": 0, "score": 0, "timeouts": 0},
    }


def test_stats_of_real_games_equal_a_recount(any_server):
    ala = any_server.register("Ala")
    played = [
        ala.create(ruleset, ["me", "bot:greedy", "me"], rules={"max_moves": 9})
        for ruleset in ("makao", "mookao")
    ]
    for game_id in played:
        ala.play_out(game_id)
    abandoned = ala.create(seats=["me", "me"], turn_seconds=0.1, max_timeouts=2)
    watched = ala.create(seats=["bot:greedy", "bot:random"], rules={"max_moves": 9})
    aborted = ala.create(seats=["me", "me"])
    ala.delete(f"/v1/games/{aborted}")
    any_server.wait_for_history(*played, abandoned, watched, aborted)
    stats = stats_of(ala)
    assert stats == recounted(exported(ala), ala.id)
    assert (stats["makao"]["games"], stats["makao"]["timeouts"]) == (2, 3)


def test_a_game_that_is_added_again_counts_once(site, ala, olek):
    draft = ended_game(site, [ala, olek])
    into_history(site, draft)
    site.backend.history.games.add([WholeGame(draft.game, [], [])])
    assert stats_of(ala) == recounted(exported(ala), ala.id) != {}


def test_stats_are_for_the_player_its_owner_and_the_operator(site, ala, olek):
    kasia = ala.manage("Kasia")
    into_history(site, ended_game(site, [kasia, olek]))
    assert stats_of(kasia) == stats_of(ala, kasia.id) == stats_of(site.operator, kasia.id) != stats_of(ala)
    olek.get(f"/v1/players/{kasia.id}/stats", 403)
    site.anybody.get(f"/v1/players/{kasia.id}/stats", 401)


def test_stats_take_the_filters_of_history(site, ala, olek):
    ewa, now = site.register("Ewa"), now_ms()
    tables = ([ala, olek], [olek, ala, ewa], [ewa, ala], [ala, ewa])
    into_history(site, *(ended_game(site, one, now - days * DAY) for days, one in enumerate(tables)))
    into_history(site, ended_game(site, [olek, ala], now, "mookao"))
    day_before = write_time(now - DAY)
    filters = [{"since": day_before}, {"until": day_before}, {"opponent_id": olek.id, "won": "false"}]
    for query in (*filters, {"ruleset": "mookao"}):
        found = {one.pop("ruleset"): one for one in ala.get("/v1/players/me/stats", **query)["items"]}
        assert {} != found == recounted(exported(ala, **query), ala.id) != stats_of(ala)
    assert ala.get("/v1/players/me/stats", since="2099-01-01")["items"] == []
    ala.get("/v1/players/me/stats", 403, club_id=Club(site).id)
