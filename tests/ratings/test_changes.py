"""What one game did to its players' ratings."""

from mookao.store.keys import default_pool_id
from mookao.store.redis.commit import REVISION_BYTES, encode
from tests.support.clubs import Club
from tests.support.processes import eventually


def test_each_game_starts_from_where_the_last_ended_and_an_earlier_releases_has_no_changes(server):
    club = Club(server)
    ola, kuba = club.add("Ola"), club.add("Kuba")
    rating = 0
    for _ in range(2):
        game_id = club.match(ola, ruleset="makao")["game_id"]
        club.match(kuba, ruleset="makao")
        path = f"/v1/games/{game_id}/ratings"
        assert ola.get(path)["items"] == []
        kuba.post(f"/v1/games/{game_id}/moves", {"move": {"type": "resign"}})
        hers, his = eventually(lambda path=path: ola.get(path)["items"], "the ratings")
        assert (hers["player_id"], hers["before"], his["seat"]) == (ola.id, rating, 1)
        assert hers["after"] > max(rating, his["after"])
        rating = hers["after"]
    assert ola.get("/v1/leaderboards/makao", club_id=club.id)["items"][0]["rating"] == rating

    db = server.backend.db
    db.call(
        "SET",
        db.keys.rated_mark(default_pool_id("makao", club.id), game_id),
        b"r" * REVISION_BYTES + encode(True),
    )
    assert ola.get(path)["items"] == []
