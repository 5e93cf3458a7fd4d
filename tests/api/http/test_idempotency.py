from concurrent.futures import ThreadPoolExecutor

import pytest

GAME = {"ruleset": "makao", "seats": ["me", "open", "open"]}
KEY = {"headers": {"Idempotency-Key": "{one} key:*"}}


def test_a_repeat_gets_the_first_answer_and_makes_nothing(ala):
    first = ala.post("/v1/games", GAME, **KEY)
    again = ala.request("POST", "/v1/games", dict(reversed(GAME.items())), 201, **KEY)
    assert (again.json(), again.headers["Location"]) == (first, f"/v1/games/{first['id']}")
    assert len(ala.get("/v1/games", mine="true")["items"]) == 1


def test_repeats_that_race_make_one_thing(any_server, ala):
    def post_at_once(path, body):
        with ThreadPoolExecutor(8) as pool:
            return list(pool.map(lambda _: ala.at(any_server.url).post(path, body, **KEY), range(8)))

    [game_id] = {game["id"] for game in post_at_once("/v1/games", GAME)}
    post_at_once(f"/v1/games/{game_id}/seats", {"bot": "random"})
    assert [seat["bot"] for seat in ala.game(game_id)["seats"]] == [None, "random", None]
    made = post_at_once("/v1/players", {"name": "Kasia", "managed": True})
    assert (len({player["id"] for player in made}), sum(bool(player["token"]) for player in made)) == (1, 1)


def test_a_key_is_for_one_caller_one_route_and_one_request(ala, olek):
    assert ala.post("/v1/games", GAME, **KEY)["id"] != olek.post("/v1/games", GAME, **KEY)["id"]
    assert ala.post("/v1/games", GAME | {"listed": True}, 422, **KEY)["code"] == "idempotency_key_reused"
    assert ala.post("/v1/players", {"name": "Kasia", "managed": True}, **KEY)["token"]


def test_a_refused_request_leaves_its_key_free(ala):
    ala.post("/v1/games", GAME | {"ruleset": "chess"}, 422, **KEY)
    assert ala.post("/v1/games", GAME, **KEY)["status"] == "waiting"


def test_with_no_caller_the_key_is_ignored(anybody):
    first, second = (anybody.post("/v1/players", {"name": "Ala"}, **KEY) for _ in range(2))
    assert (first["id"] != second["id"], bool(second["token"])) == (True, True)


def test_metadata_that_looks_like_a_secret_is_repeated_as_given(ala):
    game = GAME | {"metadata": {"token": "mine"}}
    assert [ala.post("/v1/games", game, **KEY)["metadata"] for _ in range(2)] == [{"token": "mine"}] * 2


@pytest.mark.parametrize(
    ("bare", "quoted"), [("k-1", '"k-1"'), ('a"b\\', '"a\\"b\\\\"'), ("k" * 255, f'"{"k" * 255}"')]
)
def test_a_quoted_key_is_the_same_key(server, bare, quoted):
    ala, body = server.register(), {"ruleset": "makao", "seats": ["me", "open"]}
    assert (
        len({ala.post("/v1/games", body, headers={"Idempotency-Key": key})["id"] for key in (quoted, bare)})
        == 1
    )


def test_a_quoted_key_that_an_earlier_release_stored_with_its_quotes_is_still_found(server):
    ala, body, db = server.register(), {"ruleset": "makao", "seats": ["me", "open"]}, server.backend.db
    first = ala.post("/v1/games", body, headers={"Idempotency-Key": "k"})
    db.call("RENAME", *(db.keys.idempotent_request(ala.id, "/v1/games", key) for key in ("k", '"k"')))
    assert ala.post("/v1/games", body, headers={"Idempotency-Key": '"k"'}) == first
