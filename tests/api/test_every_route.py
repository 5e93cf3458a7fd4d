"""Every route in the spec, called by those whom it doesn't belong to."""

import json
import re
from collections import defaultdict
from types import SimpleNamespace

import pytest

from tests.support.clubs import Club
from tests.support.ladders import QUICK, Host, Ladder
from tests.support.live import Live
from tests.support.processes import eventually, second_stage
from tests.support.receiver import Receiver
from tests.support.server import Caller, Server, without_presence
from tests.support.spec import operations, spec
from tests.support.tournaments import Event

PUBLIC = (200, 200, 200)
ANY_PLAYER = (401, 201, 201)
OWNER_ONLY = (401, 403, 403)
MEMBERS_ONLY = (401, 403, 200)
AS_IF_MISSING = (401, 404, 404)
FOR_THE_HOST = {
    "takeTurns",
    "openLiveConnection",
    "enterLadder",
    "getSubmissionFile",
    "checkInHost",
    "reportCheck",
    "sendBotLogs",
}
NEEDS_NO_CALLER = {"getHealth", "getReadiness", "getMetrics"}
NAMES_EVERY_CARD = {"listRulesets", "getRuleset"}
# What Ala's own play token gets, with a body that changes nothing. Any other route is 403.
FOR_A_PLAY_TOKEN = {
    **dict.fromkeys(("listRulesets", "getRuleset", "getGuide", "listBots", "getPlayer"), (200, None)),
    **dict.fromkeys(("getGame", "getHand", "listEvents", "streamEvents", "listMoves"), (200, None)),
    "getRecord": (409, None),
    "joinGame": (200, {}),
    "rematch": (409, {}),
    "makeMove": (422, {"move": {"type": "call"}}),
    "takeTurns": (200, {"events": "all"}),
    "openLiveConnection": (426, None),
    "leaveGame": (409, None),
    "returnToSeat": (200, None),
}
# What her lobby token gets besides. It is Ala's own, but has none of her rights as an admin or organiser.
FOR_A_LOBBY_TOKEN = FOR_A_PLAY_TOKEN | {
    **dict.fromkeys(("listGames", "listHistory", "listPlayerStats", "listRatingChanges"), (200, None)),
    **dict.fromkeys(("listPools", "getPool", "getPoolLeaderboard", "getLeaderboard"), (200, None)),
    **dict.fromkeys(("listTournaments", "getTournament", "listEntrants", "listRounds"), (200, None)),
    **dict.fromkeys(("listClubs", "getClub", "listMembers", "getMember", "listStandings"), (200, None)),
    **dict.fromkeys(("listLadders", "getLadder", "listVersions", "listCrosstable"), (200, None)),
    "listLadderStandings": (200, None),
    "getPoolStanding": (404, None),
    "getArchive": (409, None),
    "createGame": (201, {"ruleset": "mookao", "seats": ["me", "open"]}),
    "findGame": (201, {"ruleset": "mookao", "table_size": 6}),
    "updateGame": (200, {"listed": False}),
    "abortGame": (403, None),
    "declineGame": (403, None),
    "addEntrant": (403, {"bot": "greedy"}),
    "withdrawEntrant": (403, None),
    "checkInEntrant": (403, None),
}
SECRET = ["AS", "KH", "QD"]

# By operation: the status with no token, for a stranger, and for Ala's rival; then the body, if it takes one.
# Ala owns everything in the paths. Her rival sits in her game, and is in her tournament and her club.
# Another club's admin fares as the stranger does. So do a member and a suspended one, but for MEMBERS_ONLY.
# The club's host is refused wherever a caller counts, except in FOR_THE_HOST.
EXPECTED = {
    "listRulesets": [PUBLIC],
    "getRuleset": [PUBLIC],
    "getGuide": [PUBLIC],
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
    "createPlayToken": [OWNER_ONLY],
    "createGame": [ANY_PLAYER, {"ruleset": "mookao", "seats": ["me", "open"]}],
    "listGames": [PUBLIC],
    "getGame": [PUBLIC],
    "updateGame": [OWNER_ONLY, {"listed": False}],
    "abortGame": [OWNER_ONLY],
    "getRecord": [(409, 409, 409)],
    "joinGame": [OWNER_ONLY, {"bot": "greedy"}],
    "leaveGame": [OWNER_ONLY],
    "declineGame": [OWNER_ONLY],
    "returnToSeat": [OWNER_ONLY],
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
    "openLiveConnection": [(426, 426, 426)],
    "listHistory": [(401, 200, 200)],
    "exportHistory": [(401, 200, 200)],
    "listPlayerStats": [OWNER_ONLY],
    "findGame": [ANY_PLAYER, {"ruleset": "mookao", "table_size": 6}],
    "getLeaderboard": [PUBLIC],
    "listRatingChanges": [PUBLIC],
    "createPool": [OWNER_ONLY, lambda ala: {"name": "Zima", "ruleset": "makao", "club_id": ala["her_club"]}],
    "listPools": [PUBLIC],
    "getPool": [MEMBERS_ONLY],
    "updatePool": [OWNER_ONLY, {"name": "Lato"}],
    "deletePool": [OWNER_ONLY],
    "getPoolLeaderboard": [MEMBERS_ONLY],
    "getPoolStanding": [(401, 403, 404)],
    "createTournament": [ANY_PLAYER, {"name": "Cup", "ruleset": "makao", "table_size": 2, "rounds": 1}],
    "listTournaments": [PUBLIC],
    "getTournament": [PUBLIC],
    "updateTournament": [OWNER_ONLY, {"listed": False}],
    "cancelTournament": [OWNER_ONLY],
    "startTournament": [OWNER_ONLY],
    "updateEntrant": [OWNER_ONLY, {"name": "Loser"}],
    "reinstateEntrant": [OWNER_ONLY],
    "checkInEntrant": [OWNER_ONLY],
    "createClub": [ANY_PLAYER, {"name": "Club"}],
    "listClubs": [(401, 200, 200)],
    "getClub": [MEMBERS_ONLY],
    "updateClub": [OWNER_ONLY, {"renew_invite_code": True}],
    "deleteClub": [OWNER_ONLY],
    "addMember": [OWNER_ONLY, {"name": "Ela"}],
    "uploadClubRoster": [OWNER_ONLY, "Ela"],
    "listMembers": [MEMBERS_ONLY],
    "getMember": [MEMBERS_ONLY],
    "updateMember": [OWNER_ONLY, {"role": "member"}],
    "removeMember": [OWNER_ONLY],
    "createLadder": [OWNER_ONLY, lambda ala: {"name": "L", "club_id": ala["her_club"], **QUICK}],
    "listLadders": [MEMBERS_ONLY],
    "getLadder": [MEMBERS_ONLY],
    "updateLadder": [OWNER_ONLY, {"status": "finished"}],
    "deleteLadder": [OWNER_ONLY],
    "enterLadder": [OWNER_ONLY, lambda ala: {"submission_id": ala["her_submission"]}],
    "leaveLadder": [OWNER_ONLY],
    "listVersions": [MEMBERS_ONLY],
    "listLadderStandings": [MEMBERS_ONLY],
    "listCrosstable": [MEMBERS_ONLY],
    "createSubmission": [(401, 403, 422)],
    "listSubmissions": [MEMBERS_ONLY],
    "getSubmission": [OWNER_ONLY],
    "getSubmissionFile": [OWNER_ONLY],
    "deleteSubmission": [OWNER_ONLY],
    "getBotLog": [OWNER_ONLY],
    "createHostToken": [OWNER_ONLY],
    "deleteHostToken": [OWNER_ONLY],
    "checkInHost": [OWNER_ONLY, {"run_id": "x", "max_games": 1}],
    "reportCheck": [OWNER_ONLY, {"passed": False, "log": ""}],
    "sendBotLogs": [OWNER_ONLY, {"logs": []}],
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
    "updateWebhook": [AS_IF_MISSING, {"events": ["turn.started"]}],
    "rotateWebhookSecret": [AS_IF_MISSING],
    "deleteWebhook": [AS_IF_MISSING],
    "listDeliveries": [AS_IF_MISSING],
    "sendTestDelivery": [AS_IF_MISSING],
}


@pytest.fixture(scope="module")
def server(redis_server, tmp_path_factory):
    database = f"sqlite:///{tmp_path_factory.mktemp('routes')}/history"
    with Server(redis_server.url, database=database, MOOKAO_WEBHOOKS_ALLOW_PRIVATE="1") as running:
        yield running
        assert running.faults() == []


@pytest.fixture(scope="module", params=[second_stage("her own"), "the club's"])
def world(request, server):
    """Ala's game and her tournament are either."""
    with Receiver() as receiver:
        ala, rival, member, suspended = map(server.register, ("Ala", "Rival", "Member", "Suspended"))
        play_tokens = "/v1/players/me/play-tokens"
        expired = Caller(server.url, ala.post(play_tokens, {"seconds": 1})["token"])
        club = Club(server, ala)
        for player in (rival, member, suspended):
            club.join(player)
        club.set(ala, external_id="ala-412345")
        club.set(suspended, suspended=True, role="admin")
        club_id = club.id if request.param == "the club's" else None
        setup = {"hands": [SECRET, ["5C", "6C"]], "top": "9D"}
        settings = {"setup": setup, "turn_seconds": 3600, "join_code": "moo-moo", "club_id": club_id}
        game_id = ala.create(seats=["me", "open"], **settings)
        rival.join(game_id, join_code="moo-moo")
        event = Event(server, ala, entry="open", club_id=club_id)
        rival.post(f"{event.path}/entrants", {})
        entrant = event.add(name="Olek", external_id="olek-412346")
        hook = ala.post("/v1/webhooks", {"url": receiver.url, "events": ["game.aborted"]})
        pool = ala.post("/v1/pools", {"name": "Wiosna", "ruleset": "makao", "club_id": club.id})
        ladder, host = Ladder(server, club), Host(club)
        submission_id = host.accept(ala, "ala's source", ladder)
        hand, names = ala.hand(game_id), {"name": "makao", "ruleset": "makao", "seat": 0}
        ids = {"game_id": game_id, "player_id": ala.id, "tournament_id": event.id, "webhook_id": hook["id"]}
        any_game, this_game, other_game = (
            Caller(server.url, ala.post(play_tokens, {"game_id": scope})["token"])
            for scope in (None, game_id, ala.create(seats=["me", "open"]))
        )
        lobby = Caller(server.url, ala.post(play_tokens, {"scope": "lobby"})["token"])
        eventually(lambda: expired.request("GET", "/v1/players/me").status_code == 401, "a token's end")
        owned = [
            f"/v1/games/{game_id}",
            "/v1/players/me",
            event.path,
            f"{event.path}/standings",
            "/v1/webhooks",
            club.path,
            f"{club.path}/submissions",
            f"/v1/pools/{pool['id']}",
            ladder.path,
            f"{ladder.path}/standings",
        ]
        secrets = [ala.token, entrant["token"], hook["secret"], hook["url"], "moo-moo", hand["turn_token"]]
        yield SimpleNamespace(
            callers=[
                server.anybody,
                server.register("Stranger"),
                rival,
                Club(server).admin,
                member,
                suspended,
            ],
            play_tokens=SimpleNamespace(good=(any_game, this_game), other_game=other_game, expired=expired),
            lobby_token=lobby,
            club=club,
            host=host,
            hand=hand | {"her_club": club.id, "her_submission": submission_id},
            path_parts=names
            | ids
            | {"entrant_id": entrant["id"], "club_id": club.id, "pool_id": pool["id"]}
            | {"ladder_id": ladder.id, "submission_id": submission_id},
            secrets=[*secrets, club.invite_code, submission_id, "ala's source", "ala-412345", "olek-412346"],
            state=lambda: without_presence([*map(ala.get, owned), club.members()]),
            last_state=None,
        )


@pytest.fixture
def unchanged(world):
    """Fails the test if the world is different afterwards. It takes ten requests to look, so the look that
    ends one test also begins the next."""
    before, world.last_state = world.last_state or world.state(), None
    yield
    world.last_state = world.state()
    assert world.last_state == before


def test_this_file_knows_every_route():
    assert EXPECTED.keys() == {operation["operationId"] for *_, operation in operations()}
    assert FOR_A_PLAY_TOKEN.keys() == {op["operationId"] for *_, op in operations() if op.get("x-play-token")}
    marked = {op["operationId"] for *_, op in operations() if op.get("x-lobby-token")}
    assert FOR_A_LOBBY_TOKEN.keys() == marked


@pytest.mark.parametrize(("method", "path", "name"), [(m, p, op["operationId"]) for m, p, op in operations()])
def test_others_change_nothing_and_learn_no_secret(world, unchanged, method, path, name):
    statuses, body = [*EXPECTED[name], None][:2]
    statuses = MEMBERS_ONLY if name == "listRatingChanges" and world.hand["club_id"] else statuses
    is_for_members = statuses == MEMBERS_ONLY or name == "getPoolStanding"
    as_stranger, as_member = statuses[1], statuses[2 if is_for_members else 1]
    body = body(world.hand) if callable(body) else body
    path = path.format(**world.path_parts) + f"?club_id={world.club.id}" * (name == "listLadders")
    as_active = statuses[2] if name == "createSubmission" else as_member
    expected = dict(zip(world.callers, (*statuses, as_stranger, as_active, as_member), strict=True))
    expected |= {} if name in FOR_THE_HOST else {world.host: 200 if name in NEEDS_NO_CALLER else 403}
    secrets = world.secrets + ([] if name in NAMES_EVERY_CARD else [f'"{card}"' for card in SECRET])

    def learnt_by(caller, status, body):
        with caller.request(method, path, body, status, stream=True) as answer:
            text = read_to_the_turn(answer) if name == "streamEvents" and answer.ok else answer.text
        return [secret for secret in secrets if secret in text]

    for caller, status in expected.items():
        assert learnt_by(caller, status, body) == []

    tokens, unguarded = world.play_tokens, 200 if name in NEEDS_NO_CALLER else None
    status, body = FOR_A_PLAY_TOKEN.get(name, (unguarded or 403, body))
    her_hand = {world.hand["turn_token"], *(f'"{card}"' for card in SECRET)}
    for token in tokens.good:
        assert set(learnt_by(token, status, body)) <= (her_hand if name in FOR_A_PLAY_TOKEN else set())
    assert learnt_by(tokens.other_game, 403 if world.hand["game_id"] in path else status, body) == []
    assert learnt_by(tokens.expired, unguarded or 401, body) == []

    status, body = FOR_A_LOBBY_TOKEN.get(name, (unguarded or 403, body))
    assert set(learnt_by(world.lobby_token, status, body)) <= (
        her_hand if name in FOR_A_PLAY_TOKEN else set()
    )


@pytest.mark.parametrize(("method", "path", "operation"), list(operations()))
def test_a_parameter_or_a_field_that_it_doesnt_know_is_refused_by_name(
    world, unchanged, method, path, operation
):
    name, path = operation["operationId"], path.format(**world.path_parts)
    body = [*EXPECTED[name], None][1]
    body = body(world.hand) if callable(body) else body
    body = body | {"url": "https://example.org/"} if name == "createWebhook" else body
    caller = world.host if name in ("checkInHost", "reportCheck", "sendBotLogs") else world.club.admin
    assert "colour: Unknown parameter." in caller.request(method, f"{path}?colour=red", body, 422).text
    if method.upper() != "GET" and "requestBody" not in operation:
        assert "colour: Unknown field." in caller.request(method, path, {"colour": "red"}, 422).text


# Each topic, with the route that has what it tells of.
TOPICS = {
    "turns": ("POST", "/v1/turns"),
    "game:{game_id}": ("GET", "/v1/games/{game_id}/events"),
    "lobby": ("GET", "/v1/games"),
    "tournament:{tournament_id}": ("GET", "/v1/tournaments/{tournament_id}"),
    "club:{club_id}": ("GET", "/v1/clubs/{club_id}"),
    "pool:{pool_id}": ("GET", "/v1/pools/{pool_id}"),
    "ladder:{ladder_id}": ("GET", "/v1/ladders/{ladder_id}"),
}


def test_this_file_knows_every_topic():
    described = spec()["components"]["schemas"]["LiveFollow"]["properties"]["topic"]["description"]
    assert set(re.findall(r"`(\w+)", described)) == {topic.partition(":")[0] for topic in [*TOPICS, "me"]}


def test_a_topic_is_for_those_who_may_get_its_route_and_tells_others_no_secret(server, world, unchanged):
    tokens, hand = world.play_tokens, world.hand
    her_hand = {hand["turn_token"], *(f'"{card}"' for card in SECRET)}
    Live(tokens.expired, "problem").socket.close()
    hers = (*tokens.good, world.lobby_token)
    for caller in (*world.callers, world.host, server.operator, *hers, tokens.other_game):
        is_no_player = caller in (world.host, server.operator)
        expected = {"me": 401 if caller is server.anybody else 403 if is_no_player else 200}
        for topic, (method, path) in TOPICS.items():
            answer = caller.request(method, path.format(**world.path_parts))
            expected[topic.format(**world.path_parts)] = answer.status_code
        with Live(caller) as connection:
            for topic in expected:
                options = {"turns": {"events": "all"}, "game": {"state": True}}.get(
                    topic.partition(":")[0], {}
                )
                connection.send("follow", topic=topic, **options)
            if caller not in hers:
                move = {
                    "game_id": hand["game_id"],
                    "turn_token": hand["turn_token"],
                    "move": {"type": "draw"},
                }
                connection.send("moves", id=1, moves=[move])
            connection.send("ping")
            while connection.receive()["type"] != "pong":
                pass
        answers = [
            one for one in connection.seen if one["type"] in ("following", "problem") and "topic" in one
        ]
        assert {one["topic"]: one.get("status", 200) for one in answers} == expected
        text = json.dumps(connection.seen)
        learnt = {secret for secret in (*world.secrets, *her_hand) if secret in text}
        assert learnt == (her_hand if caller in hers else set())


def test_a_parameter_that_is_given_twice_is_refused(world):
    assert (
        world.club.admin.get("/v1/games?status=waiting&status=playing", 422)["detail"]
        == "status: Give it once."
    )


def test_what_takes_a_club_id_is_for_members_and_what_plays_for_those_who_are_not_suspended(world):
    world.last_state = None  # this test may change it
    club_id = world.club.id
    new = {"ruleset": "mookao", "club_id": club_id}
    for path in (
        "/v1/games",
        "/v1/tournaments",
        "/v1/history",
        "/v1/history/export",
        "/v1/leaderboards/makao",
        "/v1/pools",
    ):
        statuses = [
            caller.request("GET", path, params={"club_id": club_id}).status_code for caller in world.callers
        ]
        assert statuses == [401, 403, 200, 403, 200, 200]
    for path, body, member in (
        ("/v1/games", {"seats": ["me", "open"]}, 201),
        ("/v1/matchmaking", {"table_size": 6}, 201),
        ("/v1/tournaments", {"name": "Cup", "table_size": 2, "rounds": 1}, 403),
    ):
        statuses = [caller.request("POST", path, new | body).status_code for caller in world.callers]
        assert statuses == [401, 403, member, 403, member, 403]


@pytest.mark.parametrize("path", ["/v1/games", "/v1/games?challenges=true", "/v1/tournaments", "/v1/history"])
def test_an_owners_lobby_token_lists_nothing_of_its_players(server, path):
    site = server.register()
    kasia = site.manage("Kasia")
    token = Caller(server.url, site.post("/v1/players/me/play-tokens", {"scope": "lobby"})["token"])
    for whose in [{"player_id": kasia.id}] + [{"managed": "true"}] * (path != "/v1/tournaments"):
        assert (site.get(path, **whose)["items"], token.get(path, 403, **whose)["code"]) == ([], "forbidden")
    token.get(f"/v1/players/{kasia.id}/stats", 403)
    Caller(server.url, token.token, act_as=kasia.id).get(path, 403)


def test_no_route_shows_an_admin_the_hand_of_a_player_that_it_made(server):
    club = Club(server)
    pupil, other = club.add("Pupil"), club.add("Other")
    setup = {"hands": [SECRET, ["5C", "6C"]], "top": "9D"}
    game_id = pupil.create(seats=["me", "open"], setup=setup, club_id=club.id)
    other.join(game_id)
    parts = {"game_id": game_id, "player_id": pupil.id, "club_id": club.id, "seat": 0, "ruleset": "makao"}
    texts = [str(club.admin.turns(managed=True, events="all"))]
    for method, path, operation in operations():
        if method.upper() == "GET" and "Ruleset" not in operation["operationId"]:
            with club.admin.request(
                "GET", path.format_map(defaultdict(lambda: "x", parts)), stream=True
            ) as answer:
                texts.append(read_to_the_turn(answer) if path.endswith("stream") else answer.text)
    Caller(server.url, club.admin.token, act_as=pupil.id).get(f"/v1/games/{game_id}/hands/me", 403)
    assert len(texts) > 30
    assert [card for card in SECRET if f'"{card}"' in str(texts).replace("'", '"')] == []
    assert pupil.hand(game_id)["cards"] == SECRET


def read_to_the_turn(stream):
    text, chunks = "", stream.iter_content(None)
    while '"type":"turn"' not in text:
        text += next(chunks).decode()
    return text
