"""What a bystander's moves cost, on a clock of 1 s, beside each load whose size its caller chooses."""

import multiprocessing
import os
import socket
import threading
import time
from contextlib import ExitStack, contextmanager

from mookao.rules.tokens import turn_token
from tests.bench import connections, scripted
from tests.bench.measuring import durable_server, percentile
from tests.support.long_games import long_game, store
from tests.support.processes import eventually
from tests.support.server import Caller
from tests.support.tournaments import Event

ROSTER = "\n".join(["name", *(f"Uczeń {number}" for number in range(10_000))]).encode()


def send_for_ever(url, token, make_request, callers):
    def loop():
        session = Caller(url, token).session
        while True:
            answer = make_request(lambda method, path, **more: session.request(method, url + path, **more))
            assert answer.ok, answer.text[:300]

    threads = [threading.Thread(target=loop) for _ in range(callers)]
    for thread in threads:
        thread.start()
    while all(thread.is_alive() for thread in threads):
        time.sleep(0.1)
    os._exit(1)  # with the other threads still running


@contextmanager
def repeating(caller, make_request, callers=4):
    """In a process of its own, so that it takes nothing from the bystander's interpreter."""
    args = (caller.url, caller.token, make_request, callers)
    process = multiprocessing.get_context("fork").Process(target=send_for_ever, args=args)
    process.start()
    try:
        yield
        assert process.is_alive(), "The load was refused."
    finally:
        process.kill()
        process.join()


def reading(caller, path, callers=4):
    return repeating(caller, lambda send: send("GET", path), callers)


def a_long_game(server, heavy):
    return store(server, long_game(server, [heavy.id] * 32, 20_000))[0]


def a_large_tournament(server, heavy):
    event = Event(server, heavy, table_size=4, rounds=3, games_per_table=1, rules={"max_moves": 8})
    event.organiser.session.post(f"{server.url}{event.path}/roster", data=ROSTER).raise_for_status()
    return event


def quiet(server, heavy):
    return ExitStack()


def records(server, heavy, callers=4):
    return reading(server.anybody, f"/v1/games/{a_long_game(server, heavy)}/record", callers)


def many_records(server, heavy):
    return records(server, heavy, 64)


def events(server, heavy):
    return reading(server.anybody, f"/v1/games/{a_long_game(server, heavy)}/events")


def streams(server, heavy):
    return reading(server.anybody, f"/v1/games/{a_long_game(server, heavy)}/events/stream", 16)


def turns(server, heavy):
    cursor = heavy.turns(finished_after="now")["finished_cursor"]
    store(server, long_game(server, [heavy.id, server.register().id] * 16, 500), 32)
    body = {"events": "all", "finished_after": cursor}
    return repeating(heavy, lambda send: send("POST", "/v1/turns", json=body))


def resent_moves(server, heavy):
    draft = long_game(server, [heavy.id] * 4, 20_000)
    store(server, draft)
    moves = [
        {"game_id": draft.game.id, "turn_token": turn_token(draft.game, made.turn, made.seat)}
        | {"move": draft.game.rules.write_move(made.move)}
        for made in draft.moves[:256]
    ]
    return repeating(heavy, lambda send: send("POST", "/v1/turns", json={"moves": moves}))


def batches_with_bots(server, heavy):
    for _ in range(256):
        heavy.create(
            seats=["me", *["bot:greedy"] * 8], first_seat=0, rules={"hand_size": 10, "play_on": True}
        )

    def take_all(send):
        hands = send("POST", "/v1/turns", json={"limit": 256}).json()["turns"]
        moves = [
            {k: hand[k] for k in ("game_id", "turn_token")} | {"move": hand["legal_moves"][-1]}
            for hand in hands
        ]
        return send("POST", "/v1/turns", json={"moves": moves, "limit": 1})

    return repeating(heavy, take_all, 1)


def lists_of_games(server, heavy):
    store(server, long_game(server, [heavy.id] * 32, 40), 1000)
    return reading(heavy, "/v1/games?mine=true&limit=1000")


def exports(server, heavy, path="/v1/history/export"):
    server.wait_for_history(*store(server, long_game(server, [heavy.id] * 32, 40), 1000))
    return reading(heavy, path)


def pages_of_history(server, heavy):
    return exports(server, heavy, "/v1/history?limit=1000")


def standings(server, heavy, query="limit=10"):
    event = a_large_tournament(server, heavy)
    return reading(server.anybody, f"{event.path}/standings?{query}")


def standings_as_csv(server, heavy):
    return standings(server, heavy, "format=csv")


def standings_as_they_change(server, heavy):
    event = Event(
        server,
        heavy,
        table_size=4,
        rounds=30,
        games_per_table=1,
        turn_seconds=0.1,
        max_timeouts=1,
        drop_after_forfeits=1000,
    )
    heavy.session.post(f"{server.url}{event.path}/roster", data=ROSTER).raise_for_status()
    event.do("start")
    eventually(lambda: event.now()["progress"]["games_finished"])
    paths = iter(
        f"{event.path}/{part}" for _ in range(10**6) for part in ("standings?limit=10", "rounds", "entrants")
    )
    lock = threading.Lock()

    def read_next(send):
        with lock:
            path = next(paths)
        return send("GET", path)

    return repeating(server.anybody, read_next)


def archives(server, heavy):
    event = a_large_tournament(server, heavy)
    event.do("start")
    heavy.delete(event.path)
    eventually(lambda: event.now()["digest"])
    return reading(server.anybody, f"{event.path}/archive")


def rosters(server, heavy):
    def upload(send):
        made = send(
            "POST", "/v1/tournaments", json={"name": "Cup", "ruleset": "makao", "table_size": 4, "rounds": 1}
        )
        path = f"/v1/tournaments/{made.json()['id']}/roster"
        return send("POST", path, data=ROSTER, headers={"Idempotency-Key": "k"})

    return repeating(heavy, upload, 2)


def unfinished_bodies(server, heavy):
    stack = ExitStack()
    for _ in range(900):
        client = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        client.sendall(scripted.http("/v1/players", body={"name": "Ala"})[:-3])
    return stack


def quick_bots(server, heavy):
    for _ in range(1000):
        heavy.session.post(
            f"{server.url}/v1/games",
            json={"ruleset": "makao", "seats": ["bot:random"] * 16, "rules": {"play_on": True}},
        )
    return ExitStack()


def slow_bots(server, heavy):
    for _ in range(100):
        heavy.create(seats=["bot:ismcts"] * 4)
    return ExitStack()


LOADS = {
    "nothing": quiet,
    "4 readers of a 20,000-move record": records,
    "64 readers of it": many_records,
    "4 readers of its events": events,
    "16 streams of its events": streams,
    "all events of 32 ended games of 32 seats": turns,
    "256 old moves sent again": resent_moves,
    "256 moves, each answered by 8 bots": batches_with_bots,
    "lists of 1,000 games of 32 seats": lists_of_games,
    "the same from history": pages_of_history,
    "exports of those": exports,
    "standings of 10,000": standings,
    "the same as CSV": standings_as_csv,
    "standings, rounds and entrants of 10,000 in play": standings_as_they_change,
    "archives of 10,000 entrants": archives,
    "rosters of 10,000": rosters,
    "900 unfinished bodies": unfinished_bodies,
    "1,000 games of quick house bots": quick_bots,
    "100 games of ismcts": slow_bots,
}


def play_beside(player, seconds, goes_on):
    """Each move's milliseconds, and how many turns timed out."""
    rules = scripted.FOR_EVER | {"stalemate": False}  # it only ever draws
    game = {"ruleset": "makao", "seats": ["me"] * 4, "turn_seconds": 1, "rules": rules}
    path = f"{player.url}/v1/games/{player.session.post(f'{player.url}/v1/games', json=game).json()['id']}"
    hand, latencies, until = {"turn_token": None}, [], time.monotonic() + seconds
    while time.monotonic() < until or (goes_on and goes_on()):
        if not hand["turn_token"]:
            hand = player.session.get(f"{path}/hands/me").json()
        began = time.perf_counter()
        sent = {"turn_token": hand["turn_token"], "move": hand["legal_moves"][-1]}
        hand = player.session.post(f"{path}/moves", json=sent).json()["hand"]
        latencies.append((time.perf_counter() - began) * 1000)
        time.sleep(0.02)
    made = player.session.get(f"{path}/moves").json()["items"]
    return latencies, sum(bool(move["auto"]) for move in made)


def wait_for_a_bot(player, bot):
    """The most milliseconds that a house bot took, in five games in which it moves first."""
    waits = []
    for _ in range(5):
        began = time.perf_counter()
        game_id = player.create(seats=[f"bot:{bot}", "me"], first_seat=0, pace_ms=1)
        player.events(game_id, after=6, wait=25)
        waits.append((time.perf_counter() - began) * 1000)
    return max(waits)


def beside_heavy_users(options, loads=LOADS):
    print(f"{'A move beside, in one run':<52}{'median':>9}{'slowest':>11}  time-outs")
    for name, load in loads.items():
        with durable_server() as server:
            bystander = server.register()
            with load(server, server.register()) as entered:
                goes_on = entered if callable(entered) else None
                latencies, timeouts = play_beside(bystander, options.seconds, goes_on)
                bot = {quick_bots: "greedy", slow_bots: "ismcts"}.get(load)
                more = (
                    f"; its own {bot} answers within {wait_for_a_bot(bystander, bot):.0f} ms" if bot else ""
                )
        print(f"{name:<52}{percentile(latencies, 0.5):6.1f} ms{max(latencies):8.0f} ms  {timeouts}{more}")


def beside_live_connections(options):
    beside_heavy_users(options, connections.LOADS)
