"""Every route in the spec, called by those whom it doesn't belong to."""

from types import SimpleNamespace

import pytest

from tests.support.receiver import Receiver
from tests.support.server import Server
from tests.support.spec import operations
from tests.support.tournaments import Event

PUBLIC = (200, 200, 200)
ANY_PLAYER = (401, 201, 201)
OWNER_ONLY = (401, 403, 403)
AS_IF_MISSING = (401, 404, 404)
SECRET = ["AS", "KH", "QD"]

# By operation: the status with no token, for a stranger, and for Ala's rival; then the body, if it takes one.
# Ala owns everything in the paths. Her rival sits in her game, and has entered her tournament.
EXPECTED = {
    "listRulesets": [PUBLIC],
    "getRuleset": [PUBLIC],
    "listBots": [PUBLIC],
    "getHealth": [PUBLIC],
    "getReadiness": [PUBLIC],
    "getMetrics": [PUBLIC],
    "createPlayer": [(201, 201, 201), {"name": "Ela"}],
    "listManagedPlayers": [(401, 200, 200)],
    "getPlayer": [PUBLIC],
    "updatePlayer": [OWNER_ONLY, {"name": "Ela"}],
    "erasePlayer": [OWNER_ONLY],
    "replaceToken": [OWNER_ONLY],
    "createGame": [ANY_PLAYER, {"ruleset": "mookao", "seats": ["me", "open"]}],
    "listGames": [PUBLIC],
    "getGame": [PUBLIC],
    "updateGame": [OWNER_ONLY, {"listed": False}],
    "abortGame": [OWNER_ONLY],
    "getRecord": [(409, 409, 409)],
    "joinGame": [OWNER_ONLY, {"bot": "greedy"}],
    "leaveGame": [OWNER_ONLY],
    "getHand": [OWNER_ONLY],
    "rematch": [(401, 403, 409)],
    "makeMove": [OWNER_ONLY, lambda ala: {"turn_token": ala["turn_token"], "move": {"type": "draw"}}],
    "listMoves": [PUBLIC],
    "takeTurns": [
        (401, 200, 200),
        lambda ala: {
            "moves": [{"game_id": ala["game_id"], "turn_token": ala["turn_token"], "move": {"type": "draw"}}],
            "managed": True,
            "events": "all",
        },
    ],
    "listEvents": [PUBLIC],
    "streamEvents": [PUBLIC],
    "listHistory": [(401, 200, 200)],
    "exportHistory": [(401, 200, 200)],
    "listPlayerStats": [OWNER_ONLY],
    "findGame": [ANY_PLAYER, {"ruleset": "mookao", "table_size": 6}],
    "getLeaderboard": [PUBLIC],
    "createTournament": [ANY_PLAYER, {"name": "Cup", "ruleset": "makao", "table_size": 2, "rounds": 1}],
    "listTournaments": [PUBLIC],
    "getTournament": [PUBLIC],
    "updateTournament": [OWNER_ONLY, {"listed": False}],
    "cancelTournament": [OWNER_ONLY],
    "startTournament": [OWNER_ONLY],
    "pauseTournament": [OWNER_ONLY],
    "resumeTournament": [OWNER_ONLY],
    "voidGame": [OWNER_ONLY, {"reason": "I lost"}],
    "addEntrant": [OWNER_ONLY, {"bot": "greedy"}],
    "uploadRoster": [OWNER_ONLY, "Ela"],
    "listEntrants": [PUBLIC],
    "withdrawEntrant": [OWNER_ONLY],
    "listRounds": [PUBLIC],
    "listStandings": [PUBLIC],
    "getArchive": [(409, 409, 409)],
    "createWebhook": [(401, 422, 422), {"events": ["game.finished"]}],
    "listWebhooks": [(401, 200, 200)],
    "getWebhook": [AS_IF_MISSING],
    "deleteWebhook": [AS_IF_MISSING],
    "listDeliveries": [AS_IF_MISSING],
    "sendTestDelivery": [AS_IF_MISSING],
}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    with Server(data_dir=folder, MOOKAO_WEBHOOKS_ALLOW_PRIVATE="1") as server, Receiver() as receiver:
        ala, rival = server.register("Ala"), server.register("Rival")
        setup = {"hands": [SECRET, ["5C", "6C"]], "top": "9D"}
        game_id = ala.create(seats=["me", "open"], setup=setup, turn_seconds=3600, join_code="moo-moo")
        rival.join(game_id, join_code="moo-moo")
        event = Event(server, ala, entry="open")
        rival.post(f"{event.path}/entrants", {})
        entrant = event.add(name="Olek")
        hook = ala.post("/v1/webhooks", {"url": receiver.url, "events": ["game.aborted"]})
        hand, names = ala.hand(game_id), {"name": "makao", "ruleset": "makao", "seat": 0}
        ids = {"game_id": game_id, "player_id": ala.id, "tournament_id": event.id, "webhook_id": hook["id"]}
        owned = [
            f"/v1/games/{game_id}",
            "/v1/players/me",
            event.path,
            f"{event.path}/entrants",
            "/v1/webhooks",
        ]
        yield SimpleNamespace(
            callers=[server.anybody, server.register("Stranger"), rival],
            hand=hand,
            path_parts=names | ids | {"entrant_id": entrant["id"]},
            secrets=[ala.token, entrant["token"], hook["secret"], hook["url"], "moo-moo", hand["turn_token"]],
            state=lambda: [ala.get(path) for path in owned],
        )
        assert server.faults() == []


def test_this_file_knows_every_route():
    assert EXPECTED.keys() == {operation["operationId"] for *_, operation in operations()}


@pytest.mark.parametrize(("method", "path", "name"), [(m, p, op["operationId"]) for m, p, op in operations()])
def test_others_change_nothing_and_learn_no_secret(world, method, path, name):
    statuses, body = [*EXPECTED[name], None][:2]
    before, body = world.state(), body(world.hand) if callable(body) else body
    for caller, status in zip(world.callers, statuses, strict=True):
        with caller.request(method, path.format(**world.path_parts), body, status, stream=True) as answer:
            text = read_to_the_turn(answer) if name == "streamEvents" else answer.text
        cards = [] if "Ruleset" in name else [f'"{card}"' for card in SECRET]
        assert [secret for secret in world.secrets + cards if secret in text] == []
    assert world.state() == before


def read_to_the_turn(stream):
    text, chunks = "", stream.iter_content(None)
    while '"type":"turn"' not in text:
        text += next(chunks).decode()
    return text
