"""The app in this process, on a real Redis, with nothing else that talks to it."""

import secrets

import pytest

from mookao.api.app import create_app
from mookao.config import read_config
from mookao.service.backend import Backend
from mookao.store import players
from mookao.store.games.news import NewsReader
from mookao.store.redis.piggyback import Assumption, Piggyback
from tests.games.test_turns import answer, game_ids


class App:
    def __init__(self, redis_url, prefix, partitions=1):
        settings = {"REDIS_URL": redis_url, "REDIS_PREFIX": prefix, "PARTITIONS": str(partitions)}
        self.backend = Backend(read_config({f"MOOKAO_{name}": value for name, value in settings.items()}))
        self._client, self.trips = create_app(self.backend).test_client(), 0
        exchange = self.backend.db._exchange

        def counted(commands):
            self.trips += 1
            return exchange(commands)

        self.backend.db._exchange = counted

    def post(self, path, headers=None, **body):
        self.trips = 0
        return self._client.post(f"/v1/{path}", json=body, headers=headers).json

    def register(self, headers=None, **more):
        made = self.post("players", headers, name="Ala", **more)
        return made["id"], {"Authorization": f"Bearer {made['token']}"}

    def deal(self, headers, games=3):
        for seed in range(games):
            self.post("games", headers, ruleset="mookao", seats=["me", "me"], seed=str(seed))
        return self.post("turns", headers, finished_after="now", limit=256)


@pytest.fixture
def new_app(redis_server):
    prefix = f"test{secrets.token_hex(4)}"
    return lambda **settings: App(redis_server.url, prefix, **settings)


@pytest.mark.parametrize(("who", "partitions"), [("plain", 1), ("plain", 4), ("managed", 1), ("acted as", 1)])
def test_moves_and_the_next_turns_take_one_trip(new_app, who, partitions):
    app = new_app(partitions=partitions)
    _, me = app.register()
    if who != "plain":
        player_id, own = app.register(me, managed=True)
        me = own if who == "managed" else me | {"Act-As": player_id}
    before = app.deal(me)
    ended = app.post("turns", me, moves=[answer(before["turns"][0], {"type": "resign"})])  # loads the scripts
    after = app.post(
        "turns",
        me,
        moves=list(map(answer, ended["turns"])),
        finished_after=before["finished_cursor"],
        wait=20,
    )
    assert app.trips == 1
    assert [result["status"] for result in after["results"]] == [201, 201]
    assert [
        hand["version"] > old["version"] for hand, old in zip(after["turns"], ended["turns"], strict=True)
    ] == [True] * 2
    assert set(game_ids(after["finished"])) == {before["turns"][0]["game_id"]}
    assert app.post("turns", me)["turns"]
    assert app.trips == 2


def test_a_single_move_takes_one_trip(new_app):
    app = new_app()
    _, me = app.register()
    for hand in app.deal(me)["turns"]:
        assert app.post(f"games/{hand['game_id']}/moves", me, **single(hand))["number"] == 1
    assert app.trips == 1


def single(hand, move=None):
    return {name: value for name, value in answer(hand, move).items() if name != "game_id"}


ENDINGS = {
    "replaced": (
        lambda db, me, owner: players.change(db, me, set_field("token_hash", b"new")),
        "unauthorized",
    ),
    "erased": (lambda db, me, owner: players.erase(db, me), "unauthorized"),
    "banned": (lambda db, me, owner: players.change(db, me, set_field("banned", True)), "banned"),
    "owner banned": (lambda db, me, owner: players.change(db, owner, set_field("banned", True)), "banned"),
}
REQUESTS = {
    "a batch": lambda hand: ("turns", {}, {"moves": [answer(hand)]}),
    "no move": lambda hand: ("turns", {}, {"wait": 20, "thinking": [hand["turn_token"]]}),
    "an illegal move": lambda hand: ("turns", {}, {"moves": [answer(hand, {"type": "pass"})]}),
    "a bad body": lambda hand: ("turns", {}, {"typo": 1}),
    "one move": lambda hand: (f"games/{hand['game_id']}/moves", {}, single(hand)),
    "a stale one": lambda hand: (f"games/{hand['game_id']}/moves", {}, single(hand | {"turn_token": "x"})),
    "a dry run": lambda hand: (f"games/{hand['game_id']}/moves?dry_run=true", {}, single(hand)),
    "its seat again": lambda hand: (f"games/{hand['game_id']}/seats", {}, {}),
    "with a key": lambda hand: (f"games/{hand['game_id']}/moves", {"Idempotency-Key": "k"}, single(hand)),
}


def set_field(name, value):
    return lambda player: setattr(player, name, value)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_token_that_another_process_ends_is_refused_from_the_next_request_on(new_app, ending):
    app, other, (end, code) = new_app(), new_app().backend, ENDINGS[ending]
    for name, make in REQUESTS.items():
        owner_id, owner = app.register()
        player_id, me = app.register(owner, managed=True)
        [hand] = app.deal(me, 1)["turns"]
        assert player_id in (player.id for player, _ in app.backend.recent_callers.values())
        end(other.db, player_id, owner_id)
        path, headers, body = make(hand)
        refusal = app.post(path, me | headers, **body)
        assert (refusal["code"], "hand" in refusal) == (code, False), name
        assert other.games.load(hand["game_id"]).moves == 0, name


def test_any_other_change_to_the_player_costs_its_move_nothing(new_app):
    app = new_app()
    player_id, me = app.register()
    [hand] = app.deal(me, 1)["turns"]
    players.change(app.backend.db, player_id, set_field("name", "Ola"))
    after = app.post("turns", me, moves=[answer(hand)])
    assert after["results"] == [{"status": 201, "number": 1, "replayed": False}]
    assert after["turns"][0]["version"] > hand["version"]


@pytest.mark.parametrize("order", [1, -1])
def test_an_old_token_gains_nothing_by_sharing_a_script_with_the_new_one(new_app, order):
    app = new_app()
    backend, (player_id, me), (rival_id, rival) = app.backend, app.register(), app.register()
    dealt = game_ids(app.deal(me, 2)["turns"] + app.deal(rival, 1)["turns"])
    players.load(backend.db, player_id, old := {})
    players.change(backend.db, player_id, set_field("token_hash", b"new"))
    players.load(backend.db, player_id, new := {})
    players.load(backend.db, rival_id, theirs := {})
    drafts = {draft.game.id: draft for draft in backend.games._load_drafts(dealt, {})}
    requests = []
    for game_id, revisions in zip(dealt, (old, new, theirs), strict=True):
        drafts[game_id].abort()
        requests.append({drafts[game_id]: Piggyback(Assumption(backend.db, revisions, None))})
    backend.games._writers[False]._write_together(requests[::order])
    with_old, _, with_theirs = map(backend.games.load, dealt)
    assert (with_old.is_over, with_theirs.is_over) == (False, True)


def test_the_turns_are_read_after_a_commit_that_had_to_be_sent_again(new_app, redis_server):
    app, other = new_app(), new_app()
    player_id, me = app.register()
    first, second, third = app.deal(me)["turns"]

    def tokens_after(hand):
        return {turn["turn_token"] for turn in app.post("turns", me, moves=[answer(hand)])["turns"]}

    # Redis has the script that reads, and lacks the one that writes.
    redis_server.client.script_flush()
    NewsReader(app.backend.db, player_id, False, None, 1, 0).read()
    assert first["turn_token"] not in tokens_after(first)

    # Another process has changed the game, so this one's copy is out of date.
    other.backend.games.change_many([second["game_id"]], lambda draft: draft.touch())
    tokens = tokens_after(second)
    assert (second["turn_token"] in tokens, third["turn_token"] in tokens, len(tokens)) == (False, True, 3)


def test_games_beyond_those_that_a_script_brings_are_fetched(new_app, monkeypatch):
    monkeypatch.setattr("mookao.store.games.news._MOST_DOCUMENTS", 2)
    app = new_app()
    assert len(app.deal(app.register()[1], 5)["turns"]) == 5


@pytest.mark.parametrize("seat", [{}, {"bot": "greedy"}])
def test_a_replaced_token_fills_no_seat(new_app, seat):
    app = new_app()
    player_id, me = app.register()
    game_id = app.post("games", me, ruleset="makao", seats=["open", "open"])["id"]
    app.post("turns", me)
    players.change(app.backend.db, player_id, set_field("token_hash", b"new"))
    assert app.post(f"games/{game_id}/seats", me, **seat)["code"] == "unauthorized"
    assert app.backend.games.load(game_id).version == 0
