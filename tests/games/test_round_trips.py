"""The app in this process, on a real Redis, with nothing else that talks to it."""

import secrets

import pytest

from mookao.api.app import create_app
from mookao.config import read_config
from mookao.service.backend import Backend
from mookao.store import players
from tests.games.test_turns import answer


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


def test_moves_and_the_next_turns_take_two_trips(new_app, monkeypatch):
    monkeypatch.setattr("mookao.service.players.auth.SEEN_CLOSELY_EVERY_MS", 60_000)
    app = new_app()
    _, me = app.register()
    for hand in app.deal(me)["turns"]:
        assert app.post("turns", me, moves=[answer(hand)])["results"][0]["status"] == 201
    assert app.trips == 2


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
        end(other.db, player_id, owner_id)
        path, headers, body = make(hand)
        refusal = app.post(path, me | headers, **body)
        assert (refusal["code"], "hand" in refusal) == (code, False), name
        assert other.games.load(hand["game_id"]).moves == 0, name


def test_games_beyond_those_that_a_script_brings_are_fetched(new_app, monkeypatch):
    monkeypatch.setattr("mookao.store.games.turns._MOST_DOCUMENTS", 2)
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
